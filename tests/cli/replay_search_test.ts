/** What the search must find and how small the witness must get, and what it must leave alone. */
import assert from "node:assert/strict";
import { testWithPython } from "../support/mod.ts";
import { BREAKER, replayed } from "../support/replayed.ts";

const CACHE = `export class Cache {
  #items = new Map<string, [number, number]>();
  set(key: string, value: number): void { this.#items.set(key, [value, Date.now()]); }
  get(key: string) {
    const item = this.#items.get(key);
    return item && Date.now() - item[1] < 500 ? item[0] : undefined;
  }
}`;
const RETRY = `import time
def retry(work):
    try:
        return work()
    except OSError:
        time.sleep(60)
        return work()
`;
const PRICES = `class Money:
    def __init__(self, cents: int):
        self._cents = cents
    def amount(self):
        return self._cents
def prices(n: int):
    return [Money(n + 1)]
`;
const DICE = `import functools, random
def seeded(work):
    @functools.wraps(work)
    def wrapper(seed=None):
        return work(random if seed is None else random.Random(seed.conjugate()))
    return wrapper
@seeded
def roll(seed=None):
    return [seed.random() for _ in range(1)][-1]
`;
const PYTHON_BUS = `class Bus:
    def __init__(self):
        self._all = []
    def on(self, listener):
        self._all.append(listener)
    def emit(self):
        for each in self._all:
            each()
`;
const BUS = `export class Bus {
  #all = [];
  on(listener) { this.#all.push(listener); }
  emit() { for (const each of this.#all) each(); }
}`;
const STORE = `export function store() {
  let n = 0;
  return { add() { n += 1; }, read() { return n; } };
}`;
const SAVE = `import fs from "node:fs";
export function save(path: string): void { fs.appendFileSync(path, "x"); }`;
const HANDLER = `export async function handle(request: Request): Promise<Response> {
  return new Response(request.method === "POST" ? "made" : "ok");
}`;
const ACCOUNT = `class Account:
    def __init__(self):
        self.balance = 0
def credit(account: Account):
    account.balance += 2
`;

const LATER = "export function later(done: () => void) { setTimeout(done, 100); }";
const EACH = "def each(visit):\n    for n in range(256):\n        visit(n)\n";
const FEED = "async def rows(n: int):\n    yield n + 1\n";

const SIZE = `def size(n: int):
    unit = 0
    while n >= 1024 and unit < 2:
        n, unit = n / 1024, unit + 1
    return f"{min(n, 1023.9) if unit == 1 else n:.1f}", unit
`;
const ROUTE = `class NodeNotFound(Exception):
    pass
def route(source):
    if source not in range(-99, 99):
        raise NodeNotFound(source)
    return source + 1
`;

const SNIFF = "def sniff(data: bytes):\n    return b'<x' in data\n";

const TOOL = `export function main(name: string) {
  try {
    if (name === "") process.exit(2);
    if (name === "a") process.exitCode = 3;
    if (name === "0") process.exit();
  } catch {}
  return name;
}`;
/** It has more methods than a search could try in turn after each case. */
const COMMAND = `export class Command {
  #values = {};
${Array.from({ length: 90 }, (_, at) => `  set${at}(n: number) { return n; }`).join("\n")}
  option(flag: string) { this.#values[flag] = true; }
  values() { return { ...this.#values }; }
}`;
const SEGMENT =
  'def show(page: int):\n    return f"<Segment at 0x{0x7f0000000000 + page * 4096:x}>"\n';
const EITHER = `def f(handler):
    if isinstance(handler, str):
        return handler.upper()
    return handler(1)
`;
const LAZY = 'export const f = (value) => typeof value === "function" ? value() : value;';
const PYTHON_LAZY = "def f(value):\n    return value() if callable(value) else value\n";
const PAD = `def pad(n: int, width: int = 8, is_on: bool = False):
    return width if is_on else 0
`;

