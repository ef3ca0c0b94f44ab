/** Changes that have no changed line of an ordinary source file at head. */
import assert from "node:assert/strict";
import { testWithPython } from "../support/mod.ts";
import { py, withChange } from "../support/replay_base.ts";

const reading = (name) => ({
  "m.py": `def f(n: int):\n    return open("${name}").read()\n`,
  [name]: "Be brief.\n",
});
const mapped = (name) => JSON.stringify({ imports: { rate: `./${name}.ts` } });

const CHANGES = [
  ["source in a folder that is usually docs", 3, {
    "website/price.py": py("price", "return n"),
    "app.py": `from website.price import price\n${py("total", "return price(n)")}`,
  }, { "website/price.py": py("price", "return n + 1") }],
  ["a deleted guard that no case reaches", 4, {
    "m.py": py("f", "if hash(str(n)) == 12:\n        raise ValueError\n    return n"),
  }, { "m.py": py("f", "if hash(str(n)) == 12:\n        pass\n    return n") }],
  ["a deleted statement that ran", 0, { "m.py": py("f", "abs(n)\n    return n") }, {
    "m.py": py("f", "return n"),
  }],
  ["a document that the source reads", 3, reading("prompt.md"), { "prompt.md": "Be long.\n" }],
  ["an import map", 4, {
    "deno.json": mapped("low"),
    "low.ts": "export const rate = 1;\n",
    "high.ts": "export const rate = 2;\n",
    "m.ts": 'import { rate } from "rate";\nexport const f = (n: number) => n * rate;\n',
  }, { "deno.json": mapped("high") }],
  ["the first pin of a dependency", 4, {
    "requirements.txt": "six\n",
    "m.py": py("f", "import six\n    return n"),
  }, { "requirements.txt": "six==1.0\n" }],
  ["a removed constant", 4, { "m.py": `DEBUG = True\n${py("f", "return n")}` }, {
    "m.py": py("f", "return n"),
  }],
  ["another member of the JSON that the source imports", 0, {
    "package.json": '{"version": "1.0.0"}',
    "m.js": 'const { version } = require("./package.json");\nconsole.log(version);\n',
  }, { "package.json": '{"version": "1.0.0", "private": true}' }],
  ["a fixture that a case names", 0, {
    "m.py": "def size(name: str):\n    return len(open(name).read())\n",
    "tests/a.txt": "one",
    "tests/test_m.py": 'from m import size\n\ndef test():\n    size("tests/a.txt")\n',
  }, {
    "m.py": "def size(name: str):\n    return len(open(name, 'rt').read())\n",
    "tests/a.txt": "three",
  }],
  ["one more random digit", 4, {
    "m.py": `import random\n${py("f", "return [random.randint(0, 9) for _ in range(min(n, 9))]")}`,
  }, {
    "m.py": `import random\n${py("f", "return [random.randint(0, 9) for _ in range(min(n, 10))]")}`,
  }],
  ["paperwork", 0, { "m.py": py("f", "return n") }, {
    "NEWS": "A\n",
    "CITATION.cff": "title: A\n",
    "changelog.d/12.bugfix": "A\n",
  }],
];

for (const [name, code, before, after] of CHANGES) {
  testWithPython(`${name} exits ${code}`, () =>
    withChange(before, after, async ({ receipt }) => {
      const result = await receipt("--gate", "regression");
      assert.equal(result.code, code, JSON.stringify(result.change));
    }));
}
