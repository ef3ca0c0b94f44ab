/** The calls that tests make become cases, although no assertion looks at what they give. */
import assert from "node:assert/strict";
import { testWithPython } from "../support/mod.ts";
import { UNITTEST, withChange } from "../support/replay_base.ts";

/** No search would guess the coupon, which only the test knows. */
async function witnessOf({ replay }, tests) {
  const { code, stdout } = await replay("--base", "main", "--tests", tests, "--sweep", "0");
  assert.equal(code, 3, stdout);
  return /(?<=another value\n)[^]*?(?=\n +\^)/.exec(stdout)[0].split("\n").map((it) =>
    it.trim().replace(/ +/g, " ")
  );
}

testWithPython("a Python test's objects, mocks and files are rebuilt by steps", () => {
  const shop = (share) =>
    `class Cart:
    def __init__(self, owner):
        self.owner, self._items = owner, []
    def add(self, price, count=1):
        self._items.append(price * count)
    def sum(self):
        return sum(self._items)
def total(cart, coupon, log):
    log.note(coupon)
    return cart.sum() * (${share} if len(open(coupon).read()) == 17 else 1)
`;
  return withChange(
    {
      "shop.py": shop(0.5),
      "test_shop.py": `import pathlib, tempfile, unittest, unittest.mock
from shop import Cart, total
class T(unittest.TestCase):
    def test_total(self):
        coupon = pathlib.Path(tempfile.mkdtemp(), "coupon.txt")
        coupon.write_text("SPRING-2031-HALF!")
        cart = Cart("ann")
        cart.add(40, count=2)
        self.assertTrue(total(cart, coupon, unittest.mock.Mock()))
`,
    },
    { "shop.py": shop(0.25) },
    async (tools) => {
      assert.deepEqual((await witnessOf(tools, UNITTEST)).slice(-7), [
        "folder = Path(mkdtemp())",
        "(folder / 'coupon.txt').write_text('SPRING-2031-HALF!')",
        "cart = Cart('ann')",
        "cart.add(40, count=2)",
        "total(cart, folder / 'coupon.txt', SimpleNamespace(note=lambda *a, **k: 3))",
        "base returned 40.0",
        "head returned 20.0",
      ]);
    },
  );
});

Deno.test("a JavaScript test's objects are rebuilt by steps, without their inner calls", () => {
  const shop = (share) =>
    `export class Cart {
  #sum = 0;
  constructor(owner) { this.owner = owner; }
  addAll(prices) { for (const price of prices) this.add(price); }
  add(price) { this.#sum += price; }
  total({ coupon }) { return this.#sum * (coupon.length === 17 ? ${share} : 1); }
}`;
  return withChange(
    {
      "package.json": '{"type": "module"}',
      "shop.js": shop(0.5),
      "shop.test.js": `import test from "node:test";
import { Cart } from "./shop.js";
test("total", () => {
  const cart = new Cart("ann"), coupon = ["SPRING", 2031, "HALF!"].join("-");
  cart.addAll([30, 50]);
  cart.total({ coupon });
});`,
    },
    { "shop.js": shop(0.25) },
    async (tools) => {
      assert.deepEqual(await witnessOf(tools, "node --test"), [
        'import { Cart } from "./shop.js";',
        'const cart = new Cart("ann");',
        "cart.addAll([30, 50]);",
        'cart.total({coupon: "SPRING-2031-HALF!"});',
        "base returned 40",
        "head returned 20",
      ]);
    },
  );
});

testWithPython("a test's path into its own tree leads into each side's", () => {
  const source = (body) => `import os\ndef where(path):\n    return ${body}\n`;
  return withChange(
    {
      "m.py": source("os.path.abspath(path)"),
      "test_m.py":
        "import unittest, m\nclass T(unittest.TestCase):\n    def test(self):\n        m.where(__file__)\n",
    },
    { "m.py": source("str(os.path.abspath(path))") },
    async ({ receipt }) => {
      const { code, functions } = await receipt("--tests", UNITTEST, "--sweep", "0");
      assert.deepEqual([code, functions[0].counts.exact], [0, 1]);
    },
  );
});

