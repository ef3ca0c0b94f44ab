/** Synthetic CSV files, and the reports that comparing them gives. */
import assert from "node:assert/strict";
import { crosscheck } from "../../mod.ts";

/** From rows of `[lane, metric, value or samples, unit]`. */
export function csv(...rows) {
  const lines = rows.flatMap(([lane, metric, values, unit = ""]) =>
    [values].flat().map((value) => `${lane},${metric},${value},${unit}\n`)
  );
  return `lane,metric,value,unit\n${lines.join("")}`;
}

/** From `{ lane: value or samples }`, in seconds. */
export function times(lanes) {
  return csv(...Object.entries(lanes).map(([lane, values]) => [lane, "time", values, "s"]));
}

/** `n` samples, an even number, half of them `spread` either side of `mean`. */
export function around(mean, spread, n = 10) {
  return Array.from({ length: n }, (_, index) => mean + (index % 2 ? spread : -spread));
}

export function receiptOf(sides, options) {
  const result = crosscheck(sides, options);
  assert.notEqual(result.verdict, "INVALID", result.reason);
  return JSON.parse(result.text);
}

/** The verdict of each row of the first pair, by `lane/metric`. */
export function verdicts({ pairs }) {
  return Object.fromEntries(pairs[0].rows.map((row) => [`${row.lane}/${row.metric}`, row.verdict]));
}

export function near(actual, expected, within = 1e-9) {
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not ${expected}`);
}
