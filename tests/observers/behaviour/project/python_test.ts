import assert from "node:assert/strict";
import { testWithPython as test } from "../../../support/mod.ts";
import { changed, examples, gone, lines, place, targets, unreached } from "./support.ts";

const PACKAGE = {
  "src/p/__init__.py": "from .api import *\nfrom ._impl import scaled as scale\n",
  "src/p/_util.py": "LIMIT = 10\ndef clamp(n):\n    n = abs(n)\n    return min(n, LIMIT)\n",
  "src/p/_impl.py": "from . import _util as u\ndef scaled(n):\n    return u.clamp(n) * 2\n",
  "src/p/api.py": "import p._impl\ndef far(n):\n    return p._impl.scaled(n)\n" +
    "def apart(scaled):\n    return scaled\n",
};

test("a constant is seen through its public callers in other files, nearest first", async () => {
  const changes = await changed(PACKAGE, { "src/p/_util.py": ["10", "77"] });
  assert.deepEqual(targets(changes), ["src/p/_impl.py:scaled", "src/p/api.py:far"]);
  const [first] = changes.functions;
  assert.deepEqual(lines(first), ["src/p/_util.py:4"]);
  assert.deepEqual(first.literals.slice(0, 2), [77, 10]);
  assert.deepEqual([unreached(changes), changes.gone], [[], []]);
});

test("an import inside a function is followed although its name is taken", async () => {
  const files = {
    "a.py": "def _make():\n    return 1\n",
    "b.py": "def _make():\n    return 2\n",
    "c.py": "def _third():\n    return 3\n",
    "api.py": `def first():
    from a import _make
    return _make()
def second():
    from b import _make
    return _make()
def third():
    from c import _third as third
    return third()
`,
  };
  assert.ok(targets(await changed(files, { "b.py": ["2", "4"] })).includes("api.py:second"));
  assert.deepEqual(targets(await changed(files, { "c.py": ["3", "4"] })), ["api.py:third"]);
});

test("a private method that only a dependency's class calls is reached by the class's users", async () => {
  const files = {
    "m.py": `import textwrap
class _Wrapper(textwrap.TextWrapper):
    def _split(self, text):
        return text.split(",")
    def _own(self):
        return 1
    def count(self):
        return self._own()
def wrap(text):
    return _Wrapper().wrap(text)
`,
  };
  assert.deepEqual(targets(await changed(files, { "m.py": ['","', '";"'] })), ["m.py:wrap"]);
  assert.deepEqual(targets(await changed(files, { "m.py": ["1", "2"] })), []);
  const abstract = { "m.py": files["m.py"].replace(/textwrap(\.TextWrapper)/, "abc.ABC") };
  assert.deepEqual(targets(await changed(abstract, { "m.py": ['","', '";"'] })), []);
});

test("an inner function's parameter is not the module's name that it hides", async () => {
  const files = {
    "m.py": `def work():
    return 1
def twice():
    def decorator(work):
        return lambda: 2 * work()
    return decorator
`,
  };
  assert.deepEqual(targets(await changed(files, { "m.py": ["1", "3"] })), ["m.py:work"]);
});

test("comments, docstrings, formatting and hints are no change", async () => {
  const changes = await changed({ "m.py": "def f(a, b='x'):\n    c = a+b\n    return c\n" }, {
    "m.py": `"""Doc."""\r
from typing import TYPE_CHECKING, Union, overload
if TYPE_CHECKING:
    import numbers
Text = Union[str, bytes]
@overload
def f(a: str) -> str: ...
def f(a: Text, b: str = "x") -> Text:
    """Doc."""
    c: Text = (a
        + b)  # why
    return c
`,
  });
  assert.deepEqual([changes.files[0].cosmetic, targets(changes), changes.modules.length], [
    true,
    [],
    1,
  ]);
});

test("a deleted, dedented or re-defaulted statement gives a line to reach", async () => {
  const files = {
    "m.py": "def f(a, b=1):\n  x = 0\n  for i in a:\n    x += b\n    x *= 2\n  return x\n",
  };
  const edits = [["    x *= 2\n", "", 5], ["    x *= 2", "  x *= 2", 5], ["b=1", "b=2", 2]];
  for (const [from, to, line] of edits) {
    const { functions } = await changed(files, { "m.py": [from, to] });
    // A statement that is gone is also watched at base.
    assert.deepEqual(lines(functions[0]), Array(to === "" ? 2 : 1).fill(`m.py:${line}`));
  }
});

