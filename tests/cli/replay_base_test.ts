import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { commit, git, snapshot, write } from "../support/git.ts";
import { cli, ROOT, spawnCli, testWithPython, withTempDir } from "../support/mod.ts";

function toolsIn(dir) {
  const replay = (...words) => cli(["replay", ...words], { allow: ["-A"], cwd: dir });
  const receipt = async (...words) => {
    const sweep = words.includes("--sweep") ? [] : ["--sweep", "150"];
    const base = words.includes("--base") ? [] : ["--base", "main"];
    const { stdout, stderr, code } = await replay(...base, ...sweep, ...words, "--format", "json");
    assert.notEqual(stdout, "", stderr);
    const read = JSON.parse(stdout);
    const statuses = Object.fromEntries(read.functions.map(({ name, status }) => [name, status]));
    return { ...read, statuses, stderr, code };
  };
  return { dir, replay, receipt };
}

/** Runs `work` in a repository that has `before` committed, and `after` written over it. */
function withChange(before, after, work) {
  return withTempDir((dir) => {
    commit(dir, before);
    write(dir, after);
    return work(toolsIn(dir));
  });
}

const py = (name, body) => `def ${name}(n: int):\n    ${body}\n`;
const UNITTEST = "python3 -m unittest";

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

testWithPython(
  "a helper's change shows in its caller, in a repository of two languages",
  () =>
    withChange({
      "src/p/__init__.py": "from ._version import version\nprint('hello')\n",
      "src/p/_limits.py": "def _clamp(n):\n    return min(n, 4321)\n",
      "src/p/api.py": `from ._limits import _clamp\n${py("size", "return _clamp(n)")}`,
      "web/a.ts": "export const twice = (n: number) => n * 2;\n",
    }, {
      "src/p/_limits.py": "def _clamp(n):\n    return min(n, 4322)\n",
      "web/a.ts": "export const twice = (n: number) => n + n;\n",
    }, async ({ receipt }) => {
      const { statuses, functions } = await receipt("--sweep", "600");
      assert.deepEqual(statuses, { "src/p/api.py:size": "diverged", "web/a.ts:twice": "agreed" });
      assert.equal(
        functions.find(({ status }) => status === "diverged").witnesses[0].input,
        "[4322]",
      );
      assert.deepEqual((await receipt("web")).statuses, { "web/a.ts:twice": "agreed" });
    }),
);

testWithPython("changed lines that no case reached are named", () => {
  const rare = (value) =>
    `if hashlib.md5(b"%d" % n).hexdigest() == "0":\n        return ${value}\n    `;
  const source = (value, last) =>
    `import hashlib\n${py("never", `${rare(value)}return n`)}${py("partly", rare(value) + last)}`;
  return withChange(
    { "m.py": source(1, "return 2 * n") },
    { "m.py": source(2, "return n + n") },
    async ({ receipt }) => {
      const { statuses, functions, code } = await receipt();
      assert.deepEqual([code, statuses], [4, {
        "m.py:never": "unreached",
        "m.py:partly": "agreed",
      }]);
      assert.deepEqual(functions.flatMap(({ reach }) => reach.unreached).sort(), [4, 8]);
    },
  );
});

testWithPython("a line that only a refused call ran is not reached", () => {
  const source = (name) => py("save", `if n == 7:\n        open("${name}", "w")\n    return n`);
  const script = (name) =>
    `export function save(n: number) {\n  if (n === 7) {\n    Deno.writeTextFileSync("${name}", "");\n  }\n  return n;\n}\n`;
  const files = (name) => ({ "m.py": source(name), "m.ts": script(name) });
  return withChange(
    files("a"),
    files("b"),
    async ({ receipt }) =>
      assert.deepEqual((await receipt()).statuses, {
        "m.py:save": "unreached",
        "m.ts:save": "unreached",
      }),
  );
});

testWithPython(
  "what is gone, renames a parameter or no longer loads is DIVERGENT",
  () =>
    withChange({
      "a.py": py("old", "return n") + py("kept", "return n"),
      "b.py": py("f", "return n") + py("g", "return n"),
      "c.py": "import absent_module\n" + py("f", "return n"),
    }, {
      "a.py": "def kept(m: int):\n    return m\n",
      "b.py": "import absent_module\n" + py("f", "return +n") + py("g", "return +n"),
      "c.py": "import absent_module\n" + py("f", "return +n"),
    }, async ({ receipt }) => {
      assert.deepEqual((await receipt()).statuses, {
        "a.py:old": "gone",
        "a.py:kept": "diverged",
        "b.py": "no longer loads",
        "c.py": "absent",
      });
      assert.equal((await receipt("c.py", "--gate", "regression")).code, 4);
    }),
);