const FOUND = [
  ["another exit code, though the exit is caught", ".ts", "main", TOOL, ["(2)", "(1)"], [
    'main("")',
    "A threw SystemExit {code: 2}: exit(2)",
  ]],
  ["a late method of a large class", ".ts", "Command.option", COMMAND, ["= true", "= false"], [
    "const command = new Command();",
    'command.option("a");',
    "command.values();",
  ]],
  ["an address that is computed", ".py", "show", SEGMENT, ["4096", "8192"], ["show(1)"]],
  [
    "a fault where a function could be given, and is not",
    ".js",
    "f",
    LAZY,
    [": value", ": +value"],
    ['f("")'],
  ],
  ["a fault where Python could be given a function, and is not", ".py", "f", PYTHON_LAZY, [
    "else value",
    "else str(value)",
  ], ["f(0)"]],
  ["a fault where a handler is text", ".py", "f", EITHER, ["upper", "uper"], []],
  ["the fewest bytes", ".py", "sniff", SNIFF, ["return", "return len(data) > 2 and"], [
    "sniff(b'<x')",
  ]],
  ["a rounding just below a power of a unit", ".py", "size", SIZE, ["min(n, 1023.9)", "n"], [
    "size(1048525)",
  ]],
  ["a source that is no file", ".py", "route", ROUTE, ["+ 1", "+ 2"], ["route(0)"]],
  ["a callback that now comes later", ".ts", "later", LATER, ["100", "60000"], [
    "const callback = mock.fn(() => undefined);",
    "later(callback);",
    "A waited 100 ms",
    "B waited 60000 ms",
  ]],
  ["a call that is missing after many others", ".py", "each", EACH, ["256", "255"], []],
  ["an item of an asynchronous generator", ".py", "rows", FEED, ["+ 1", "+ 2"], [
    "async def main():",
    "return [item async for item in rows(0)]",
    "asyncio.run(main())",
  ]],
  ["the fewest calls that open a breaker", ".py", "Breaker.is_open", BREAKER, [">= 3", "> 3"], [
    "breaker = Breaker()",
    ...Array(3).fill("breaker.fail()"),
    "breaker.is_open()",
    "A returned True",
    "B returned False",
  ]],
  ["the time at which an entry expires", ".ts", "Cache.get", CACHE, ["< 500", "<= 500"], [
    "const cache = new Cache();",
    'cache.set("a", 0);',
    "await sleep(500);",
    'cache.get("a");',
    "A returned undefined",
    "B returned 0",
  ]],
  ["a longer pause, without waiting for it", ".py", "retry", RETRY, ["60", "600"], [
    "callback = Mock(side_effect=cycle([OSError(), 0]))",
    "retry(callback)",
    "A waited 60000 ms",
    "B waited 600000 ms",
  ]],
  ["private state inside a list, through a method", ".py", "prices", PRICES, ["n + 1", "n + 2"], [
    "result = prices(0)",
    "result[0].amount()",
    "A returned 1",
    "B returned 2",
  ]],
  ["the state behind an object of closures", ".js", "store", STORE, ["+= 1", "+= 2"], [
    "const result = store();",
    "result.add();",
    "result.read();",
    "A returned 1",
    "B returned 2",
  ]],
  ["a file that is now overwritten", ".ts", "save", SAVE, ["appendFile", "writeFile"], [
    "const folder = fs.mkdtempSync(`${os.tmpdir()}/case-`);",
    'fs.writeFileSync(`${folder}/a.txt`, "a");',
    "save(`${folder}/a.txt`);",
    'A left in a.txt "ax"',
    'B left in a.txt "x"',
  ]],
  ["a response's body", ".ts", "handle", HANDLER, ["made", "done"], [
    'const request = new Request("http://localhost/", {method: "POST"});',
    "await handle(request);",
  ]],
  ["what is written to a stream", ".py", "greet", "def greet(out):\n    out.write('x')\n", [
    "'x'",
    "'y'",
  ], [
    "string_io = io.StringIO('a')",
    "greet(string_io)",
    "string_io.getvalue()",
    "A left 'x'",
    "B left 'y'",
  ]],
  ["the field of an argument", ".py", "credit", ACCOUNT, ["+= 2", "+= 3"], [
    "account = Account()",
    "credit(account)",
    "account.balance",
    "A left 2",
    "B left 3",
  ]],
  [
    "a Python default that only a later argument brings out",
    ".py",
    "pad",
    "def pad(width: int = 8, is_on: bool = False):\n    return width if is_on else 0\n",
    ["8", "9"],
    ["pad(is_on=True)", "A returned 8", "B returned 9"],
  ],
  [
    "a JavaScript default that only a later argument brings out",
    ".ts",
    "pad",
    "export const pad = (width = 8, isOn = false) => isOn ? width : 0;\n",
    ["8", "9"],
    ["pad(undefined, true)", "A returned 8", "B returned 9"],
  ],
  [
    "another draw from a seed that a decorator makes a generator of",
    ".py",
    "roll",
    DICE,
    ["range(1)", "range(2)"],
    ["roll(0)"],
  ],
  [
    "a change in what is done with a seed that is text",
    ".py",
    "key",
    "def key(seed):\n    return str(seed).strip()\n",
    ["strip()", "strip().lower()"],
    ["key('A')"],
  ],
  [
    "a change in what is done with a handler that is text",
    ".py",
    "key",
    "def key(handler):\n    return str(handler).strip()\n",
    ["strip()", "strip().lower()"],
    ["key('A')"],
  ],
  [
    "the order of untyped Python listeners",
    ".py",
    "Bus.on",
    PYTHON_BUS,
    ["append(", "insert(0, "],
    [
      "callback = Mock(return_value=0)",
      "callback2 = Mock(return_value=0)",
      "bus = Bus()",
      "bus.on(callback)",
      "bus.on(callback2)",
      "bus.emit()",
      "A called callback()",
      "B called callback2()",
    ],
  ],
  ["the order of untyped JavaScript listeners", ".js", "Bus.on", BUS, ["push", "unshift"], [
    "const callback = mock.fn(() => 0);",
    "const callback2 = mock.fn(() => 0);",
    "const bus = new Bus();",
    "bus.on(callback);",
    "bus.on(callback2);",
    "bus.emit();",
    "A called callback()",
    "B called callback2()",
  ]],
];

