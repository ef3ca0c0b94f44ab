import assert from "node:assert/strict";
import { testWithPython } from "../../../support/mod.ts";
import { plain, refused, returned, withSide } from "./support.ts";

const CALLS = `
import asyncio, itertools, os, sys, enum
print("on import")
def noisy():
    print("a", end=""); os.write(1, b"b\\n"); print("c", file=sys.stderr); print(object())
def change(items, *, into): items.sort(); into["k"] = 1
def count(): return itertools.count()
def broken():
    yield 1
    raise KeyError("late")
async def later(x):
    await asyncio.sleep(0)
    return x
def deep(): return deep()
def cannot(): raise NotImplementedError("no closed form")
def opaque(): return [lambda: 1]
def vast(): return 10 ** 5000
def order(): return hash("a")
class Colour(enum.Enum):
    RED = 1
class Counter:
    def __init__(self, start: int = 0): self.n = start
    def add(self, by): self.n += by
    @staticmethod
    def twice(x): return 2 * x
    @classmethod
    def colour(cls): return Colour.RED
`;

testWithPython(
  "Python: all that a call does is in its outcome",
  () =>
    withSide({ "m.py": CALLS }, "m.py:noisy", async ({ call, driver }) => {
      assert.deepEqual(
        await call("noisy"),
        returned(null, { printed: "ab\n<object object at 0x…>\n" }),
      );
      assert.deepEqual(
        await call("change", { args: [[2, 1]], kwargs: { into: {} } }),
        returned(null, { args: [[1, 2]], kwargs: { into: { k: 1 } } }),
      );
      const v = [...Array(1000).keys()];
      assert.deepEqual(await call("count"), returned({ $: "generator", v, more: true }));
      assert.deepEqual(await call("broken"), {
        kind: "threw",
        error: "KeyError",
        message: "'late'",
        own: true,
      });
      assert.deepEqual(await call("later", [4]), returned(4, { awaited: [0] }));
      assert.equal((await call("deep", [], { coverage: true })).error, "RecursionError");
      assert.deepEqual(await call("cannot"), refused("no closed form"));
      assert.deepEqual((await call("opaque")).value, [{
        $: "object",
        class: "function",
        v: {},
        more: true,
      }]);
      assert.match((await call("vast")).reason, /more than 14000 bits/);
      const hash = await call("order");
      await driver.fresh();
      assert.deepEqual(await call("order"), hash);
    }),
);

testWithPython(
  "Python: methods are called, on instances that their constructor builds",
  () =>
    withSide({ "m.py": CALLS }, "m.py:Counter.add", async ({ call, load }) => {
      const counter = (v) => ({ $: "object", class: "Counter", v });
      assert.deepEqual((await load()).description.parameters[0].shape, {
        kind: "instance",
        type: "m.py:Counter",
      });
      assert.deepEqual((await call("Counter.add", [counter({ start: 1 }), 2])).args, [
        counter({ n: 3 }),
        2,
      ]);
      assert.deepEqual(
        await call("Counter.add", [counter({ n: 1 }), 2]),
        refused("the arguments cannot be given: Counter takes other arguments"),
      );
      assert.deepEqual(await call("Counter.twice", [2]), returned(4));
      assert.deepEqual((await call("Counter.colour")).value.v, { name: "RED" });
    }),
);

const PACKAGE = {
  "src/pkg/__init__.py": "from ._version import version",
  "src/pkg/kinds.py":
    "from typing import Literal\nMode = Literal['a', 'b']\ndef half(x):\n    return x // 2",
  "src/pkg/sub/__init__.py": "",
  "src/pkg/sub/m.py": `from __future__ import annotations
import re
from typing import TYPE_CHECKING, Optional
from ..kinds import half
if TYPE_CHECKING:
    from pkg.kinds import Mode
    Number = float | str
DAY = 24 * 3600
WEEK = DAY * 7
def f(x: Number, /, y: "Optional[list[int]]" = None, *more: tuple[int, ...], mode: Mode = "a"):
    """Prose.
    >>> n = 3
    >>> f(n, [1], mode="b")
    """
    if x > 10**6:
        return half(x)
    return re.sub(r"\\d+px", "", "")
`,
};

