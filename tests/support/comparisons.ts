/** Synthetic comparisons with few names, so that sides, failures and policies meet often. */
import * as fc from "fast-check";
import { context, measured } from "./chains.ts";

const pick = fc.constantFrom, few = (item, maxLength = 2) => fc.array(item, { maxLength });
const lane = pick("a", "b", "c", "*"), metric = pick("time", "acc", "size", "*");
const selector = { lane: pick("a", "b", "*", "c*", "z"), metric: pick("time", "acc", "*", "s*") };
const NO_VALUE = ["N/A", "x; no value in B: y", "x; failed in B: y"];

const series = fc.record({
  lane,
  metric,
  values: fc.oneof(
    {
      weight: 6,
      arbitrary: fc.array(pick(100, 100.5, 101, 0, 150), { minLength: 1, maxLength: 4 }),
    },
    pick(...NO_VALUE).map((text) => [text]),
  ),
  unit: pick("", "", "", "", "s"),
});

const table = fc.record({
  all: fc.uniqueArray(series, { minLength: 1, maxLength: 9, selector: (s) => s.lane + s.metric }),
  column: pick("cpu", "cpu", "model", "notes"),
  cell: pick("x", "x", "y", ""),
}).map(({ all, column, cell }) =>
  `lane,metric,value,unit,${column}\n` +
  all.flatMap(({ lane, metric, values, unit }) =>
    values.map((value) => `${lane},${metric},${value},${unit},${cell}\n`)
  ).join("")
);

const hyperfine = fc.record({
  os: pick("linux", "macos"),
  results: fc.uniqueArray(
    fc.record({
      command: lane,
      times: pick([1, 1.01], [2, 2.1, 2]),
      exit_codes: pick([0], [0], [1]),
    }),
    { minLength: 1, selector: ({ command }) => command },
  ),
}).map(({ os, results }) => JSON.stringify({ results, metadata: { platform: { os } } }));

const lmEval = fc.tuple(lane, pick(0.5, 0.7, null), pick(0, 5), pick("m", "n")).map((
  [task, acc, shots, model],
) =>
  JSON.stringify({
    results: { [task]: { "acc,none": acc, "acc_stderr,none": 0.01, samples: 50 } },
    "n-shot": { [task]: shots },
    config: { model_args: `pretrained=${model}` },
  })
);

const chain = fc.tuple(lane, pick(100, 100.5), pick("model-1", "model-2")).map((
  [name, acc, model_revision],
) => measured({ [name]: { acc } }, context("a", { model_revision })));

const policy = fc.record({
  defaults: pick({ score: "2%" }, { timing: 0.5 }),
  tolerances: few(fc.record({ ...selector, relative: pick(0, 0.4), absolute: pick(0, 2) })),
  include: few(fc.record(selector)),
  ignore: few(fc.record({ ...selector, lane: pick("a", "z") }), 1),
  require: few(fc.record(selector)),
  require_fields: few(pick("cpu", "mod*", "gpu"), 1),
  waive: few(pick("cpu", "model", "context", "os", "*")),
  directions: few(fc.record({ ...selector, better: pick("higher", "lower") })),
  aliases: pick({ lanes: { a: "b" } }, { lanes: { a: "b", b: "a" } }, {
    metrics: { size: "bulk" },
  }),
  gate: pick("any", "worse"),
}, { requiredKeys: [] });

/** The arguments of `crosscheck`. Some are refused, as when an alias gives two lanes one name. */
export function comparisons(numRuns, seed) {
  const side = fc.oneof(
    { weight: 4, arbitrary: table },
    { weight: 2, arbitrary: hyperfine },
    lmEval,
    chain,
  );
  const sides = fc.array(side, { minLength: 2, maxLength: 4 });
  return fc.sample(fc.tuple(sides, policy.map((each) => ({ policy: JSON.stringify(each) }))), {
    numRuns,
    seed,
  });
}
