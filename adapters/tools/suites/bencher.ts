/** Bencher Metric Format: `{BENCHMARK: {MEASURE: {value, lower_value, upper_value}}}`. */
import { isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import { describe } from "../../../core/measure/quantity.ts";
import type { Quantity } from "../../../core/measure/run_builder.ts";
import { isAbsent, number, onlyDocument } from "../timings/values.ts";
import { cost, counterName, declareMachine, rate } from "../timings/vocabulary.ts";
import type { Tool } from "../tool.ts";
import { orFail } from "./shared.ts";

/** The measures whose units Bencher fixes, by their slugs. */
const BUILT_IN = new Map<string, [string, Quantity]>([
  ["latency", ["time", cost("ns", true)]],
  ["throughput", ["throughput", rate("ops/s", true)]],
  ["build-time", ["build_time", cost("s", true)]],
  ["file-size", ["file_size", cost("B", true)]],
]);

function metricOf(measure: string): [string, Quantity] {
  const { kind = "score", better } = describe(measure, "");
  return BUILT_IN.get(measure.toLowerCase().replaceAll(" ", "-")) ??
    [counterName(measure), { kind, better }];
}

function isMetric(metric: Json | undefined): boolean {
  return isObject(metric) &&
    Object.keys(metric).every((key) => /^(lower_|upper_)?value$/.test(key));
}

/** The format has no marker, so all of the file must have its shape. */
function isBmf(file: Json | undefined): boolean {
  if (!isObject(file) || !Object.values(file).every(isObject)) return false;
  const metrics = Object.values(file).flatMap((measures) => Object.values(measures as JsonObject));
  return metrics.every(isMetric) && metrics.some((one) => (one as JsonObject).value !== undefined);
}

export const bencher: Tool = {
  name: "bencher",
  since: 2,
  detect: ({ values: [first] }) => isBmf(first),
  read(file, run) {
    for (const [lane, measures] of Object.entries(onlyDocument(file))) {
      const metrics = Object.entries(measures as Record<string, JsonObject>);
      if (metrics.length === 0) run.fail(lane, "it has no measures");
      for (const [measure, { value, lower_value, upper_value }] of metrics) {
        orFail(run, lane, () => {
          run.add(lane, ...metricOf(measure), { value: number(value, `${measure}.value`) });
        });
        if (isAbsent(lower_value ?? upper_value)) continue;
        run.remarks.notes.add("The bounds have no fixed meaning, so each value is a single one.");
      }
    }
    declareMachine(run, {});
  },
};
