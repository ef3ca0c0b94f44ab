/**
 * Bencher Metric Format. Version 0 is `{BENCHMARK: {MEASURE: {value, lower_value, upper_value}}}`,
 * and version 1 is `{BENCHMARK: [{parameters, measures: {MEASURE: {NAME: NUMBER}}}]}`.
 */
import {
  dig,
  emptyObject,
  isObject,
  type Json,
  type JsonObject,
} from "../../../core/json/value.ts";
import { describe } from "../../../core/measure/quantity.ts";
import type { Quantity, RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import { asObject } from "../../../core/shape.ts";
import { laneName, parametersOf } from "../timings/lanes.ts";
import { isAbsent, number, objects, onlyDocument } from "../timings/values.ts";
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

function isVersion1(file: Json | undefined): boolean {
  if (!isObject(file) || !Object.values(file).every(Array.isArray)) return false;
  const entries = Object.values(file).flat();
  return entries.length > 0 && entries.every((entry) => {
    const measures = dig(entry, "measures");
    return isObject(measures) && Object.values(measures).every(isObject);
  });
}

/** Each lane's measures. As in Bencher, entries with equal parameters merge, and the last wins. */
function lanesOf(file: JsonObject): Map<string, Map<string, JsonObject>> {
  const lanes = new NameMap<Map<string, JsonObject>>();
  for (const [name, entries] of Object.entries(file)) {
    if (Array.isArray(entries) && entries.length === 0) lanes.set(name, new NameMap());
    for (const [{ parameters, measures }, at] of objects(entries, name)) {
      const lane = laneName(name, parametersOf(parameters, `${at}.parameters`));
      const merged = lanes.get(lane) ?? lanes.set(lane, new NameMap()).get(lane)!;
      for (const [measure, values] of Object.entries(asObject(measures, `${at}.measures`))) {
        merged.set(measure, Object.assign(merged.get(measure) ?? emptyObject(), values));
      }
    }
  }
  return lanes;
}

/** A measure need not have a `value`. Its other names, such as `p99`, then stand for it. */
function addMeasure(run: RunBuilder, lane: string, measure: string, values: JsonObject): void {
  const [metric, quantity] = metricOf(measure);
  const names = Object.keys(values).filter((name) => !/^(lower|upper)_value$/.test(name));
  if (names.length === 0) run.fail(lane, `${measure} has no value`);
  for (const name of names) {
    const value = number(values[name], `${measure}.${name}`);
    const own = { ...quantity, headline: name === "value" || values.value === undefined };
    run.add(lane, name === "value" ? metric : `${metric}.${name}`, own, { value });
  }
}

function readVersion1(file: JsonObject, run: RunBuilder): void {
  for (const [lane, measures] of lanesOf(file)) {
    if (measures.size === 0) run.fail(lane, "it has no measures");
    for (const [measure, values] of measures) {
      orFail(run, lane, () => addMeasure(run, lane, measure, values));
    }
  }
}

export const bencher: Tool = {
  name: "bencher",
  since: 2,
  detect: ({ values: [first], edition }) => isBmf(first) || (edition >= 3 && isVersion1(first)),
  read(file, run) {
    declareMachine(run, {});
    if (isVersion1(file.values[0])) return readVersion1(onlyDocument(file), run);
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
  },
};
