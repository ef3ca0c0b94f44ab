import assert from "node:assert/strict";
import { readRun, toolFile } from "../../../adapters/tools/file.ts";
import { json } from "../../../adapters/tools/tables/json.ts";
import { toDouble } from "../../../core/json/value.ts";
import { Remarks } from "../../../core/measure/remarks.ts";
import { sharedPath, testWithShared } from "../../support/mod.ts";
import { compare } from "../../support/scores.ts";

const read = (value, root?) =>
  readRun(json, toolFile(JSON.stringify(value)), new Remarks(), undefined, { root });

Deno.test("JSON of numbers is read only when asked for", () => {
  const [a, b] = ['{"eval_loss": 1}', '{"eval_loss": 2}'];
  assert.equal(compare(a, b).verdict, "INVALID");
  assert.equal(compare(a, b, { as: "json" }).verdict, "DIVERGENT");
});

Deno.test("a root picks the numbers, which are named as in a CSV", () => {
  const file = { "v1.0": { results: { digits: { Accuracy: 0.5, time_ms: [1, 3] } } }, other: 1 };
  const { acc, time_ms } = read(file, "v1.0.results").lanes.get("digits");
  assert.deepEqual([acc.value, acc.better, time_ms.value, time_ms.spread.n], [
    0.5,
    "higher",
    0.002,
    2,
  ]);
  assert.throws(() => read(file, "result"), {
    message: /root "result" is not in/,
    hint: /v1.0 and other/,
  });
});

Deno.test("a mean takes its spread, and its meaning from the key around it", () => {
  const { mean, std } = read({ latency_ms: { mean: 500, std: 250, runs: 4 } }).lanes.get(
    "latency_ms",
  );
  assert.deepEqual([mean.value, mean.better, mean.spread, std.headline], [0.5, "lower", {
    n: 4,
    stddev: 0.25,
  }, false]);
});

Deno.test("a failure in JSON of numbers never passes", () => {
  for (
    const rest of [
      '"loss": NaN',
      '"status": "failed"',
      '"error": "OOM"',
      '"x": {"exit_code": 1}',
    ]
  ) {
    const text = `{"acc": 1, ${rest}}`;
    assert.equal(compare(text, text, { as: "json" }).verdict, "INCOMPARABLE", rest);
  }
});

Deno.test("a list of records is a table, and settings are no metrics", () => {
  assert.deepEqual([...read([{ name: "p", time: 1 }, { name: "q", time: 2 }]).lanes.keys()], [
    "p",
    "q",
  ]);
  const { lanes } = read({ acc: 1, seed: 4, config: { lr: 0.1 } });
  assert.deepEqual([[...lanes.keys()], Object.keys(lanes.get("all"))], [["all"], ["acc"]]);
});

testWithShared("a training run's results have their kinds and directions", () => {
  const text = Deno.readTextFileSync(sharedPath("tools/hf-trainer/seed_42.all_results.json"));
  const metrics = Object.values(read(JSON.parse(text)).lanes.get("all"));
  assert.deepEqual(metrics.map(({ value, kind, better }) => [toDouble(value), kind, better]), [
    [1.0513132810592651, "score", "lower"],
    [67.6069, "timing", "lower"],
    [14.791, "timing", "higher"],
    [1.849, "timing", "higher"],
  ]);
});

const jsonLines = (...values) => values.map((value) => JSON.stringify(value)).join("\n");
const verdictOf = (a, b) => compare(jsonLines(a), jsonLines(b), { as: "json" }).verdict;

Deno.test("JSON Lines are items, rows or runs, by what tells them apart", () => {
  const lanes = (...values) => readRun(json, toolFile(jsonLines(...values)), new Remarks()).lanes;
  assert.equal(lanes({ id: 1, score: 7 }, { id: 2, score: 9 }).get("all").score.items, 2);
  assert.equal(lanes({ correct: true }, { correct: false }).get("all").correct.items, 2);
  assert.deepEqual([...lanes({ op: "p", time: 1 }, { op: "q", time: 9 }).keys()], ["p", "q"]);
  assert.equal(lanes({ size: 1, time: 1 }, { size: 2, time: 9 }).size, 2);
  const runs = lanes({ seed: 1, tag: "p", acc: 0.5 }, { seed: 2, tag: "q", acc: 0.6 });
  assert.equal(runs.get("all").acc.spread.n, 2);
});

Deno.test("items and repetitions are found within a document", () => {
  const { lanes } = read({
    cases: [{ id: 1, passed: true }, { id: 2, passed: false }],
    runs: [{ time: 1 }, { time: 3 }],
    layers: [{ time: 1 }, { time: 3 }],
    correct: [true, false, true, true],
  });
  assert.deepEqual([...lanes.keys()], ["cases", "runs", "layers/0", "layers/1", "all"]);
  assert.equal(lanes.get("cases").passed.value, 0.5);
  assert.equal(lanes.get("runs").time.spread.n, 2);
  assert.equal(lanes.get("all").correct.items, 4);
});

Deno.test("a change never hides behind numbers that were not measured", () => {
  for (
    const [side, verdict] of [
      [(n) => ({ version: 2, threads: 4, note: `${n}` }), "INVALID"],
      [(n) => ({ cpus: 2, out: [[n]] }), "INVALID"],
      [(n) => ({ acc: 1, results: { sort: [[n], []] } }), "INCOMPARABLE"],
      [(n) => ({ version: 2, parse: `${n} ms` }), "DIVERGENT"],
      [(n) => [{ name: "a", memory: 1, times: [n, n] }], "DIVERGENT"],
      [(n) => ({ acc: 1, converged: n === 1 }), "INCOMPARABLE"],
      [
        (n) => ({ steps: [{ op: `p${n}`, time: 1 }, { op: `p${3 - n}`, time: 1 }] }),
        "INCOMPARABLE",
      ],
      [(n) => ({ time: 1, params: { size: n } }), "INCOMPARABLE"],
      [(n) => ({ acc: 1, [n === 1 ? "Latency" : "latency"]: { mean: n } }), "DIVERGENT"],
      [(n) => ({ acc: 1, schema_version: n, config: { out: `${n}` } }), "CONSISTENT"],
    ]
  ) assert.equal(verdictOf(side(1), side(2)), verdict, JSON.stringify(side(1)));
});

Deno.test("a null blocks only where another side has a number", () => {
  for (
    const side of [
      (value) => ({ acc: 1, loss: value }),
      (value) => ({ acc: 1, widgets: value }),
      (value) => ({ acc: 1, device: { memory_mb: value } }),
      (value) => [{ name: "a", time: 1, memory: value }],
      (value) => [1, 2].map((id) => ({ id, correct: true, loss: value })),
    ]
  ) {
    const verdicts = [verdictOf(side(null), side(null)), verdictOf(side(3), side(null))];
    assert.deepEqual(verdicts, ["CONSISTENT", "INCOMPARABLE"], JSON.stringify(side(3)));
  }
  assert.equal(verdictOf({ loss: null }, { loss: null }), "INCOMPARABLE");
});
