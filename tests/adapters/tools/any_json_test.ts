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
      '"loss": null',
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
