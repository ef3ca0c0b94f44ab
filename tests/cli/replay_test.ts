import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { sealPayloads } from "../../core/chain/seal.ts";
import { bundle as bundleOf } from "../../mod.ts";
import { cli, freshCli, put, spawnCli, testWithPython, withTempDir } from "../support/mod.ts";

/** Runs `work` in a folder of `files`, with a way to run `replay` there. */
function withFiles(files, work) {
  return withTempDir((dir) => {
    for (const [name, text] of Object.entries(files)) put(dir, name, text);
    const replay = (words, ...more) =>
      cli(["replay", ...words.split(" "), ...more], { allow: ["-A"], cwd: dir });
    const receipt = async (words, ...more) => {
      const { stdout, stderr } = await replay(words, ...more, "--format", "json");
      assert.notEqual(stdout, "", stderr);
      const { verdict, functions: [found] } = JSON.parse(stdout);
      return { ...found, verdict, inputs: found.witnesses.map(({ input }) => input) };
    };
    return work({ dir, replay, receipt });
  });
}

function trialsIn(path) {
  return Deno.readTextFileSync(path).trim().split("\n").flatMap((line) =>
    JSON.parse(line).trials ?? []
  );
}

const SUMS = {
  "m.js": `export const all = (items) => items.reduce((sum, item) => sum + item, 0);
export const once = (items) => all([...new Set(items)]);
export const loop = (items) => { let sum = 0; for (const item of items) sum += item; return sum; };
export const noRepeats = (items) => new Set(items).size === items.length;
export const isSum = (answer, items) => answer === loop(items);
export const pair = (seed) => [[seed % 7 + 100, seed % 5 + 100]];
export const versions = () => ({ sums: "1.0" });`,
};
const EXAMPLE = "--example [[4,5,6]]";

Deno.test("the manual's example is DIVERGENT, and its bundle verifies", () =>
  withTempDir(async (dir) => {
    const sides = ["plain", "fast"].map((name) => `examples/replay/${name}.ts:median`);
    const bundle = join(dir, "bundle.json");
    const { code, stdout } = await cli(["replay", ...sides, "--bundle", bundle], { allow: ["-A"] });
    assert.equal(code, 3);
    assert.match(stdout, /^DIVERGENT: median/);
    assert.equal((await cli(["verify", bundle])).code, 0);
  }));

Deno.test("a witness is shrunk, and a precondition keeps it out", () =>
  withFiles(
    { ...SUMS, "plan.json": '{"functions": {"all": {"valid": "m.js:noRepeats"}}}' },
    async ({ receipt }) => {
      assert.deepEqual((await receipt(`m.js:all m.js:once ${EXAMPLE}`)).inputs, ["[[1,1]]"]);
      const kept = await receipt(`m.js:all m.js:once ${EXAMPLE} --plan plan.json --sweep 200`);
      assert.equal(kept.verdict, "CONSISTENT");
      assert.match(JSON.stringify(kept.gaps), /noRepeats says that it is not valid/);
    },
  ));

Deno.test("generate makes the cases, the invariant names a side, and the corpus keeps its witness once", () => {
  const plan = { generate: "m.js:pair", invariant: "m.js:isSum", versions: ["m.js:versions"] };
  return withFiles(
    { ...SUMS, "plan.json": JSON.stringify(plan) },
    async ({ dir, replay, receipt }) => {
      const words = "m.js:once m.js:all --plan plan.json --corpus c.jsonl",
        path = join(dir, "c.jsonl");
      assert.match((await replay(`${words} --sweep 60`)).stderr, /\+1 this run, 1 in all/);
      const stored = Deno.readTextFileSync(path),
        entry = JSON.parse(stored),
        [[a, b]] = JSON.parse(entry.input);
      assert.ok(a === b && a >= 100);
      assert.deepEqual([entry.expected.value, entry.versions], [a + b, { sums: "1.0" }]);
      assert.match((await replay(`${words} --sweep 60`)).stderr, /\+0 this run, 1 in all/);
      assert.deepEqual((await receipt(`${words} --sweep 0`)).witnesses[0].supported, [1]);
      assert.equal(Deno.readTextFileSync(path), stored);
      put(dir, "c.jsonl", stored.replace("seed 1", "seed 2"));
      assert.equal((await replay(words)).code, 5);
    },
  );
});