testWithPython(
  "a decorated function is given what its caller gave, and callbacks their answers",
  () => {
    const shop = (share) =>
      `import functools, inspect
def in_cents(function):
    @functools.wraps(function)
    def wrapper(*args, backend=None, **kwargs):
        return function(100 * args[0], *args[1:], **kwargs)
    wrapper.__signature__ = inspect.signature(lambda price, till, *, backend=None: 0)
    return wrapper
class Till:
    def __init__(self, coupon):
        self._coupon = coupon
    def coupon(self):
        return self._coupon()
@in_cents
def total(price, till):
    return price * (${share} if len(till.coupon()) == 17 else 1)
`;
    return withChange(
      {
        "shop.py": shop(0.5),
        "test_shop.py": `import unittest, shop
class T(unittest.TestCase):
    def test_total(self):
        class Local(shop.Till):
            pass
        self.assertTrue(shop.total(4, Local(lambda: "-".join(["SPRING", "2031", "HALF!"]))))
`,
      },
      { "shop.py": shop(0.25) },
      async (tools) => {
        assert.deepEqual((await witnessOf(tools, UNITTEST)).slice(-4), [
          "local = Till(lambda *a, **k: 'SPRING-2031-HALF!')",
          "total(4, local)",
          "base returned 200.0",
          "head returned 100.0",
        ]);
      },
    );
  },
);

Deno.test("a returned function is called as the test called it, on another file's object", () => {
  const guard = (status) =>
    `import "./visit.js";
export const guard = (length) => (visit) => visit.path().length === length ? ${status} : 200;`;
  return withChange(
    {
      "package.json": '{"type": "module"}',
      "visit.js":
        "export class Visit { #to; constructor(to) { this.#to = to; } path() { return this.#to; } }",
      "guard.js": guard(401),
      "guard.test.js": `import test from "node:test";
import { guard } from "./guard.js";
import { Visit } from "./visit.js";
const [first] = [guard(6), guard(7)];
test("guard", () => void first(new Visit("/admin")));`,
    },
    { "guard.js": guard(403) },
    async (tools) => {
      assert.deepEqual((await witnessOf(tools, "node --test")).slice(-5), [
        "const result = guard(6);",
        'const visit = new Visit("/admin");',
        "result(visit);",
        "base returned 401",
        "head returned 403",
      ]);
    },
  );
});

testWithPython("the one call that reaches the change is kept, after hundreds that do not", () => {
  const files = (n) => ({
    "m.py": `def f(x):\n    if x * 7 == 2093:\n        return ${n}\n    return 0\n`,
    "m.js": `exports.f = (x) => {\n  if (x * 7 === 2093) return ${n};\n  return 0;\n};\n`,
  });
  const tests = {
    "package.json": "{}",
    "test_m.py":
      "import unittest, m\nclass T(unittest.TestCase):\n    def test(self):\n        list(map(m.f, range(300)))\n",
    "m.test.js":
      'require("node:test")("f", () => { for (let x = 0; x < 300; x++) require("./m.js").f(x); });',
  };
  return withChange({ ...files(1), ...tests }, files(2), async ({ receipt }) => {
    const { functions } = await receipt("--tests", `${UNITTEST} && node --test`, "--sweep", "0");
    assert.deepEqual(functions.map(({ witnesses }) => witnesses[0]?.input), ["[299]", "[299]"]);
  });
});

Deno.test("a request keeps its body, which the test can still read", () => {
  const source = (n) =>
    `export const size = async (request) => (await request.text()).length * ${n};`;
  return withChange(
    {
      "package.json": '{"type": "module"}',
      "size.js": source(1),
      "size.test.js": `import assert from "node:assert";
import test from "node:test";
import { size } from "./size.js";
const post = (body) => new Request("http://localhost/", { method: "POST", body });
test("size", async () => assert.ok(await size(post("abc"))));`,
    },
    { "size.js": source(2) },
    async (tools) => {
      const lines = await witnessOf(tools, "node --test");
      assert.deepEqual(lines.slice(-2), ["base returned 3", "head returned 6"]);
    },
  );
});
