import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { write } from "../support/git.ts";
import { cli, testWithPython, withTempDir } from "../support/mod.ts";
import { py, withChange } from "../support/replay_base.ts";

testWithPython(
  "a virtual environment is used, and its editable install does not shadow base",
  () =>
    withChange({
      ".gitignore": ".venv\n_built.py\n",
      "lib/core/__init__.py": `from ._built import ONE\n${py("step", "return n + ONE")}`,
      "app.py": `import installed\nfrom core import step\n${py("run", "return step(n)")}`,
    }, {
      "lib/core/_built.py": "ONE = 1\n",
      "lib/core/__init__.py": `from ._built import ONE\n${py("step", "return n - ONE")}`,
    }, async ({ dir, receipt }) => {
      const args = ["-m", "venv", "--without-pip", ".venv"];
      assert.ok((await new Deno.Command("python3", { args, cwd: dir }).output()).success);
      const [{ name }] = Deno.readDirSync(join(dir, ".venv/lib"));
      const site = join(dir, ".venv/lib", name, "site-packages");
      const finder = `import sys, importlib.util as u
class Finder:
    def find_spec(self, name, *_):
        return u.spec_from_file_location(name, "${dir}/lib/core/__init__.py") if name == "core" else None
sys.meta_path.append(Finder())`;
      for (const line of [join(dir, "lib"), "import finder"]) {
        write(site, { "installed.py": "", "finder.py": finder, "editable.pth": `${line}\n` });
        const tests = "python -c 'import app; assert app.run(1) == 2'";
        const { statuses, change } = await receipt("app.py:run", "--tests", tests);
        assert.equal(statuses["app.py:run"], "diverged", line);
        assert.equal(change.tests.tests[0].status, "now fails");
      }
    }),
);

Deno.test("node_modules is used, and a workspace's package is that of the tree", () =>
  withChange({
    ".gitignore": "node_modules\n",
    "package.json": "{}",
    "packages/step/package.json": '{"name":"@w/step"}',
    "packages/step/index.js": "module.exports = (n) => n + 1;\n",
    "app.js":
      'const step = require("@w/step"), id = require("id");\nexports.run = (n) => id(step(n));\n',
  }, {
    "node_modules/id/index.js": "module.exports = (n) => n;\n",
    "node_modules/@w/.keep": "",
    "packages/step/index.js": "module.exports = (n) => n + 2;\n",
  }, async ({ dir, receipt }) => {
    Deno.symlinkSync("../../packages/step", join(dir, "node_modules/@w/step"));
    const { statuses } = await receipt("app.js:run", "--example", "[1]", "--sweep", "0");
    assert.deepEqual(statuses, { "app.js:run": "diverged" });
    assert.ok(existsSync(join(dir, "node_modules/id/index.js")));
  }));

testWithPython("TypeScript's aliases load, and its private fields may be renamed", () => {
  const counter = (field) =>
    `export class C {
  private ${field}: number;
  constructor(n: number) { this.${field} = n; }
}`;
  return withChange({
    "a.py": py("f", "return n"),
    "package.json": "{}",
    "tsconfig.json": '{ /* "a" */ "compilerOptions": { "paths": { "@/*": ["./src/*"], } } }',
    "src/u/index.ts": "export const step = (n: number) => n + 1;",
    "src/a.ts": 'import { step } from "@/u";\nexport const run = (n: number) => step(n);',
    "src/c.ts": counter("count"),
  }, {
    "a.py": py("f", "return +n"),
    "src/u/index.ts": "export const step = (n: number) => n + 2;",
    "src/c.ts": counter("total"),
  }, async ({ receipt }) => {
    const { statuses } = await receipt("--sweep", "20");
    assert.deepEqual([statuses["src/a.ts:run"], statuses["src/c.ts:C"]], [
      "diverged",
      "agreed",
    ]);
  });
});

Deno.test("a change to Python passes no gate where there is no Python", () =>
  withChange(
    { "m.py": py("f", "return n") },
    { "m.py": py("f", "return -n") },
    ({ dir }) =>
      withTempDir(async (bin) => {
        const path = Deno.env.get("PATH").split(":");
        Deno.symlinkSync(path.map((it) => join(it, "git")).find(existsSync), join(bin, "git"));
        const { code, stdout } = await cli(["replay", "--base", "main", "--gate", "regression"], {
          allow: ["-A"],
          cwd: dir,
          env: { PATH: bin },
        });
        assert.equal(code, 4, stdout);
        assert.match(stdout, /^INCOMPARABLE.*python3 is not installed/);
      }),
  ));
