/** The JSON of github-action-benchmark's `customSmallerIsBetter` and `customBiggerIsBetter`. */
import { isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import { describe } from "../../../core/measure/quantity.ts";
import type { Quantity } from "../../../core/measure/run_builder.ts";
import { readUnit } from "../../../core/measure/units.ts";
import { NameMap } from "../../../core/name_map.ts";
import { asText } from "../../../core/shape.ts";
import { documentsOf } from "../runs.ts";
import { goMetric } from "../timings/go_bench.ts";
import { numbering, periodOf } from "../timings/lanes.ts";
import { isAbsent, number, rows, scalar } from "../timings/values.ts";
import { cost, declareMachine, rate } from "../timings/vocabulary.ts";
import type { Tool } from "../tool.ts";
import { orFail } from "./shared.ts";

const MEMBERS = /^(name|value|unit|range|extra)$/;
const DECIMAL = /^\s*[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?\s*$/i;

/** The workflow, not the file, says which way is better. So only the unit or the name can. */
function metricOf(name: string, written: string): [string, Quantity] {
  const unit = written.replace(/\biter(ation)?s?\b/, "op"), { base } = readUnit(unit);
  if (base === "s") return ["time", cost(unit, true)];
  if (/^(ops|requests|tokens|B)\/s$/.test(base)) return ["throughput", rate(unit, true)];
  const { kind = "score", better } = describe(name, base);
  return ["value", { unit, kind, better }];
}

function isEntry(entry: Json): boolean {
  return isObject(entry) && ["name", "value", "unit"].every((key) => entry[key] !== undefined);
}

/** The action keeps the rest of Go's line in the unit, as in `ns/op\t 16 B/op\t 1 allocs/op`. */
function splitGoUnit(written: string): [unit: string, others: [value: string, unit: string][]] {
  const [unit = "", ...words] = written.trim().split(/\s+/);
  const others = words.flatMap((word, at): [string, string][] =>
    at % 2 === 0 ? [[word, words[at + 1] ?? ""]] : []
  );
  const isGo = unit.includes("/") && others.every(([value, own]) => DECIMAL.test(value) && own);
  return isGo ? [unit, others] : [written, []];
}

/**
 * For each entry, a number that its repetitions share. Either the whole list repeats, or Go's
 * `-count` has put them side by side. Other namesakes are different benchmarks.
 */
function repetitionGroups(entries: JsonObject[]): number[] {
  const names = entries.map(({ name }) => scalar(name) ?? "");
  const units = entries.map(({ unit }) => splitGoUnit(scalar(unit) ?? "")[0]);
  const period = periodOf(names.map((name, at) => `${name}\n${units[at]}`));
  // The action gives each of Go's metrics an entry of its own too, named `NAME - UNIT`.
  const benchmarks = names.map((name) => name.split(" - ")[0]);
  let group = 0;
  return entries.map(({ extra }, at) => {
    const isRepeated = /^\d+ times/.test(scalar(extra) ?? "") &&
      benchmarks[at] === benchmarks[at - 1];
    if (period !== undefined && at % period === 0) return group = 0;
    return isRepeated ? group : ++group;
  });
}

export const benchmarkAction: Tool = {
  name: "github-action-benchmark",
  since: 2,
  splitRuns: (file) => file.values.every(Array.isArray) ? documentsOf(file) : [file],
  detect: ({ values: [first] }) => Array.isArray(first) && first.some(isEntry),
  read(file, run) {
    const entries = rows(file);
    const groups = run.since(3) && repetitionGroups(entries.map(([entry]) => entry));
    const numberings = new NameMap<(name: string) => string>();
    const lanes = new NameMap<string>();
    const series = new NameMap<[lane: string, metric: string, Quantity, samples: number[]]>();
    for (const [index, [entry, at]] of entries.entries()) {
      const name = asText(scalar(entry.name), `${at}.name`);
      const stated = scalar(entry.unit) ?? "";
      const [unit, others] = run.edition >= 3 ? splitGoUnit(stated) : [stated, []];
      const [metric, quantity] = metricOf(name, unit);
      if (run.edition >= 3 && /^(B|allocs)\/op$/.test(unit)) quantity.better = "lower";
      // One name may have both a time and a size.
      if (!numberings.has(metric)) numberings.set(metric, numbering());
      const key = JSON.stringify([name, unit, groups?.[index] ?? index]);
      const lane = lanes.get(key) ?? lanes.set(key, numberings.get(metric)!(name)).get(key)!;
      const record = ([own, kind]: [string, Quantity], value: number): void => {
        if (!series.has(key + own)) series.set(key + own, [lane, own, kind, []]);
        series.get(key + own)![3].push(value);
      };
      orFail(run, lane, () => {
        // The action takes a number in a string, which is what a shell script often writes.
        const written = entry.value;
        const isDecimal = typeof written === "string" && DECIMAL.test(written);
        const value = isDecimal ? Number(written) : number(written, `${at}.value`);
        record([metric, quantity], value);
        for (const [other, own] of others) record(goMetric(own), Number(other));
      });
      for (const [key, value] of Object.entries(entry)) {
        if (!MEMBERS.test(key)) run.declare(key, scalar(value), lane);
      }
      if (isAbsent(entry.range ?? entry.extra)) continue;
      run.remarks.notes.add("range and extra are free text, so each value is a single one.");
    }
    for (const [lane, metric, quantity, samples] of series.values()) {
      const observed = samples.length > 1 ? { samples } : { value: samples[0]! };
      orFail(run, lane, () => run.add(lane, metric, quantity, observed));
    }
    declareMachine(run, {});
  },
};
