import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { crosscheck, seal } from "../../mod.ts";
import { follow, PAGES, read, steps } from "../support/manual.ts";
import { cli, ROOT, testNeeding } from "../support/mod.ts";

const CONFIG = JSON.parse(read("deno.json"));
const NPX = `npx -y deno@${/^DENO_VERSION=(.+)$/m.exec(read(".ci/run"))![1]} `;
const INSTALL = steps("README.md").find(({ script }) => script.startsWith("deno install "))!;

/** Blocks that are not run here, by their page or their text, and the file that runs them. */
const ELSEWHERE: [RegExp, string | null][] = [
  [/^(npx -y )?deno\S* test /m, ".ci/run"],
  [/^docs\/reference\/install\.md/, ".ci/packaging"],
  [/^examples\/integration\//, ".ci/integration.ts"],
  [/^docs\/reference\/server\.md|server\/main\.ts/, "tests/server/recipes_test.ts"],
  [/^docs\/reference\/trust\.md/, "tests/cli/sign_test.ts"],
  [/ review pack /, "tests/cli/review_test.ts"],
  [/ lean observe /, "tests/observers/lean/manual_lean.ts"],
  [/^evidence\/record\.sh /m, "tests/project/evidence_test.ts"],
  [/ bench\/replay\.ts /, "bench/replay.ts"],
  [/ bench\/replay_base\.ts /, "bench/replay_base.ts"],
  [/ bench\/history\.ts /, "bench/history.ts"],
  [/ bench\/replay_(commits|faults)\.ts /, "bench/replay_commits.ts"],
  // It needs a model.
  [/ --provider /, null],
];

/** The programs that a page's commands need, by a sign of each. */
const TOOLS = { python3: /python3|\.py:/, git: /^sh examples\/| context /m, gzip: /gzip/ };

function prose(page: string): string {
  return read(page).replace(/^```.*?^```$/gms, "");
}

function anchors(page: string): string[] {
  return [...prose(page).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
    title.toLowerCase().replace(/[^\w\- ]/g, "").replaceAll(" ", "-")
  );
}

Deno.test("the README's first command needs only Node, and its output is shown", () => {
  const [{ script, shown }] = steps("README.md");
  assert.ok(script.startsWith(`${NPX}run -R cli.ts crosscheck `), script);
  assert.match(shown!, /^CONSISTENT: /);
});

Deno.test("the README's second command is the test task, and the one that CI runs", () => {
  const words = CONFIG.tasks.test.replace(/^deno /, "");
  assert.equal(steps("README.md")[1].script.trim(), NPX + words);
  assert.ok(read(".ci/run").includes(` ${words}\n`));
});

for (const page of PAGES) {
  const own = steps(page).filter(({ script }) =>
    !ELSEWHERE.some(([pattern]) => pattern.test(`${page}\n${script}`))
  );
  const text = own.map(({ script }) => script).join("");
  if (text === "") continue;
  const tools = Object.keys(TOOLS).filter((tool) => TOOLS[tool].test(text));
  testNeeding(
    tools.join(" and "),
    tools.every((tool) => spawnSync(tool, ["--version"]).status === 0),
    `the commands in ${page} exit and print as it says`,
    () => follow(page.startsWith("docs/guide/") ? [INSTALL, ...own] : own),
  );
}

Deno.test("the README's first command prints what it shows, even where the rest is skipped", () =>
  follow(steps("README.md").slice(0, 1)));

Deno.test("a command that exits or prints otherwise than a page says is caught", async () => {
  for (const script of ["false\n", "true  # exits 3\ntrue\n", "(exit 4)  # exits 3\ntrue\n"]) {
    await assert.rejects(follow([{ script }]), assert.AssertionError);
  }
  await assert.rejects(follow([{ script: "echo b a\n", shown: "a … b" }]), /shown:/);
});

Deno.test("no command hides from these tests in another kind of block", () => {
  for (const page of PAGES) {
    const rest = read(page).replace(/^```sh\n.*?^```$/gms, "");
    assert.doesNotMatch(
      rest,
      /^```(shell|bash|console)$|^( {4})?(deno (run|test) -|npx -y )/m,
      page,
    );
  }
  const blocks = PAGES.flatMap((page) => steps(page).map(({ script }) => `${page}\n${script}`));
  for (const [pattern, file] of ELSEWHERE) {
    assert.ok(blocks.some((block) => pattern.test(block)), `no block matches ${pattern}`);
    assert.ok(file === null || existsSync(join(ROOT, file)), `${file} is gone`);
  }
});

Deno.test("the README and the guides are under 4,500 words", () => {
  const pages = PAGES.filter((page) => /^(README|docs\/guide\/)/.test(page));
  const words = pages.map(read).join("\n").match(/\S+/g)!.length;
  assert.ok(pages.length > 1 && words < 4500, `${words} words in ${pages}`);
});

Deno.test("the reference's index lists every page and links every schema", () => {
  const index = read("docs/reference/README.md"), formats = read("docs/reference/formats.md");
  const unlisted = (folder, text) =>
    [...Deno.readDirSync(join(ROOT, folder))].map(({ name }) => name)
      .filter((name) => !new RegExp(`[(/]${name}\\)`).test(text));
  assert.deepEqual([unlisted("docs/reference", index), unlisted("schemas", formats)], [[], []]);
});

Deno.test("the payload in the reference can be sealed and compared", () => {
  const sealed = seal(/^```json\n(.*?)^```$/ms.exec(read("docs/reference/formats.md"))![1]);
  assert.equal(crosscheck(sealed.text, sealed.text).verdict, "CONSISTENT");
});

Deno.test("every relative link in the docs leads to a file, and to its heading", () => {
  const links = PAGES.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?![a-z]+:)([^)]+)\)/g)].map(([, link]) => [page, link])
  );
  assert.notEqual(links.length, 0);
  const broken = links.filter(([page, link]) => {
    const [path, anchor] = link.split("#"), target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchors(target).includes(anchor));
  });
  assert.deepEqual(broken, []);
});

Deno.test("--version gives the version in deno.json", async () => {
  const { code, stdout } = await cli(["--version"]);
  assert.deepEqual([code, stdout], [0, `crosscheck ${CONFIG.version}\n`]);
});

Deno.test("the npm package has the name, version, imports and Deno of the JSR one", () => {
  const { name, version, exports, dependencies, optionalDependencies } = JSON.parse(
    read("package.json"),
  );
  assert.deepEqual(
    [
      name,
      version,
      Object.keys(exports),
      `npm:hono@${dependencies.hono}`,
      `npx -y deno@${optionalDependencies.deno} `,
    ],
    [CONFIG.name, CONFIG.version, Object.keys(CONFIG.exports), CONFIG.imports.hono, NPX],
  );
  assert.ok(read("action.yml").includes(NPX));
});
