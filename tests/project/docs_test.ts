import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { cli, ROOT, withTempDir } from "../support/mod.ts";

const read = (path: string) => Deno.readTextFileSync(join(ROOT, path));
const CONFIG = JSON.parse(read("deno.json"));
const NPX = `npx -y deno@${/^DENO_VERSION=(.+)$/m.exec(read(".ci/run"))![1]} `;
const PAGES = [
  "evidence/README.md",
  "README.md",
  "examples/README.md",
  ...[...Deno.readDirSync(join(ROOT, "docs"))].map(({ name }) => `docs/${name}`),
].filter((path) => path.endsWith(".md"));

function blocks(page: string, language: string): string[] {
  return [...read(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)]
    .filter((match) => match[1] === language).map((match) => match[2]);
}

function prose(page: string): string {
  return read(page).replace(/^```.*?^```$/gms, "");
}

function anchors(page: string): string[] {
  return [...prose(page).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
    title.toLowerCase().replace(/[^\w\- ]/g, "").replaceAll(" ", "-")
  );
}

Deno.test("the README's first command exits 0 and prints what the README shows", async () => {
  const command = blocks("README.md", "sh")[0].trim(), start = `${NPX}run -R cli.ts `;
  assert.ok(command.startsWith(`${start}crosscheck `), command);
  const { code, stdout, stderr } = await cli(command.slice(start.length).split(" "));
  assert.equal(code, 0, stderr);
  const [shown] = blocks("README.md", "text");
  assert.equal(stdout.slice(0, shown.length), shown);
});

Deno.test("the README's second command is the test task, and the one that CI runs", () => {
  const words = CONFIG.tasks.test.replace(/^deno /, "");
  assert.equal(blocks("README.md", "sh")[1].trim(), NPX + words);
  assert.ok(read(".ci/run").includes(` ${words}\n`));
});

for (const page of ["docs/cli.md", "docs/adapters.md", "docs/lean.md", "docs/policy.md"]) {
  Deno.test(`every command in ${page} exits 0`, () =>
    withTempDir(async (dir) => {
      cpSync(join(ROOT, "examples"), join(dir, "examples"), { recursive: true });
      const script = blocks(page, "sh").join("")
        .replace(/deno run (-\w+) cli\.ts/g, '"$DENO" run $1 "$CLI"');
      assert.match(script, /\$CLI/);
      const env = { DENO: Deno.execPath(), CLI: join(ROOT, "cli.ts") };
      const ran = await new Deno.Command("sh", { args: ["-exc", script], cwd: dir, env }).output();
      assert.equal(ran.code, 0, new TextDecoder().decode(ran.stderr));
    }));
}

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
