import assert from "node:assert/strict";
import { crosscheck, explain } from "../../../mod.ts";
import { refused } from "../../support/chains.ts";
import { cli, put, withTempDir } from "../../support/mod.ts";
import { csv, near, receiptOf, times, verdicts } from "../../support/tables.ts";

const PAIR = [
  times({ "io/read": 100, "io/write": 100, cpu: 100 }),
  times({ "io/read": 110, "io/write": 110, cpu: 110 }),
];
const under = (policy, sides = PAIR) => receiptOf(sides, { policy });
const tolerances = (policy) => under(policy).pairs[0].rows.map((row) => row.tolerance);

Deno.test("the defaults are 1% for scores and 5% for timings, and are shown", () => {
  const sides = [100, 103].map((value) =>
    csv(["x", "time", value, "ms"], ["x", "acc", value / 200])
  );
  assert.deepEqual(verdicts(receiptOf(sides)), {
    "x/acc": "DIVERGENT",
    "x/time": "CONSISTENT",
  });
  assert.match(explain(crosscheck(sides)).notes.join(), /1% for scores and 5% for timings/);
  const swapped = under({ defaults: { score: "5%", timing: 0.01 } }, sides);
  assert.deepEqual(verdicts(swapped), { "x/acc": "CONSISTENT", "x/time": "DIVERGENT" });
});

Deno.test("a tolerance replaces both defaults, but not a rule", () => {
  const policy = { defaults: { timing: 0.5 }, tolerances: [{ lane: "cpu", relative: 0.2 }] };
  const receipt = receiptOf(PAIR, { policy, tolerance: "2%" });
  assert.deepEqual(receipt.policy.defaults, { score: 0.02, timing: 0.02 });
  assert.deepEqual(receipt.pairs[0].rows.map((row) => row.tolerance), [0.2, 0.02, 0.02]);
});

Deno.test("a later tolerance rule overrides an earlier one", () => {
  const wide = { lane: "io/*", relative: "20%" }, tight = { lane: "*write", relative: 0.001 };
  assert.deepEqual(tolerances({ tolerances: [wide, tight] }), [0.05, 0.2, 0.001]);
  assert.deepEqual(tolerances({ tolerances: [tight, wide] }), [0.05, 0.2, 0.2]);
});

Deno.test("a pattern covers the whole name, and only * is special in it", () => {
  const matched = (lane) =>
    tolerances({ tolerances: [{ lane, relative: 0.2 }] }).filter((each) => each === 0.2).length;
  const expected = {
    "*": 3,
    "io": 0,
    "io*": 2,
    "*/*e*": 2,
    "c.u": 0,
    "cp?": 0,
    "CPU": 0,
    "cpu*u": 0,
    "c**u": 1,
  };
  for (const [lane, rows] of Object.entries(expected)) assert.equal(matched(lane), rows, lane);
});

Deno.test("an absolute tolerance is in the base unit, and the larger tolerance applies", () => {
  const verdict = (a, b, rule) =>
    under({ tolerances: [rule] }, [a, b].map((ms) => csv(["x", "time", ms, "ms"]))).verdict;
  assert.equal(verdict(1, 3, { absolute: 0.0021 }), "CONSISTENT");
  assert.equal(verdict(1, 3, { absolute: 0.0019 }), "DIVERGENT");
  assert.equal(verdict(0, 2, { absolute: 0.0021 }), "CONSISTENT");
  assert.equal(verdict(0, 0, { absolute: 1e308 }), "CONSISTENT");
  assert.equal(verdict(1000, 1030, { absolute: 0.002 }), "CONSISTENT");
  assert.equal(verdict(1000, 1030, { absolute: 0.002, relative: 0 }), "DIVERGENT");
  near(tolerances({ tolerances: [{ absolute: 22 }, { relative: 0 }] })[0], 0.2);
});

Deno.test("what a policy ignores is named, and ignoring everything is no pass", () => {
  const result = crosscheck(PAIR, {
    policy: { ignore: [{ lane: "io/*" }], defaults: { timing: 0.1 } },
  });
  assert.deepEqual(verdicts(JSON.parse(result.text)), { "cpu/time": "CONSISTENT" });
  assert.deepEqual(explain(result).notCompared.map(({ subject }) => subject), [
    "io/read / time",
    "io/write / time",
  ]);
  for (const gate of ["any", "worse"]) {
    const { verdict, passed } = under({ ignore: [{}], gate });
    assert.deepEqual([verdict, passed], ["INCOMPARABLE", false]);
  }
});

Deno.test("a one-sided lane is listed, and fails only if it is required", () => {
  const sides = [times({ x: 2, y: 800 }), times({ x: 2 })], plain = receiptOf(sides);
  assert.deepEqual([plain.verdict, plain.pairs[0].one_sided], ["CONSISTENT", [{
    lane: "y",
    side: "A",
  }]]);
  for (const rule of [{}, { lane: "y" }]) {
    const { verdict, pairs } = under({ require: [rule] }, sides);
    assert.deepEqual([verdict, pairs[0].rows[1].reason], [
      "INCOMPARABLE",
      "required, but only in A",
    ]);
  }
  assert.equal(under({ require: [{ lane: "x" }] }, sides).verdict, "CONSISTENT");
  assert.equal(under({ require: [{ metric: "memory" }] }, sides).verdict, "INCOMPARABLE");
});