testWithPython(
  "Python: a function in a package is described, and its lines are traced",
  () =>
    withSide(PACKAGE, "src/pkg/sub/m.py:f", async ({ load, answers, driver }) => {
      const { parameters, examples, literals, patterns } = (await load()).description;
      const int = { kind: "int" }, union = (...of) => ({ kind: "union", of });
      assert.deepEqual(parameters.map(({ kind, shape, default: given }) => [kind, shape, given]), [
        ["positional", union({ kind: "float" }, { kind: "string" }), undefined],
        ["either", union({ kind: "list", of: int }, { kind: "none" }), null],
        ["rest", { kind: "tuple", items: [], rest: int }, undefined],
        ["keyword", { kind: "literal", values: ["a", "b"] }, "a"],
      ]);
      assert.deepEqual(examples, [[{ args: [3, [1]], kwargs: { mode: "b" } }]]);
      assert.ok(
        literals.includes(1e6) && literals.includes(604800) && !/Prose/.test(literals.join()),
      );
      assert.deepEqual(patterns, ["\\d+px"]);
      const reached = async () =>
        plain(await answers("f", [[1], [2], [2e6]], { coverage: true })).map((a) => a.reached);
      assert.deepEqual(await reached(), [
        ["src/pkg/sub/m.py:15", "src/pkg/sub/m.py:17"],
        undefined,
        ["src/pkg/sub/m.py:16", "src/pkg/kinds.py:4"],
      ]);
      await driver.fresh();
      assert.deepEqual(await reached(), [undefined, undefined, undefined]);
    }),
);

testWithPython(
  "Python: a file may have the name of a standard module",
  () =>
    withSide({ "json.py": "def f(): return 1" }, "json.py:f", async ({ call }) => {
      assert.deepEqual(await call("f"), returned(1));
    }),
);

testWithPython("Python: what does not load gets one line", async () => {
  const cases = [
    ["def g(): pass", "no function", "m.py has no function f"],
    ["def f(:", "does not load", /^m.py does not load: SyntaxError: .* \(line 1\)$/],
    [
      "print('hi')\nimport nowhere",
      "does not load",
      /No module named 'nowhere'; its last output: hi$/,
    ],
    [
      "import os\nprint('bye')\nos._exit(4)",
      "does not load",
      /exited with code 4; its last output: bye$/,
    ],
    ["open('made', 'w')", "does not load", /does not let a function write a file$/],
  ];
  for (const [source, problem, reason] of cases) {
    await withSide({ "m.py": source }, "m.py:f", async ({ load, call }) => {
      const loaded = await load();
      assert.equal(loaded.problem, problem);
      assert.match(loaded.reason, RegExp(reason));
      assert.deepEqual(await call("f"), { kind: "unavailable", reason: loaded.reason });
    });
  }
  await withSide({}, "m.py:f", async ({ load }) => assert.equal((await load()).problem, "no file"));
});

const AWKWARD = {
  "slow.py": "import os, select\nselect.select([], [], [], 0.6)\nONE = 1",
  "m.py": `import functools, random
def lazy():
    print("before")
    import slow
    return slow.ONE
def read(path):
    with open(path) as file:
        return file.read()
def draw(seed=None):
    if seed:
        return random.seed(seed)
    return random.randint(0, 10**9)
class Part:
    pass
class Graph:
    def __new__(cls, *args, **kwargs):
        return object.__new__(cls)
    def __init__(self, size: int):
        pass
    @functools.cached_property
    def part(self):
        return Part()
`,
};

testWithPython(
  "Python: an import inside a call does not count against its time",
  () =>
    withSide(AWKWARD, "m.py:lazy", async ({ call }) => {
      const outcome = await call("lazy", [], { timeoutMs: 200 });
      assert.deepEqual(outcome, returned(1, { printed: "before\n" }));
    }),
);

testWithPython(
  "Python: a number that is taken for a file cannot close the worker's pipes",
  () =>
    withSide(AWKWARD, "m.py:read", async ({ answers }) => {
      const outcomes = plain(await answers("read", [[3], [4]])).map(({ outcome }) => outcome);
      const reason = "it tried to open a descriptor that is not its own";
      assert.deepEqual(outcomes, Array(2).fill({ kind: "refused", reason }));
    }),
);

testWithPython(
  "Python: a case draws the same numbers, whatever an earlier one drew or seeded",
  () =>
    withSide(AWKWARD, "m.py:draw", async ({ answers }) => {
      const all = await answers("draw", [[], [], [7], []]);
      // From `python3 -c 'import random; print(random.Random(0).randint(0, 10**9))'`.
      assert.deepEqual(all.map(({ outcome }) => outcome.value), [
        906691059,
        906691059,
        null,
        906691059,
      ]);
    }),
);

testWithPython(
  "Python: a class takes what __init__ does, and a getter leaves no part to use",
  () =>
    withSide(AWKWARD, "m.py:Graph", async ({ load, answers }) => {
      assert.deepEqual((await load()).description.parameters.map(({ name }) => name), ["size"]);
      const [{ handles }] = plain(await answers("Graph", [[1]], { coverage: true }));
      assert.deepEqual(handles, [{ step: 0, at: [], type: "m.py:Graph" }]);
    }),
);
