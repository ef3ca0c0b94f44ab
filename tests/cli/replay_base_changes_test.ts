import assert from "node:assert/strict";
import { testWithPython } from "../support/mod.ts";
import { py, withChange } from "../support/replay_base.ts";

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
      const { change: { lines }, code } = await receipt("--gate", "regression");
      const unchecked = lines.filter(({ status }) => status === "unchecked").map(({ line }) =>
        line
      );
      assert.deepEqual([code, unchecked], [4, [4, 8]]);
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
      assert.deepEqual((await receipt()).change.lines.map(({ status }) => status), [
        "unchecked",
        "unchecked",
      ]),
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

Deno.test("one changed entry of a table on one line is found, and the table's reader is named", () => {
  const table = (code) =>
    JSON.stringify(Object.fromEntries(
      Array.from({ length: 300 }, (_, n) => [`k${n}x`, { code: n === 177 ? code : n }]),
    ));
  return withChange(
    { "a.js": 'const t = require("./t.json");\nexports.get = (k) => t[k];', "t.json": table(1) },
    { "t.json": table(2) },
    async ({ receipt }) => {
      const { functions: [{ witnesses }], change } = await receipt();
      assert.equal(witnesses[0].input, '["k177x"]');
      assert.deepEqual(change.lines.map((line) => `${line.path}:${line.in}`), ["a.js:t"]);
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
      const { code, functions: [{ witnesses: [{ kind, input }] }] } = await receipt();
      assert.deepEqual([code, kind, input], [3, "refuses", "[7]"]);
    },
  ));