Deno.test("include and require bring in a metric that is not a headline one", () => {
  const run = (user) =>
    JSON.stringify({
      results: [{
        command: "x",
        mean: 1,
        stddev: 0,
        median: 1,
        user,
        system: 0,
        min: 1,
        max: 1,
        times: [1, 1],
        exit_codes: [0, 0],
      }],
    });
  const sides = [run(0.5), run(0.9)];
  assert.equal(receiptOf(sides).verdict, "CONSISTENT");
  assert.match(
    explain(crosscheck(sides)).notes.join("\n"),
    /unless a policy includes them: .*user/,
  );
  for (const list of ["include", "require"]) {
    assert.equal(under({ [list]: [{ metric: "user*" }] }, sides).verdict, "DIVERGENT");
  }
});

Deno.test("aliases match up lanes and metrics, and may not merge two of one side", () => {
  const sides = [csv(["old", "wall", 1, "s"]), csv(["new", "time", 1, "s"])];
  assert.equal(receiptOf(sides).verdict, "INCOMPARABLE");
  const aliases = { lanes: { old: "new" }, metrics: { wall: "time" } };
  assert.deepEqual(verdicts(under({ aliases }, sides)), { "new/time": "CONSISTENT" });
  refused(
    crosscheck(PAIR, { policy: { aliases: { lanes: { "io/read": "cpu" } } } }),
    /two lanes of one side the name "cpu"/,
  );
});

Deno.test("every entry that matches nothing is in the receipt, and is a warning", () => {
  const policy = {
    tolerances: [{ lane: "gpu", relative: 0.1 }, { lane: "cpu", relative: 0.1 }],
    include: [{ metric: "p99" }],
    ignore: [{ lane: "net*" }, { lane: "io/read" }],
    waive: ["kernel"],
    aliases: { lanes: { disk: "io" }, metrics: { wall: "t" } },
  };
  const { unmatched } = under(policy), { warnings } = explain(crosscheck(PAIR, { policy }));
  assert.deepEqual(unmatched, [
    'tolerances {"lane":"gpu","metric":"*"}',
    'include {"lane":"*","metric":"p99"}',
    'ignore {"lane":"net*","metric":"*"}',
    "waive kernel",
    "aliases.lanes disk",
    "aliases.metrics wall",
  ]);
  for (const entry of unmatched) assert.ok(warnings.some((text) => text.includes(entry)), entry);
});

Deno.test("a bad policy is INVALID, and the reason names the place", () => {
  const cases = {
    '{"tolerance": 1}': 'policy has the unknown key "tolerance"',
    '{"defaults": {"time": 1}}': 'policy.defaults has the unknown key "time"',
    '{"ignore": [{}, {"lanes": "x"}]}': 'policy.ignore[1] has the unknown key "lanes"',
    '{"aliases": {"x": "y"}}': 'policy.aliases has the unknown key "x"',
    '{"tolerances": [{"lane": "x"}]}': "policy.tolerances[0] needs relative or absolute",
    '{"tolerances": [{"relative": -1}]}': "policy.tolerances[0].relative",
    '{"tolerances": [{"absolute": "1%"}]}': "policy.tolerances[0].absolute",
    '{"defaults": {"score": "nan"}}': "policy.defaults.score",
    '{"defaults": {"score": null}}': "policy.defaults.score",
    '{"ignore": ["x"]}': "policy.ignore[0]",
    '{"waive": "cpu"}': "policy.waive",
    '{"gate": "better"}': "policy.gate",
    '{"schema": "crosscheck.policy.v2"}': "policy.schema",
    '{"gate": "any", "gate": "worse"}': "policy",
    "[]": "policy must be an object",
    "": "policy",
  };
  for (const [policy, reason] of Object.entries(cases)) {
    refused(crosscheck(PAIR, { policy }), reason);
  }
  refused(crosscheck(PAIR, { policy: { ignore: Array(1001).fill({}) } }), "more than 1000");
});

Deno.test("one policy gives one receipt however it is spelled, and so does the receipt's own", () => {
  const first = under('{"defaults": {"score": 0}, "waive": ["b", "a"]}');
  const others = [
    { $schema: "x", defaults: { score: "0%", timing: "5%" }, waive: ["a", "b", "a"] },
    first.policy,
  ];
  for (const policy of others) assert.equal(under(policy).hash, first.hash);
  assert.notEqual(under({ defaults: { score: 0 }, waive: ["a"] }).hash, first.hash);
});

Deno.test("--policy and --waive give the library's receipt, and a missing policy exits 2", () =>
  withTempDir(async (dir) => {
    const policy = '{"defaults": {"timing": "10%"}}',
      paths = PAIR.map((text, n) => put(dir, `${n}.csv`, text));
    const run = (path) =>
      cli([
        "crosscheck",
        ...paths,
        "--policy",
        path,
        "--waive",
        "b",
        "--waive",
        "a",
        "--format",
        "json",
      ]);
    const ran = await run(put(dir, "policy.json", policy));
    assert.deepEqual([ran.code, ran.stdout], [
      0,
      crosscheck(PAIR, { policy, waive: ["a", "b"] }).text,
    ]);
    assert.match(ran.stderr, /matches nothing: waive a/);
    assert.equal((await run(`${dir}/absent.json`)).code, 2);
  }));