test("methods are reached through self, base classes and decorators", async () => {
  const files = {
    "base.py": `def _logged(f):
    def wrapper(*a):
        return f(*a)
    return wrapper
class _Base:
    def run(self):
        return self._step() + 1
    @staticmethod
    @_logged
    def make(n):
        return n
`,
    "kid.py": `from base import _Base
class Kid(_Base):
    def _step(self):
        return 5
    async def other(self):
        yield 0
`,
  };
  assert.deepEqual(targets(await changed(files, { "kid.py": ["5", "6"] })), ["kid.py:Kid.run"]);
  assert.deepEqual(targets(await changed(files, { "base.py": ["+ 1", "+ 2"] })), [
    "kid.py:Kid.run",
  ]);
  const wrapped = await changed(files, { "base.py": ["f(*a)", "f(*a) or 0"] });
  assert.deepEqual([targets(wrapped), wrapped.functions[0].kind], [
    ["kid.py:Kid.make"],
    "function",
  ]);
});

test("a member is reached through an object whose class is not known", async () => {
  const source =
    "class C:\n  @staticmethod\n  def _h(): return 1\n  def m(self): return type(self)._h()";
  assert.deepEqual(targets(await changed({ "m.py": source }, { "m.py": ["1", "2"] })), [
    "m.py:C.m",
  ]);
});

test("a table is changed by the code and the decorators that fill it", async () => {
  const files = {
    "m.py": `_T = {}
_T["a"] = 1
def _register(f):
    _T[f.__name__] = f
@_register
def _double(n):
    return n * 2
def get(k):
    return _T[k]
def apart():
    return 0
`,
  };
  for (const edit of [["= 1", "= 3"], ["* 2", "* 3"]]) {
    assert.deepEqual(targets(await changed(files, { "m.py": edit })), ["m.py:get"]);
  }
});

test("what is gone, moved, new, narrowed or unreached is told apart", async () => {
  const changes = await changed({
    "p/__init__.py": "from .a import moved, lost, kept\n",
    "p/a.py": "def moved(): return 1\ndef lost(): return 2\ndef _old(): return 3\n" +
      "def kept(a, b=1): return _old()\n",
  }, {
    "p/__init__.py": "from .a import kept\nfrom .b import moved\n",
    "p/a.py": "def _new(): return 3\ndef kept(a, *, b=1): return _new()\ndef _dead(): return 4\n",
    "p/b.py": "def moved(): return 1\ndef fresh(): return 5\n",
  });
  assert.deepEqual(gone(changes), ["p/__init__.py:lost"]);
  assert.deepEqual(targets(changes).sort(), ["p/__init__.py:moved", "p/a.py:kept"]);
  assert.deepEqual(changes.functions.flatMap((f) => f.narrowed ?? []), [
    "it no longer takes b by position",
  ]);
  assert.deepEqual(changes.added.map(place), ["p/b.py:fresh"]);
  assert.deepEqual([...new Set(unreached(changes).map((it) => it.new && it.in))], [
    "_dead",
    "fresh",
  ]);
});

test("a caller left behind by a rename is replayed, and its module tried", async () => {
  const changes = await changed(PACKAGE, { "src/p/_util.py": ["clamp", "limit"] });
  assert.ok(targets(changes).includes("src/p/_impl.py:scaled"));
  assert.deepEqual(gone(changes), []);
  const broken = await changed(PACKAGE, { "src/p/_impl.py": ["def scaled", "def other"] });
  assert.ok(broken.modules.some(({ head }) => head === "src/p/__init__.py"));
});

test("of many importers, only those that use the changed name are read", async () => {
  const broken = Array.from({ length: 250 }, (_, n) => [`u${n}.py`, "from m import g\n)"]);
  const changes = await changed({
    ...Object.fromEntries(broken),
    "m.py": "def _f(): return 1\ndef g(): return 0\n",
    "user.py": "from m import _f\ndef h(): return _f()\n",
    "old.py": "from m import _f\n)",
  }, { "m.py": ["1", "2"] });
  assert.deepEqual(targets(changes), ["user.py:h"]);
  assert.deepEqual(changes.limits, ["old.py was not read: line 2: unmatched ')'."]);
});

test("a module that becomes a package loses only what it no longer offers", async () => {
  const changes = await changed({ "m.py": "def f(): return 1\ndef g(): return 1\n" }, {
    "m.py": null,
    "src/m/__init__.py": "from .core import f\n__version__ = '2'\n",
    "src/m/core.py": "def f(): return 2\n",
  });
  assert.deepEqual([targets(changes), gone(changes)], [["src/m/__init__.py:f"], ["m.py:g"]]);
  assert.deepEqual([place(changes.functions[0].base), unreached(changes)], ["m.py:f", []]);
});