testWithPython("a new option, a private field's name and the tree's path raise no alarm", () => {
  const box = (field) =>
    `class Box:\n    def __init__(self, n: int):\n        self.${field} = n\n` +
    `    def add(self, n: int):\n        self.${field} += n\n        return self.${field}\n`;
  return withChange({ "m.py": box("_a") + py("f", "return n") + py("here", "return __file__") }, {
    "m.py": `${box("_b")}def f(n: int, up=0):\n    return n + up\n${
      py("here", "return str(__file__)")
    }`,
    "test_m.py": "from m import f\nassert f(1, up=2) == 3\n",
  }, async ({ receipt }) => {
    const { statuses, verdict } = await receipt();
    assert.notEqual(verdict, "DIVERGENT");
    assert.deepEqual([statuses["m.py:f"], statuses["m.py:here"]], ["agreed", "agreed"]);
  });
});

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
        const { statuses, inputs } = await receipt("app.py:run", "--tests", tests);
        assert.equal(statuses["app.py:run"], "diverged", line);
        assert.deepEqual(inputs.map(({ tests }) => "problem" in tests.runs[0]), [false, true]);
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
      assert.match(stdout, /test_total .* now fails\n.*test_optional .* failed before too/);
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
      assert.match(stdout, /^INCOMPARABLE.*no source changed/);
      assert.equal((await receipt("--gate", "regression")).code, 0);
      write(dir, { "m.go": "package b" });
      assert.deepEqual((await receipt()).unchecked.map(({ subject }) => subject), ["m.go"]);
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
      "unanswered",
    ]);
  });
});

Deno.test("an untyped function is tried on the keys of a table that changed", () => {
  const source = (value) =>
    `const table = { "alpha": ${value}, "beta": 2 };\nexport const get = (k) => table[k];\n`;
  return withChange(
    { "m.mjs": source(1) },
    { "m.mjs": source(3) },
    async ({ receipt }) =>
      assert.equal((await receipt()).functions[0].witnesses[0]?.input, '["alpha"]'),
  );
});

testWithPython("methods are called on what an inherited or variadic constructor builds", () => {
  const source = (sign) =>
    `class Base:
    def __init__(self, size: int):
        self._size = size
class Child(Base):
    def grow(self):
        return self._size ${sign} 1
class Many:
    def __init__(self, *items: int):
        self._items = items
    def size(self):
        return len(self._items) ${sign} 1
`;
  return withChange({ "m.py": source("+") }, { "m.py": source("-") }, async ({ receipt }) => {
    const { statuses } = await receipt("--sweep", "20");
    assert.deepEqual(statuses, { "m.py:Child.grow": "diverged", "m.py:Many.size": "diverged" });
  });
});

testWithPython("neither a doctest's object nor a blocked import is a divergence", () => {
  const source = (field) =>
    `class Box:
    def __init__(self, n: int):
        self.${field} = n
    def get(self):
        """>>> Box(2).get()"""
        return self.${field}
`;
  return withChange({ "m.py": source("_a"), "log.py": py("f", "return n") }, {
    "m.py": source("_b"),
    "log.py": `open("log", "a")\n${py("f", "return n")}`,
  }, async ({ receipt }) => {
    const { statuses } = await receipt("--sweep", "20");
    assert.deepEqual([statuses["m.py:Box.get"], statuses["log.py"]], ["agreed", "absent"]);
  });
});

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

Deno.test("one changed entry of a table on one line is found, and the table's reader is named", () => {
  const table = (code) =>
    JSON.stringify(Object.fromEntries(
      Array.from({ length: 300 }, (_, n) => [`k${n}x`, { code: n === 177 ? code : n }]),
    ));
  return withChange(
    { "a.js": 'const t = require("./t.json");\nexports.get = (k) => t[k];', "t.json": table(1) },
    { "t.json": table(2) },
    async ({ receipt }) => {
      const { functions: [{ witnesses }], unchecked } = await receipt();
      assert.equal(witnesses[0].input, '["k177x"]');
      assert.match(unchecked[0].reason, /is read by a.js:t/);
    },
  );
});

testWithPython("an enum's changed value diverges", () => {
  const source = (value) =>
    `import enum\nclass Level(enum.Enum):\n    LOW = 1\n    HIGH = ${value}\n`;
  return withChange({ "m.py": source(2) }, { "m.py": source(3) }, async ({ receipt }) => {
    assert.deepEqual((await receipt()).statuses, { "m.py:Level": "diverged" });
  });
});

testWithPython("a head that refuses what base answered does not pass", () =>
  withChange(
    { "m.py": py("f", "return n") },
    { "m.py": py("f", "if n == 7: open('log', 'w')\n    return n") },
    async ({ receipt }) => {
      const { code, unchecked } = await receipt();
      assert.equal(code, 4);
      assert.match(unchecked[0].reason, /head refused 1 case .* \[7\]: it tried to write a file/);
    },
  ));