Deno.test("the same seed and sweep give the same cases, however long the calls take", () =>
  withFiles({
    "m.js": `export const f = (text) => text.startsWith("zebra") ? 1 : 0;
export async function g(text) { await new Promise((go) => setTimeout(go, Math.random() ** 30 * 60)); return f(text); }`,
  }, async ({ dir, replay }) => {
    const inputs = async (name) => {
      await replay(`m.js:f m.js:g --example ["a"] --sweep 150 --seed 9 --record ${name}`);
      return trialsIn(join(dir, name, "a.jsonl")).map(({ input }) => input);
    };
    const first = await inputs("one");
    assert.equal(first.length, 151);
    assert.deepEqual(await inputs("two"), first);
  }));

Deno.test("sides that were recorded apart are compared by crosscheck", () =>
  withFiles({
    "a.js": "export const f = (n) => n % 3;",
    "b.js": "export const f = (n) => (n % 3 + 3) % 3;",
    "cases.jsonl": '\ufeff[4]\r\n\r\n{"args": [-1]}\r\n',
  }, async ({ dir, replay }) => {
    for (const side of "ab") {
      assert.equal((await replay(`${side}.js:f --cases cases.jsonl --record ${side}`)).code, 0);
    }
    assert.equal((await cli(["crosscheck", "a/a.jsonl", "b/a.jsonl"], { cwd: dir })).code, 3);
  }));

Deno.test("randomness and the clock are fixed, and leaked state is INCOMPARABLE, never DIVERGENT", () =>
  withFiles({
    "m.js": `let calls = 0;
export const coin = (n) => Math.random() < 0.5, clock = (n) => Date.now() + n, count = (n) => calls++;
export const second = (n) => (Math.random(), Math.random() < 0.5), age = (n) => Deno.pid;`,
  }, async ({ receipt }) => {
    const pairs = {
      "coin m.js:coin": "CONSISTENT",
      "clock m.js:clock": "CONSISTENT",
      "coin m.js:second": "INCOMPARABLE",
      "count m.js:count": "INCOMPARABLE",
      "age m.js:age": "INCOMPARABLE",
    };
    for (const [pair, verdict] of Object.entries(pairs)) {
      assert.equal((await receipt(`m.js:${pair} --example [1]`)).verdict, verdict, pair);
    }
  }));

testWithPython(
  "with no types, it guesses them, and follows new lines to a hidden branch",
  () =>
    withFiles({
      "a.py": "def f(words):\n    return ' '.join(word.upper() for word in words)\n",
      "b.py": `def f(words):
    if len(words) > 2:
        if words[0] == "go":
            if words[2] == "stop":
                return ""
    return ' '.join(word.upper() for word in words)\n`,
    }, async ({ receipt }) => {
      assert.deepEqual((await receipt("a.py:f b.py:f --budget 120")).inputs, [
        '[["go","","stop"]]',
      ]);
    }),
);

testWithPython("a side that hangs diverges, and one that is only slower does not", () =>
  withFiles({
    "m.py": `def slow(n: int):
    return n if n < 2 else slow(n - 1) + slow(n - 2)
def fast(n: int):
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return n if n < 2 else a
def stuck(n: int):
    while n == 7:
        pass
    return fast(n)
def small(n):
    return n < 200\n`,
    "plan.json": '{"valid": "m.py:small"}',
  }, async ({ receipt }) => {
    assert.deepEqual((await receipt("m.py:fast m.py:stuck")).inputs, ["[7]"]);
    assert.equal((await receipt("m.py:fast m.py:slow --plan plan.json")).verdict, "CONSISTENT");
  }));

/** Timers do not really wait, and this does. */
const PAUSE =
  "const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);";

Deno.test("a budget that cuts the given cases short is not a pass", () =>
  withFiles({
    "m.js": `${PAUSE} export const f = (n) => (pause(50), n);`,
    "cases.jsonl": Array.from({ length: 400 }, (_, n) => `[${n}]\n`).join(""),
  }, async ({ replay }) => {
    const { code, stdout } = await replay("m.js:f m.js:f --cases cases.jsonl --budget 2");
    assert.equal(code, 4);
    assert.match(stdout, /the budget ran out before \d+ given cases/);
  }));

