/** How the search uses what the user gives it: examples, a plan, a corpus, and a port. */
import assert from "node:assert/strict";
import { cli, put, testWithPython, withTempDir } from "../support/mod.ts";
import { BREAKER, replayed } from "../support/replayed.ts";

Deno.test("an example shows what a constructor takes", async () => {
  const source = `export class Label {
  constructor(options) { this._options = options; }
  text() { return this._options.upper && !this._options.trim ? "A" : "a"; }
}`;
  const label = (options) =>
    JSON.stringify({
      steps: [{ call: "Label", args: [options], as: "l" }, { on: "l", method: "text" }],
    });
  const examples = [{ upper: true, trim: true }, { upper: false, trim: false }]
    .flatMap((options) => ["--example", label(options)]);
  const { code, lines, report } = await replayed(
    ".js",
    "Label.text",
    source,
    ['"A"', '"B"'],
    "--sweep",
    "30",
    ...examples,
  );
  assert.deepEqual(
    [code, lines[0]],
    [3, "const l = new Label({upper: true, trim: false});"],
    report,
  );
});

testWithPython("an object of an example is tried where no type is known", async () => {
  const source = `class Bag:
    def __init__(self, size):
        self.items = []
def fill(bag, into=None):
    return 0 if into is None else vars(into)["items"] + [1]
`;
  const steps = [{ call: "Bag", kwargs: { size: 1 }, as: "bag" }, {
    args: [{ $: "result", v: "bag" }],
  }];
  const given = ["--sweep", "100", "--example", JSON.stringify({ steps })];
  const { code, report } = await replayed(".py", "fill", source, ["[1]", "[2]"], ...given);
  assert.equal(code, 3, report);
});

testWithPython(
  "a plan's invariant need not know the arguments' names",
  () =>
    withTempDir(async (cwd) => {
      const source = `def total(n: int, round=round, double: bool = False):
    return n * (1 + double) + (round is None)
def holds(answer, *args):
    return answer == total(*args)
`;
      for (const name of ["a.py", "b.py"]) put(cwd, name, source);
      put(cwd, "plan.json", JSON.stringify({ invariant: "a.py:holds" }));
      const words = ["replay", "a.py:total", "b.py:total", "--plan", "plan.json", "--sweep", "100"];
      const { code, stdout, stderr } = await cli(words, { allow: ["-A"], cwd });
      assert.equal(code, 0, stdout + stderr);
    }),
);

testWithPython("a given stand-in with no answers is run as it was given", async () => {
  const source = "from typing import Callable\ndef f(g: Callable[[], int]):\n    return g()\n";
  const given = ["--sweep", "0", "--example", '[{"$":"function","v":[]}]'];
  const { code, report } = await replayed(".py", "f", source, ["g()", "g() or 0"], ...given);
  assert.equal(code, 3, report);
});

testWithPython("steps can be given, rerun and kept in a corpus", () =>
  withTempDir(async (dir) => {
    const fail = { on: "b", method: "fail" }, corpus = `${dir}/corpus.jsonl`;
    const steps = [{ call: "Breaker", as: "b" }, fail, fail, fail, { on: "b", method: "is_open" }];
    const once = (...more) =>
      replayed(".py", "Breaker.is_open", BREAKER, [">= 3", "> 3"], "--sweep", "0", ...more);
    const given = await once("--example", JSON.stringify({ steps }), "--corpus", corpus);
    assert.equal(given.code, 3, given.report);
    assert.deepEqual((await once("--corpus", corpus)).lines, given.lines);
  }));

testWithPython(
  "a class is compared with its port to another language",
  () =>
    withTempDir(async (cwd) => {
      const port = (limit) =>
        `export class Breaker { count = 0; fail() { this.count++; } is_open() { return this.count >= ${limit}; } }`;
      put(cwd, "m.py", BREAKER);
      for (const [limit, expected] of [[3, 0], [2, 3]]) {
        put(cwd, "m.js", port(limit));
        const { code, stdout } = await cli([
          "replay",
          "m.py:Breaker",
          "m.js:Breaker",
          "--sweep",
          "200",
        ], { allow: ["-A"], cwd });
        assert.equal(code, expected, stdout);
      }
    }),
);

const pad = (width, more = "") =>
  `def pad(n: int, width: int = ${width}, is_on: bool = False${more}):
    return width if is_on else 0
def valid(*args):
    return min(args) >= 0
def holds(answer, n, size=8, flag=False):
    return answer == (size if flag else 0)
`;
const padPort = (width) =>
  `export const pad = (n: number, width = ${width}, isOn = false) => isOn ? width : 0;`;

testWithPython("a default that is given needs the names of what follows", async () => {
  const given = ["--example", '[0, {"$": "default", "names": []}, true]'];
  const { code, report } = await replayed(".py", "pad", pad(8), ["8", "9"], ...given);
  assert.deepEqual([code, /needs the name of each later argument/.test(report)], [2, true], report);
});

testWithPython(
  "an argument that is changed in place agrees, after one that is left out",
  () =>
    withTempDir(async (cwd) => {
      put(
        cwd,
        "a.py",
        "def add(n: int = 8, to: list[int] | None = None):\n    to and to.append(n)\n",
      );
      const port = "export function add(n = 2 * 4, to?: number[]) { if (to?.length) to.push(n); }";
      for (const [source, expected] of [[port, 0], [port.replace("2 * 4", "9"), 3]]) {
        put(cwd, "b.ts", source);
        const given = ["--sweep", "0", "--example", '[{"$":"default","names":["to"]},[1]]'];
        const { code, stdout } = await cli(["replay", "a.py:add", "b.ts:add", ...given], {
          allow: ["-A"],
          cwd,
        });
        assert.deepEqual(
          [code, stdout.includes("add(to=given)")],
          [expected, expected === 3],
          stdout,
        );
      }
    }),
);

const LEFT_OUT = [
  ["from Python to a port", ["a.py", pad(8)], ["b.ts", padPort], {}, "pad(0, is_on=True)"],
  ["from a port to Python", ["a.ts", padPort(8)], ["b.py", pad], {}, "pad(0, undefined, true)"],
  ["with valid", ["a.py", pad(8)], ["b.py", pad], { valid: "a.py:valid" }, "pad(0, is_on=True)"],
  ["with an invariant", ["a.py", pad(8)], ["b.py", pad], { invariant: "a.py:holds" }, "is_on=True"],
  [
    "before *args",
    ["a.py", pad(8, ", *more: int")],
    ["b.py", (width) => pad(width, ", *more: int")],
    { valid: "a.py:valid" },
    "pad(0, is_on=True)",
  ],
];

for (const [title, [a, source], [b, sourceOf], plan, witness] of LEFT_OUT) {
  testWithPython(
    `a default that only a later argument brings out is compared ${title}`,
    () =>
      withTempDir(async (cwd) => {
        put(cwd, a, source);
        put(cwd, "plan.json", JSON.stringify(plan));
        for (const [width, expected] of [[8, 0], [9, 3]]) {
          put(cwd, b, sourceOf(width));
          const words = ["replay", `${a}:pad`, `${b}:pad`, "--plan", "plan.json", "--sweep", "200"];
          const { code, stdout, stderr } = await cli(words, { allow: ["-A"], cwd });
          assert.deepEqual(
            [code, stdout.includes(witness)],
            [expected, width === 9],
            stdout + stderr,
          );
        }
      }),
  );
}
