/** Reads the manual's pages, and runs their commands as a reader would. */
import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, withTempDir } from "./mod.ts";

export const read = (path: string) => Deno.readTextFileSync(join(ROOT, path));

export const PAGES = [
  "README.md",
  "evidence/README.md",
  "examples/README.md",
  "examples/integration/README.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true }).map((path) => `docs/${path}`),
].filter((path) => path.endsWith(".md")).sort();

export interface Step {
  script: string;
  /** The `text` block right after it. */
  shown?: string;
}

export function steps(page: string): Step[] {
  return [...read(page).matchAll(/^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```$)?/gms)]
    .map(([, script, shown]) => ({ script, shown }));
}

const NEXT = "--- next step ---";

function runnable(script: string): string {
  return script
    .replace(/^npx -y deno@\S+/gm, "deno")
    .replace(/ ("\$here\/cli\.ts"|cli\.ts)(?= |$)/gm, ' "$CLI"')
    .replace(/ +# exits (\d)$/gm, " && false || [ $? = $1 ]");
}

/** Whether `printed` holds the parts of what is shown, in order. */
function shows(printed: string, { script, shown }: Step): boolean {
  // Times, counts of cases and the smallest witness depend on how busy the machine is.
  const varies = /^crosscheck (run|replay|check) /m.test(script);
  const plain = (text: string) =>
    (varies ? text.replace(/\d[\d,.]*\d|\d/g, "0") : text).replace(/ +/g, " ");
  let rest = plain(printed);
  return plain(shown!).split(/\s*…\s*/).every((part) => {
    const at = rest.indexOf(part);
    rest = rest.slice(at + part.length);
    return at >= 0;
  });
}

/** Runs steps in one shell, outside the checkout, beside copies of the `copied` folders. */
export function follow(all: Step[], copied = ["examples", "evidence"]): Promise<void> {
  return withTempDir(async (dir) => {
    const cwd = join(dir, "work"), filter = (path: string) => !path.endsWith("node_modules");
    for (const path of copied) {
      cpSync(join(ROOT, path), join(cwd, path), { recursive: true, filter });
    }
    const env = {
      PATH: [join(dir, "bin"), dirname(Deno.execPath()), Deno.env.get("PATH")].join(":"),
      CLI: join(ROOT, "cli.ts"),
      DENO_INSTALL_ROOT: dir,
      TMPDIR: dir,
      NO_COLOR: "1",
    };
    const script = all.map(({ script }) => runnable(script)).join(`echo "${NEXT}"\n`);
    const ran = await new Deno.Command("sh", { args: ["-exc", script], cwd, env }).output();
    const [stdout, stderr] = [ran.stdout, ran.stderr].map((it) => new TextDecoder().decode(it));
    const printed = stdout.split(NEXT);
    assert.equal(ran.code, 0, `${stderr}\n${printed.at(-1)}`);
    assert.equal(printed.length, all.length);
    all.forEach((step, index) => {
      if (step.shown === undefined) return;
      assert.ok(shows(printed[index], step), `shown:\n${step.shown}\nprinted:\n${printed[index]}`);
    });
  });
}
