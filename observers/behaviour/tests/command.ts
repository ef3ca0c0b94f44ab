/** Works out the command that runs a project's tests, to suggest it. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { shellWord } from "../../../core/shell.ts";
import { ifPossible } from "../../../host/if_possible.ts";

const MANAGERS = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun run" };
const BY_FILE = { "Cargo.toml": "cargo test", "go.mod": "go test ./...", "pom.xml": "mvn test" };

/** A check of style or types. It would object to the probes that the tests' copy of the source has. */
const LINTS =
  /(^|\s)((es|ox)?lint|prettier|biome|xo|standard|format|fmt|type-?check|tsd|tsc .*--noEmit)(:|\s|$)/;

/** The script `test`, with its `pretest` and `posttest`, less any step that only lints. */
function withoutLints(scripts: Record<string, unknown>, manager: string): string {
  const steps = ["pretest", "test", "posttest"].flatMap((name) =>
    `${scripts[name] ?? ""}`.split("&&")
  )
    .map((step) => step.trim()).filter(Boolean);
  const kept = steps.filter((step) => !LINTS.test(step));
  return kept.length === steps.length || kept.length === 0
    ? `${manager} test`
    : `npx -c ${shellWord(kept.join(" && "))}`;
}

/** With `python`, Python's comes first where the project has several. */
export function testCommandOf(folder: string, python: boolean): string | undefined {
  const text = (name: string): string =>
    ifPossible(() => Deno.readTextFileSync(join(folder, name))) ?? "";
  const has = (name: string): boolean => existsSync(join(folder, name));
  const namesIn = (name: string): string[] =>
    ifPossible(() => [...Deno.readDirSync(join(folder, name))].map((it) => it.name)) ?? [];
  const firstOf = (table: Record<string, string>): string | undefined =>
    Object.entries(table).find(([name]) => has(name))?.[1];
  const scripts = ifPossible(() => JSON.parse(text("package.json")).scripts),
    script = scripts?.test;
  const deno = text("deno.json") + text("deno.jsonc");
  const forScripts = typeof script === "string" && !script.includes("no test specified")
    ? withoutLints(scripts, firstOf(MANAGERS) ?? "npm")
    : deno && (/"test"\s*:\s*"/.test(deno) ? "deno task test" : "deno test");
  const tests = [".", "tests", "test"].flatMap((name) => namesIn(name).map((it) => join(name, it)))
    .filter((path) => /(^|[\\/])test_.*\.py$|_test\.py$/.test(path));
  // pytest does not find these by itself.
  const lone = tests.length > 0 ? undefined : ["test.py", "tests.py"].find(has);
  const usesPytest = has("conftest.py") || has("pytest.ini") ||
    ["pyproject.toml", "setup.cfg", "tox.ini"].some((name) => text(name).includes("pytest")) ||
    tests.some((path) => !text(path).includes("unittest"));
  const forPython = has("manage.py") && !usesPytest
    ? "python3 manage.py test"
    : usesPytest
    ? `python3 -m pytest ${lone ?? ""}`.trim()
    : (tests.length > 0 || lone) && "python3 -m unittest";
  const all = [...python ? [forPython, forScripts] : [forScripts, forPython], firstOf(BY_FILE)];
  return all.find(Boolean) || (/^test:/m.test(text("Makefile")) ? "make test" : undefined);
}