test("a method that is looked up by a computed name is reached", async () => {
  const source =
    "class C:\n  def _on_a(self): return 1\n  def m(self, k): getattr(self, '_on_' + k)()";
  assert.deepEqual(targets(await changed({ "m.py": source }, { "m.py": ["1", "2"] })), [
    "m.py:C.m",
  ]);
});

test("a renamed file is followed", async () => {
  const { functions, gone } = await changed(
    { "a.py": "def f(): return 1\ndef g(): return 1\n" },
    { "a.py": null, "b.py": "def f(): return 2\ndef g(): return 1\n" },
    { renames: { "b.py": "a.py" } },
  );
  assert.deepEqual(functions.map((f) => [place(f.base), place(f.head)]), [["a.py:f", "b.py:f"]]);
  assert.deepEqual(gone, []);
});

test("a syntax error or a missing Python is reported, and nothing is called gone", async () => {
  const files = { "m.py": "def f():\n    return 1\n" };
  const changes = await changed(files, { "m.py": ["return 1", "return )"] });
  assert.deepEqual(changes.files[0].unreadable, { side: "head", reason: "line 2: unmatched ')'" });
  assert.deepEqual([changes.gone, changes.modules.length], [[], 1]);
  const without = await changed(files, { "m.py": ["1", "2"] }, { python: "no-such-python" });
  assert.equal(without.files[0].unreadable.reason, "no-such-python is not installed");
});

test("a changed data file changes the functions that name it", async () => {
  const changes = await changed({
    "m.py": "def rate():\n    return open('data/rates.csv').read()\ndef apart(): return 1\n",
    "data/rates.csv": "1",
  }, { "data/rates.csv": "2" });
  assert.deepEqual([changes.files[0].role, targets(changes)], ["data", ["m.py:rate"]]);
  assert.deepEqual(changes.files[0].namedBy.map(place), ["m.py:rate"]);
  assert.ok([1, 2].every((n) => changes.functions[0].literals.includes(n)));
});

test("paths and names narrow the search, and may name a private function", async () => {
  const only = (...only) => changed(PACKAGE, { "src/p/_util.py": ["10", "77"] }, { only });
  assert.deepEqual(targets(await only("./src/p/api.py")), ["src/p/api.py:far"]);
  assert.deepEqual(targets(await only("src/p/_util.py:clamp")), ["src/p/_util.py:clamp"]);
  assert.deepEqual((await only("src/", "src/p/api.py:no", "lib")).unmatched, [
    "src/p/api.py:no",
    "lib",
  ]);
});

test("examples come from tables, loops, fixtures and documents, and nothing is run", async () => {
  const changes = await changed({
    "m.py": "def f(*a, k=0): return 1\nclass C:\n  def __init__(self, n, m=0): pass\n" +
      "  def add(self, x): return 1\n  def size(self): return 1\n",
    "other.py": "def f(a): return a\n",
    "README.md": "```pycon\n>>> from m import f\n>>> f('doc')\n1\n```\n",
    "tests/test_m.py": `import m, other, pytest
from m import f as g, C
raise SystemExit
@pytest.mark.parametrize("args, want", [([1, 2.0], 0), (unknown(), 0), pytest.param([(3,)], 0, id="x")])
def test_f(args, want):
    m.f(*args)
    other.f("only now")
    g(9 ** 9 ** 9)
    for k in (10**3, None): g(k=k)
@pytest.fixture
def c():
    return C(1, m=2)
def test_c(c):
    assert c.add(Decimal("1.5"))
`,
  }, { "m.py": [/return 1/g, "return 2"], "tests/test_m.py": ["other.f", "g"] });
  assert.deepEqual(examples(changes, "f"), [
    '["doc"]',
    "[1,2.0]",
    '[{"$":"tuple","v":[3]}]',

    '{"args":[],"kwargs":{"k":1000}}',
    '{"args":[],"kwargs":{"k":null}}',
    '["only now"]',
  ]);
  assert.deepEqual(changes.functions[0].examples.map(({ side }) => side).slice(-2), [
    "both",
    "head",
  ]);
  assert.deepEqual(examples(changes, "C.size"), [
    '[{"$":"new","call":"m.py:C","args":[1],"kwargs":{"m":2}}]',
  ]);
  assert.deepEqual(examples(changes, "C.add"), [
    '[{"$":"new","call":"m.py:C","args":[1],"kwargs":{"m":2}},{"$":"decimal","v":"1.5"}]',
  ]);
});
