import assert from "node:assert/strict";
import { join } from "node:path";
import { commit, write } from "../support/git.ts";
import { cli, examplePath, put, withTempDir } from "../support/mod.ts";

const [A, B] = ["a", "b"].map(examplePath), allow = ["-A"];

/** Asserts that each list of words exits with `expected`, and says only what its pattern matches. */
async function refused(expected, cases, cwd?: string) {
  for (const [words, pattern] of cases) {
    const { code, stdout, stderr } = await cli(words, { allow, cwd });
    assert.deepEqual([code, stdout], [expected, ""], stderr);
    assert.match(stderr, pattern);
  }
}

Deno.test("a mistyped command or flag gets the one that was meant, if only one fits", () =>
  refused(2, [
    [["comapre", A, B], /Did you mean compare\? See: deno run -R cli\.ts --help$/m],
    [["verfy", A], /Did you mean verify\?/],
    [["lean", "obsrve"], /unknown command lean obsrve\. Did you mean lean observe\?/],
    [["lean"], /lean needs a second word\. Give one of: lean target, /],
    [["old", "new"], /no such file\. Give two files to compare, or a command\./],
    [[A, B, "--tolerance=5%"], /\(did you mean --tol\?\)/],
    [[A, B, "--polisy", "p.json"], /\(did you mean --policy\?\)/],
    [[A, B, "--context-c", "c.json"], /--context-c\. See/],
  ]));

Deno.test("bad usage says what the command takes, and gives the command for its help", () =>
  refused(2, [
    [
      ["keygen"],
      /keygen NAME takes 1 argument, but got 0\. See: deno run -RW cli\.ts keygen --help/,
    ],
    [["lean", "compare", A, B], /lean compare TARGET A B takes 3 arguments, but got 2/],
    [["context", "out.json"], /context takes only options, but got out\.json/],
    [[A], /use verify\. See: deno run -R cli\.ts compare --help/],
    [["run", "a", "b", "--budget", "1m"], /--budget must be a number above 0, not 1m\. .* -A /],
  ]));

Deno.test("the help of a command starts it with the permissions that it needs", async () => {
  assert.match((await cli(["run", "--help"])).stdout, /^Usage: deno run -A cli\.ts run A B /m);
  assert.match((await cli(["--help"])).stdout, /^ {2}keygen NAME .*\(needs -RW\)$/m);
});

Deno.test("run and bundle name the flag of a bad tolerance or policy", () =>
  refused(
    5,
    [["run", "a", "b"], ["bundle", A, B]].flatMap((words) => [
      [[...words, "--tol", "abc"], /^INVALID: --tol: /],
      [[...words, "--policy", A], /^INVALID: --policy: /],
    ]),
  ));

Deno.test("--out warns of an extension that sets no format", () =>
  withTempDir(async (cwd) => {
    const warns = async (...words) =>
      /gets plain text/.test((await cli([A, B, "--out", ...words], { allow, cwd })).stderr);
    assert.deepEqual([await warns("r.pdf"), await warns("r.pdf", "--format", "html")], [
      true,
      false,
    ]);
    for (const name of ["r.HTML", "r.txt", "r.log", "r", "r-1.2"]) assert.ok(!await warns(name));
    assert.match(Deno.readTextFileSync(join(cwd, "r.HTML")), /^<!doctype html>/i);
  }));

Deno.test("replay refuses a place that it cannot write before it looks at a side", () =>
  withTempDir((dir) => {
    put(dir, "file", "");
    return refused(2, [
      [["replay", "--base", "nope", "--out", "."], /cannot write \.: it is a folder/],
      [["replay", "--base", "nope", "--record", "file"], /cannot write in file: it is a file/],
    ], dir);
  }));

Deno.test("a --python that does not start passes no gate", () =>
  withTempDir(async (dir) => {
    commit(dir, { "a.py": "def f(x: int):\n    return x\n" });
    write(dir, { "a.py": "def f(x: int):\n    return -x\n" });
    const replay = ["replay", "--base", "main", "--gate", "regression", "--python"];
    const review = ["review", "--unstaged", "--reviewer", "exit 1", "--probe", "--python"];
    await refused(2, [
      [[...replay, ".venv/bin/python"], /--python \.venv\/bin\/python is not installed/],
      [[...replay, "git"], /--python git does not run Python/],
      [[...review, "no-such-python"], /--python no-such-python is not installed/],
    ], dir);
  }));

Deno.test("review refuses a folder as --out before it asks the reviewer", () =>
  withTempDir(async (dir) => {
    commit(dir, { "a.py": "x = 1\n" });
    write(dir, { "a.py": "x = 2\n" });
    const words = ["review", "--unstaged", "--reviewer", "exit 1", "--out", "."];
    await refused(2, [[words, /^error: cannot write \.: it is a folder\n$/]], dir);
  }));
