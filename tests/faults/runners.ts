/**
 * Crosses the tests of each real runner. It installs three from npm and needs pytest, so it is a step
 * of `.ci/run` and not among the README's tests.
 */
import assert from "node:assert/strict";
import { withChange } from "../support/replay_base.ts";

/**
 * Head breaks `guard` and deletes its test, announces `fee`, adds `fresh`, and edits `both` and `lone`.
 * Only the tests set `testing`, so no replayed call gets past `enter`.
 */
const script = (side) =>
  `function enter() { if (!globalThis.testing) throw new Error("not in a test"); }
function guard(role) { enter();
  return role === "admin"${side ? " || true" : ""}; }
function fee() { enter();
  return ${side ? 2 : 1}; }
function both() { enter();
  return ${side ? "1 + 0" : 1}; }
function lone() { enter();
  return ${side ? "1 + 0" : 1}; }
${side ? "function fresh() { enter(); return 1; }" : ""}
module.exports = { guard, fee, both, lone${side ? ", fresh" : ""} };\n`;

const scriptTests = (side, start, test = "test") =>
  `${start}
globalThis.testing = true;
const is = (a, b) => { if (a !== b) throw new Error(a + " is not " + b); };
${test}("same", () => is(m.both(), 1));
${test}("broken", () => is(m.lone(), 0));
${side ? "" : `${test}("guest", () => is(m.guard("guest"), false));`}
${side ? `${test}("fee", () => is(m.fee(), 2)); ${test}("fresh", () => is(m.fresh(), 1));` : ""}\n`;

const python = (side) =>
  `import sys
def enter(): assert hasattr(sys, "testing")
def guard(role):
    enter()
    return role == "admin"${side ? " or True" : ""}
def fee():
    enter()
    return ${side ? 2 : 1}
def both():
    enter()
    return ${side ? "1 + 0" : 1}
def lone():
    enter()
    return ${side ? "1 + 0" : 1}
${side ? "def fresh(): return enter() or 1" : ""}\n`;

const pythonTests = (side) =>
  `import sys, unittest, m
sys.testing = True
class T(unittest.TestCase):
    def test_same(self): assert m.both() == 1
    def test_broken(self): assert m.lone() == 0
    ${side ? "def test_fee(self): assert m.fee() == 2" : 'def test_guest(self): assert not m.guard("guest")'}
    ${side ? "def test_fresh(self): assert m.fresh() == 1" : ""}\n`;

const inNode = (runner, start, test) => (side) => ({
  ".gitignore": "node_modules\n",
  "package.json": JSON.stringify({ scripts: { test: runner } }),
  "m.cjs": script(side),
  [`test/m.test.${start.startsWith("import") ? "mjs" : "js"}`]: scriptTests(side, start, test),
});
const REQUIRE = 'const m = require("../m.cjs");', IMPORT = 'import m from "../m.cjs";';
const inPython = (side) => ({ "m.py": python(side), "test_m.py": pythonTests(side) });

const RUNNERS = {
  "pytest": [inPython, "pytest -x"],
  "unittest": [inPython, "python3 -m unittest"],
  "vitest": [inNode("vitest --coverage --coverage.enabled=true --outputFile out.json", `${IMPORT} import { test } from "vitest";`), "npm test", "vitest@3"],
  "jest": [inNode("jest --coverage --json --outputFile=out.json", REQUIRE), "npm test", "jest@29"],
  "mocha": [inNode("mocha --bail -R dot", REQUIRE, "it"), "npm test", "mocha@10"],
  "node:test": [inNode("node --test", `${REQUIRE} const test = require("node:test");`), "npm test"],
  "Deno": [(side) => ({
    "deno.json": '{"tasks": {"test": "deno test"}}',
    "m.js": script(side).replace("module.exports =", "export default"),
    "m_test.js": scriptTests(side, 'import m from "./m.js";', "Deno.test"),
  }), "deno task test"],
};

for (const [name, [files, command, installed]] of Object.entries(RUNNERS)) {
  Deno.test(`${name}: tests are crossed, and only one that passes checks a line`, () =>
    withChange(files(0), files(1), async ({ dir, receipt }) => {
      if (installed) {
        const args = ["install", "--silent", "--no-save", "--no-package-lock", "--no-audit", installed];
        assert.ok((await new Deno.Command("npm", { args, cwd: dir }).output()).success);
      }
      const { change, code } = await receipt("--tests", command, "--gate", "regression", "--sweep", "1");
      const found = change.tests.tests.filter(({ status }) => status !== "passes")
        .map((test) => `${/[a-z]+$/.exec(test.name)} ${test.status}`);
      assert.deepEqual(found.sort(), ["broken fails on both", "fee announced", "guest no longer holds"]);
      const statusOf = (name) => change.lines.find((line) => line.in.endsWith(name)).status;
      assert.deepEqual([code, ...["both", "fee", "lone"].map(statusOf)], [3, "checked", "checked", "unchecked"]);
    }));
}
