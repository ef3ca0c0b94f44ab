/** The JSON of github-action-benchmark's `customSmallerIsBetter` and `customBiggerIsBetter`. */
import { isObject, type Json } from "../../../core/json/value.ts";
import { describe } from "../../../core/measure/quantity.ts";
import type { Quantity } from "../../../core/measure/run_builder.ts";
import { readUnit } from "../../../core/measure/units.ts";
import { NameMap } from "../../../core/name_map.ts";
import { asText } from "../../../core/shape.ts";
import { numbering } from "../timings/lanes.ts";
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

export const benchmarkAction: Tool = {
  name: "github-action-benchmark",
  since: 2,
  detect: ({ values: [first] }) => Array.isArray(first) && first.some(isEntry),
  read(file, run) {
    const numberings = new NameMap<(name: string) => string>();
    for (const [entry, at] of rows(file)) {
      const name = asText(scalar(entry.name), `${at}.name`);
      const [metric, quantity] = metricOf(name, scalar(entry.unit) ?? "");
      // One name may have both a time and a size.
      if (!numberings.has(metric)) numberings.set(metric, numbering());
      const lane = numberings.get(metric)!(name);
      orFail(run, lane, () => {
        // The action takes a number in a string, which is what a shell script often writes.
        const written = entry.value;
        const isDecimal = typeof written === "string" && DECIMAL.test(written);
        const value = isDecimal ? Number(written) : number(written, `${at}.value`);
        run.add(lane, metric, quantity, { value });
      });
      for (const [key, value] of Object.entries(entry)) {
        if (!MEMBERS.test(key)) run.declare(key, scalar(value), lane);
      }
      if (isAbsent(entry.range ?? entry.extra)) continue;
      run.remarks.notes.add("range and extra are free text, so each value is a single one.");
    }
    declareMachine(run, {});
  },
};