for (const [title, file, name, source, edit, expected] of FOUND) {
  testWithPython(`the search finds ${title}`, async () => {
    const { code, lines, report } = await replayed(file, name, source, edit);
    assert.deepEqual([code, lines.slice(0, expected.length)], [3, expected], report);
  });
}

const GATEWAY = `from typing import Protocol
class Gateway(Protocol):
    def charge(self, cents: int) -> None: ...
def bill(gateway: Gateway, cents: int):
    gateway.charge(cents)
`;
const KEEP = `export function keep(items: number[], wanted: (n: number) => boolean) {
  return items.filter((it) => wanted(it));
}`;
const STAMP = `import datetime, random, time, uuid
def stamp(n: int):
    return n + 1, time.time(), datetime.datetime.now(), random.random(), str(uuid.uuid4())
`;

const PARTITION = `def partition(items: list[int], wanted):
    return [it for it in items if wanted(it)], [it for it in items if not wanted(it)]
`;
const READ = `import fs from "node:fs";
export function read(path: string) {
  const late = new Promise((_, fail) => setTimeout(() => fail(new Error("late")), 5000));
  return Promise.race([Promise.resolve(fs.readFileSync(path, "utf8")), late]);
}`;
const NAP = "import asyncio, time\ndef nap(n: int):\n    time.sleep(0.5)\n    return n\n";
const COUNTER = "export class Counter { n = 0; add(): number { return ++this.n; } }";

const CAUGHT = `import contextlib, io, sys, warnings
def attempt(n: int):
    with contextlib.redirect_stderr(io.StringIO()) as shown:
        warnings.warn("old")
    try:
        raise ValueError(n)
    except ValueError:
        return n, shown.getvalue(), sys.exc_info()[2]
`;