Deno.test("an entry of the corpus can hold for a range of versions", () =>
  withFiles({
    ...SUMS,
    "plan.json":
      '{"invariant": "m.js:isSum", "versions": ["m.js:versions"], "ranges": {"sums": ">=1,<2"}}',
  }, async ({ dir, replay, receipt }) => {
    await replay(`m.js:all m.js:once ${EXAMPLE} --plan plan.json --corpus corpus.jsonl`);
    put(dir, "plan.json", '{"versions": ["m.js:versions"]}');
    for (const [version, status] of [["1.7", "diverged"], ["2.0", "unanswered"]]) {
      put(
        dir,
        "m.js",
        SUMS["m.js"].replace('"1.0"', `"${version}"`).replace("sum + item, 0", "sum + item, 1"),
      );
      const found = await receipt(
        "m.js:all m.js:all --plan plan.json --corpus corpus.jsonl --sweep 0",
      );
      assert.equal(found.status, status, version);
    }
  }));

testWithPython("an object that a version 1 corpus gives by its fields is still checked", () => {
  const source = (step) =>
    `class Sum:\n    def __init__(self, start):\n        self.total, self._log = start, []\ndef f(it):\n    return it.total + ${step}\n`;
  const { receipts } = sealPayloads([{
    schema: "crosscheck.replay-corpus.v1",
    function: "f",
    input: '[{"$":"object","class":"Sum","v":{"total":1}}]',
    from: "a given case",
    protects: "the total",
  }]);
  return withFiles({
    "a.py": source(1),
    "b.py": source(2),
    "corpus.jsonl": JSON.stringify(receipts[0]),
  }, async ({ receipt }) => {
    assert.equal(
      (await receipt("a.py:f b.py:f --corpus corpus.jsonl --sweep 0")).verdict,
      "DIVERGENT",
    );
  });
});

Deno.test("each mistake gets one line that names it", () =>
  withFiles({
    ...SUMS,
    "bad.jsonl": "[1]\n[2,\n",
    "typo.json": '{"tolerence": 1}',
    "other.json": '{"functions": {"g": {}}}',
    "hook.json": '{"valid": "m.js:nope"}',
  }, async ({ replay }) => {
    const mistakes = {
      "--example 3": /the case must be an array of arguments/,
      "--cases bad.jsonl": /bad.jsonl: malformed JSON at line 3/,
      "--plan typo.json": /typo.json: .*unknown member "tolerence"/,
      "--plan other.json": /plan for g, but none for all/,
      "--plan hook.json": /cannot load the plan's m.js:nope/,
      "--sweep 1.5": /--sweep must be a whole number/,
      "--bundle m.js": /would overwrite an input/,
      "--out nowhere/report.md": /cannot write nowhere\/report.md/,
    };
    for (const [words, message] of Object.entries(mistakes)) {
      const { code, stderr } = await replay(`m.js:all m.js:loop ${words}`);
      assert.equal(code, 2, words);
      assert.match(stderr, message);
      assert.equal(stderr.trim().split("\n").length, 1);
    }
    const missing = await replay("m.js:all m.js:nope");
    assert.equal(missing.code, 4);
    assert.match(missing.stdout, /no function nope/);
    assert.match((await cli(["replay", "a.js:f", "b.js:f"])).stderr, /Run Deno with -A/);
  }));

Deno.test("Ctrl-C ends the run, writes nothing and leaves nothing", () =>
  withFiles({ "m.js": "export const f = () => { for (;;); };" }, async ({ dir }) => {
    const scratch = join(dir, "tmp");
    Deno.mkdirSync(scratch);
    const words = "replay m.js:f m.js:f --example [] --timeout 600 --out report.md".split(" ");
    const child = spawnCli(words, { allow: ["-A"], cwd: dir, env: { TMPDIR: scratch } });
    while ([...Deno.readDirSync(scratch)].length < 2) await new Promise((go) => setTimeout(go, 50));
    child.kill("SIGINT");
    await child.stdin.close();
    const { code, stderr } = await child.output();
    assert.equal(code, 2);
    assert.match(new TextDecoder().decode(stderr), /interrupted/);
    assert.deepEqual([...Deno.readDirSync(scratch)], []);
    assert.ok(!existsSync(join(dir, "report.md")));
  }));

