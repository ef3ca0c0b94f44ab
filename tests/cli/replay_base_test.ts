import assert from "node:assert/strict";
import { join } from "node:path";
import { commit, git, snapshot, write } from "../support/git.ts";
import { ROOT, spawnCli, testWithPython, withTempDir } from "../support/mod.ts";
import { py, toolsIn, UNITTEST, withChange } from "../support/replay_base.ts";

testWithPython(
  "the example finds the empty list, keeps it once, and its command reruns it",
  () =>
    withTempDir(async (parent) => {
      const dir = join(parent, "spans"), corpus = ["--corpus", join(parent, "corpus.jsonl")];
      const script = join(ROOT, "examples/replay-base/build.sh");
      assert.ok((await new Deno.Command("sh", { args: [script, dir] }).output()).success);
      const { replay } = toolsIn(dir), before = snapshot(dir);
      const first = await replay(
        "--base",
        "main",
        ...corpus,
        "--tests",
        UNITTEST,
        "--format",
        "markdown",
      );
      assert.equal(first.code, 3, first.stderr);
      assert.match(first.stdout, /merge\(\[\]\)\n.*base +returned +\[\][^]*head +returned +None/);
      assert.match(first.stdout, /passes on both sides/);
      assert.doesNotMatch(first.stdout, /Recompute/);
      assert.match(first.stderr, /\+4 this run, 4 in all/);
      assert.match((await replay("--base", "main", ...corpus)).stderr, /\+0 this run, 4 in all/);
      const [, words] = / replay (--base .*)/.exec(first.stdout);
      const again = await replay(...words.replaceAll("'", "").split(" "));
      assert.match(again.stdout, /DIVERGENT.*differs on 1 of 1 case/);
      assert.deepEqual(snapshot(dir), before);
    }),
);

testWithPython("--tests tells what now fails from what failed before, and captures objects", () => {
  const source = (fee) =>
    `class Cart:
    def __init__(self):
        self._prices = []
    def add(self, price):
        self._prices.append(price)
def total(cart):
    return sum(cart._prices) + (${fee} if len(cart._prices) > 2 else 0)
`;
  const tests = `import unittest
from shop import *
class T(unittest.TestCase):
    def test_optional(self):
        import absent_module
    def test_total(self):
        cart = Cart()
        for price in (1, 2, 3):
            cart.add(price)
        self.assertEqual(total(cart), 6)
`;
  return withChange(
    { "shop.py": source(0), "test_shop.py": tests },
    { "shop.py": source(5) },
    async ({ replay }) => {
      const { stdout, code } = await replay("--base", "main", "--sweep", "50", "--tests", UNITTEST);
      assert.equal(code, 3);
      assert.match(stdout, /test_total .* now fails.*\n.*test_optional .* fails on both sides/);
      assert.match(stdout, /base +returned +6\n[^]*head +returned +11/);
    },
  );
});

testWithPython(
  "--intended passes the gate, and the corpus then holds the next change to head",
  () =>
    withChange(
      { "m.py": py("f", "return abs(n)") },
      { "m.py": py("f", "return n") },
      async ({ dir, receipt }) => {
        const corpus = ["--corpus", "corpus.jsonl"];
        assert.equal((await receipt(...corpus)).code, 3);
        const meant = await receipt(...corpus, "--intended", "f", "--gate", "regression");
        assert.deepEqual([meant.code, meant.statuses], [0, { "m.py:f": "intended" }]);
        assert.ok(meant.functions[0].witnesses.length > 0);
        commit(dir, {});
        write(dir, { "m.py": py("f", "return n + 0") });
        assert.equal((await receipt(...corpus)).verdict, "CONSISTENT");
        commit(dir, { "m.py": py("f", "return abs(n)") });
        const { functions: [{ witnesses }] } = await receipt(...corpus);
        assert.equal(witnesses[0].kind, "unexpected");
      },
    ),
);

Deno.test("a change with nothing to run says so, and passes only the regression gate", () =>
  withChange(
    { "README.md": "a", "m.go": "package a" },
    { "README.md": "b" },
    async ({ dir, replay, receipt }) => {
      const { code, stdout } = await replay("--base", "main");
      assert.equal(code, 4);
      assert.match(stdout, /^INCOMPARABLE: No source changed/);
      assert.equal((await receipt("--gate", "regression")).code, 0);
      write(dir, { "m.go": "package b" });
      assert.deepEqual((await receipt()).unchecked.map(({ subject }) => subject), ["m.go"]);
      assert.equal((await receipt("--gate", "regression")).code, 4);
      assert.equal((await receipt("--gate", "regression", "--tests", "true")).code, 0);
    },
  ));

Deno.test("each thing that can be wrong gets one line", () =>
  withChange({ "m.js": "export const f = (n) => n;" }, { "m.js": "export const f = (n) => +n;" }, (
    { dir },
  ) =>
    withTempDir(async (other) => {
      commit(dir, {});
      git(other, "clone", "-q", "--depth=1", `file://${dir}`, "shallow");
      for (
        const [cwd, words, expected] of [
          [other, "--base main", /needs a git checkout/],
          [dir, "--base nope", /nope is not a commit/],
          [join(other, "shallow"), "--base HEAD~1", /git fetch --unshallow/],
          [dir, "--base HEAD~1 nope", /nope is no file or folder/],
          [dir, "--base HEAD~1 --intended g", /--intended g is no function.*affects f/],
          [dir, "--base HEAD~1 --example [1]", /need one PATH:FUNCTION/],
          [dir, "--base HEAD~1 --tests no-such-runner", /--tests cannot be run.*not found/],
          [dir, "--head HEAD", /need --base/],
        ]
      ) {
        const { code, stderr } = await toolsIn(cwd).replay(...words.split(" "));
        assert.deepEqual([code, stderr.trim().split("\n").length], [2, 1], stderr);
        assert.match(stderr, expected);
      }
    })));

testWithPython("Ctrl-C leaves the repository as it was, and no temporary file", () =>
  withChange(
    { "m.py": py("f", "return n"), "a": "a" },
    { "a": "b" },
    ({ dir }) =>
      withTempDir(async (scratch) => {
        git(dir, "stash", "-q");
        write(dir, { "m.py": py("f", "return +n"), "staged": "" });
        git(dir, "add", "staged");
        const before = snapshot(dir),
          options = { allow: ["-A"], cwd: dir, env: { TMPDIR: scratch } };
        for (
          const [folder, ...words] of [["trees"], ["tests", "--tests", "sleep 60"], ["replay"]]
        ) {
          const child = spawnCli(
            ["replay", "--base", "main", "--sweep", "900000", ...words],
            options,
          );
          const begun = () =>
            [...Deno.readDirSync(scratch)].some(({ name }) => name.includes(folder));
          for (let tries = 0; !begun() && tries < 6000; tries++) {
            await new Promise((resolve) => setTimeout(resolve, 10));
          }
          child.kill("SIGINT");
          await child.stdin.close();
          const { code, stderr } = await child.output();
          assert.deepEqual([code, /interrupted/.test(new TextDecoder().decode(stderr))], [
            2,
            true,
          ]);
          assert.deepEqual([snapshot(dir), [...Deno.readDirSync(scratch)]], [before, []]);
        }
      }),
  ));