const ALIKE = [
  ["a decorator that hides the defaults", ".py", "pad", PAD, [
    "def pad",
    "def plain(work):\n    return lambda *a, **k: work(*a, **k)\n@plain\ndef pad",
  ]],
  ["an exit after another case has set the code", ".ts", "main", TOOL, [
    "return name",
    "return `${name}`",
  ]],
  ["a handler that is text", ".py", "key", "def key(handler):\n    return str(handler)\n", [
    "str(handler)",
    "format(handler)",
  ]],
  ["a listener that now has to be callable", ".py", "Bus.on", PYTHON_BUS, [
    "self._all.append(listener)",
    "if not callable(listener):\n            raise TypeError\n        self._all.append(listener)",
  ]],
  ["the lines in a traceback and in a warning", ".py", "attempt", CAUGHT, [
    "    with",
    "    n += 0\n    with",
  ]],
  ["a field that becomes a getter", ".py", "credit", ACCOUNT, [
    "self.balance = 0",
    "self._n = 0\n    balance = property(lambda self: self._n, lambda self, n: setattr(self, '_n', n))",
  ]],
  ["a predicate that is asked once, and not twice", ".py", "partition", PARTITION, [
    "    return",
    "    wanted = {it: wanted(it) for it in items}.get\n    return",
  ]],
  ["a read that no longer blocks, under a time limit", ".ts", "read", READ, [
    "fs.readFileSync",
    "fs.promises.readFile",
  ]],
  ["a pause in an event loop of its own", ".py", "nap", NAP, [
    "time.sleep(0.5)",
    "asyncio.run(asyncio.sleep(0.5))",
  ]],
  ["a method that becomes a field", ".ts", "Counter.add", COUNTER, [
    "add(): number {",
    "add = () => {",
  ]],
  ["a private field that is renamed", ".py", "Breaker.is_open", BREAKER, [
    BREAKER,
    BREAKER.replaceAll("_failures", "_n"),
  ]],
  ["a method that only one side has", ".py", "Breaker", BREAKER, [
    "    def fail",
    "    def reset(self):\n        self._failures = 0\n    def fail",
  ]],
  ["an argument that a stand-in gets by name", ".py", "bill", GATEWAY, [
    "charge(cents)",
    "charge(cents=cents)",
  ]],
  ["arguments that a callback does not declare", ".ts", "keep", KEEP, [
    "(it) => wanted(it)",
    "wanted",
  ]],
  ["the clock and random numbers", ".py", "stamp", STAMP, ["n + 1", "1 + n"]],
];

for (const [title, file, name, source, edit] of ALIKE) {
  testWithPython(`the search raises no alarm for ${title}`, async () => {
    const { code, report } = await replayed(file, name, source, edit);
    assert.equal(code, 0, report);
  });
}

/** Drawing values one by one seldom finds these. */
const RARE = {
  "two arguments that are equal": [
    "def f(balance: float, amount: float):\n    return amount > 250.5 and amount <= balance\n",
    ["<=", "<"],
  ],
  "an argument that is in another": [
    "def f(names: list[str], name: str):\n    return len(name) > 5 and name in names[1:]\n",
    ["names[1:]", "names[2:]"],
  ],
  "an integer that a float cannot hold": ["def f(n: int):\n    return n\n", [
    "n\n",
    "int(float(n))\n",
  ]],
};

for (const [title, [source, edit]] of Object.entries(RARE)) {
  testWithPython(`the search finds ${title}`, async () => {
    const { code, report } = await replayed(".py", "f", source, edit, "--sweep", "10000");
    assert.equal(code, 3, report);
  });
}

testWithPython("a long witness is printed whole", async () => {
  const source = "def fits(text: str):\n    return len(text) < 600\n";
  const { lines, report } = await replayed(".py", "fits", source, ["<", "<="]);
  assert.match(lines[0], /^fits\('.{600}'\)$/, report);
});

testWithPython("what a decorator hangs on its wrapper is seen", async () => {
  const source =
    "def limited(size=128):\n    def call():\n        return 0\n    call.size = size\n    return call\n";
  const { code, lines, report } = await replayed(".py", "limited", source, ["128", "129"]);
  assert.deepEqual([code, lines[0], /size=129/.test(lines[2])], [3, "limited()", true], report);
});

Deno.test("a witness names an earlier result that a side returns again", async () => {
  const source = `export class Settings {
  #all = { n: 0 };
  read() { return this.#all; }
  reset() { this.#all.n = 0; }
}`;
  const steps = [
    { call: "Settings", as: "settings" },
    { on: "settings", method: "read", as: "first" },
    { on: "settings", method: "reset" },
    { on: "settings", method: "read" },
  ];
  const given = ["--sweep", "0", "--example", JSON.stringify({ steps })];
  const edit = ["this.#all.n = 0", "this.#all = { n: 0 }"];
  const { lines, report } = await replayed(".js", "Settings.read", source, edit, ...given);
  assert.deepEqual(
    [lines[1], lines[4]],
    ["const first = settings.read();", "A returned first"],
    report,
  );
});