Deno.test("--bundle has the hash that the library gives for the same recordings", () =>
  withFiles(SUMS, async ({ dir, replay }) => {
    const words = "m.js:all m.js:once m.js:loop --sweep 600 --tol 0.5 --record r --bundle b.json";
    await replay(words, "--example", '[["é ##[x]"]]');
    const sides = ["a", "b", "c"].map((side) => Deno.readFileSync(join(dir, `r/${side}.jsonl`)));
    const text = Deno.readTextFileSync(join(dir, "b.json"));
    assert.deepEqual(JSON.parse(text), JSON.parse(bundleOf(sides, { tolerance: "0.5" }).text));
    assert.doesNotMatch(text, /##\[/);
  }));

Deno.test("an invariant that throws or hangs is shown, and nothing passes", () =>
  withFiles({
    "m.js": `export const f = (n) => n, g = (n) => n === 2 ? null : n;
export const fits = (answer) => answer.toFixed() !== "";
export const spins = () => { for (;;); };`,
    "fits.json": '{"invariant": "m.js:fits"}',
    "spins.json": '{"invariant": "m.js:spins"}',
  }, async ({ replay }) => {
    const cases = "--sweep 0 --example [1]";
    const threw = await replay(`m.js:f m.js:g ${cases} --example [2] --plan fits.json`);
    assert.equal(threw.code, 4);
    assert.match(threw.stdout, /failed on 1 answer. For \[2\], m.js:fits threw TypeError: Cannot/);
    const hung = await replay(`m.js:f m.js:g ${cases} --plan spins.json --timeout 0.12`);
    assert.equal(hung.code, 4);
    assert.match(hung.stdout, /m.js:spins took more than 1.2 s/);
  }));

const WHEREABOUTS = {
  py: `import os, sys, traceback
def f(n):
    traceback.print_stack(limit=1, file=sys.stdout)
    return os.environ["TMPDIR"]
def lint(n): print("other.py:%d" % sys._getframe().f_lineno)`,
  js: `export const f = (n) => (console.log(new Error("x")), process.env.TMPDIR);`,
};

testWithPython(
  "where the code lies is no behaviour, but a position in another file is",
  () =>
    withFiles({
      "a.py": WHEREABOUTS.py,
      "b.py": `\n\n${WHEREABOUTS.py}`,
      "a.js": WHEREABOUTS.js,
      "b.js": `\n\n${WHEREABOUTS.js}`,
    }, async ({ receipt }) => {
      const verdicts = [];
      for (const side of ["py:f", "js:f", "py:lint"]) {
        verdicts.push((await receipt(`a.${side} b.${side} --example [1] --sweep 0`)).verdict);
      }
      assert.deepEqual(verdicts, ["CONSISTENT", "CONSISTENT", "DIVERGENT"]);
    }),
);

Deno.test({
  name: "a call that is still allocating or printing when time runs out is named for that",
  ignore: Deno.build.os !== "linux",
  fn: () =>
    withFiles({
      "m.js": `${PAUSE}
export async function grow() { for (const held = [];; await pause(20)) held.push(Buffer.alloc(3e6, 1)); }
export async function talk() { for (;; await pause(20)) console.log("x".repeat(2000)); }`,
    }, async ({ replay }) => {
      const { stdout } = await replay("m.js:grow m.js:talk --example [] --sweep 0 --timeout 0.1");
      assert.match(stdout, /A crashed: its memory was still growing/);
      assert.match(stdout, /B crashed: its output was still growing/);
    }),
});

Deno.test("with no compiler cached and none to be had, one line says so", () =>
  withTempDir(async (cwd) => {
    const server = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {} },
      () => new Response("", { status: 404 }),
    );
    put(cwd, "a.ts", "export const f = (n: number) => n;");
    const env = {
      DENO_DIR: `${cwd}/cache`,
      NPM_CONFIG_REGISTRY: `http://127.0.0.1:${server.addr.port}/`,
      RUST_BACKTRACE: "1",
    };
    const { code, stdout, stderr } = await freshCli(["replay", "a.ts:f", "a.ts:f"], {
      allow: ["-A"],
      cwd,
      env,
    });
    await server.shutdown();
    assert.equal(code, 4, stderr);
    assert.match(stdout, /^INCOMPARABLE: .*compiler is not cached and cannot be downloaded/);
  }));
