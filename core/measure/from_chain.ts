/** An envelope chain's measurements as a side under a policy. */
import type { Edition } from "../edition.ts";
import {
  emptyObject,
  isNumber,
  isObject,
  type Json,
  type JsonNumber,
  type JsonObject,
  toDouble,
  without,
} from "../json/value.ts";
import { canonicalText } from "../json/writer.ts";
import { NameMap } from "../name_map.ts";
import type { Named } from "./names.ts";
import { describe } from "./quantity.ts";
import type { Remarks } from "./remarks.ts";
import { type Direction, emptyRun, type Measure, type Run } from "./run.ts";
import { measureOf } from "./run_builder.ts";
import type { ChainSide } from "./side.ts";
import { readUnit } from "./units.ts";

interface Details {
  samples?: number[];
  unit?: string;
  better?: Direction;
}

/** Every leaf of a context but its `source`, by dotted path, as canonical text. */
export function contextLeaves(context: JsonObject): [path: string, value: string][] {
  const leaves = (object: JsonObject, prefix: string): [string, string][] =>
    Object.entries(object).flatMap(([key, value]): [string, string][] => {
      // A key with a dot in it is quoted, so that it cannot pass for a path.
      const path = prefix + (/[."]/.test(key) ? JSON.stringify(key) : key);
      return isObject(value) && Object.keys(value).length > 0
        ? leaves(value, `${path}.`)
        : [[path, canonicalText(value)]];
    });
  return leaves(without(context, "source"), "");
}

/** What a result's `samples`, `units` and `better` say of a metric. Any in another shape is named. */
function detailsOf(result: JsonObject | undefined, metric: string, remarks: Remarks): Details {
  const read = <T>(
    member: string,
    wanted: string,
    test: (value: Json) => boolean,
  ): T | undefined => {
    const all = result?.[member], value = isObject(all) ? all[metric] : all;
    if (value === undefined || (isObject(all) && test(value))) return value as T | undefined;
    remarks.warnings.add(
      `A result's ${member} was not used: it must map each metric to ${wanted}.`,
    );
  };
  const isSamples = (value: Json): boolean =>
    Array.isArray(value) && value.length > 0 && value.every(isNumber);
  return {
    samples: read<JsonNumber[]>("samples", "numbers", isSamples)?.map(toDouble),
    unit: read("units", "a unit", (value) => typeof value === "string"),
    better: read(
      "better",
      '"higher" or "lower"',
      (value) => value === "higher" || value === "lower",
    ),
  };
}

/** Without a unit a metric counts as a score, and without samples its value is kept exactly. */
function measured(
  value: JsonNumber,
  about: Named,
  { samples, unit, better = about.better }: Details,
): Measure {
  if (samples === undefined && unit === undefined) {
    return { value, unit: "", kind: "score", better, headline: true };
  }
  const stated = toDouble(value), quantity = { unit, better, kind: unit && about.kind || "score" };
  if (samples === undefined) return measureOf(quantity, { value: stated });
  // The value may be their mean or their median, rounded.
  const slack = Math.abs(stated) / 100;
  const among = samples.some((each) => each <= stated + slack) &&
    samples.some((each) => each >= stated - slack);
  if (among) return measureOf(quantity, { samples });
  return measureOf(quantity, { failure: `${stated} lies outside its samples` });
}

/** From edition 2, metrics get their common names, but for those that `keepsName`. */
export function runOfChain(
  { measurements, remarks }: ChainSide,
  edition: Edition,
  keepsName: (own: string, common: string) => boolean,
): Run {
  const { lanes, detailed, unmeasured, context } = measurements, run = emptyRun(true);
  const known = new NameMap<Named>();
  const about = (metric: string, unit = ""): Named => {
    const key = `${unit}\n${metric}`;
    if (!known.has(key)) {
      const common = describe(metric, readUnit(unit).base, edition);
      known.set(key, keepsName(metric, common.name) ? { ...common, name: metric } : common);
    }
    return known.get(key)!;
  };
  for (const [lane, metrics] of lanes) {
    const measures = emptyObject<Measure>(),
      own = Object.keys(metrics),
      uses = new NameMap<number>();
    for (const { name } of own.map((metric) => about(metric))) {
      uses.set(name, (uses.get(name) ?? 0) + 1);
    }
    for (const metric of own) {
      const details = edition < 2 ? {} : detailsOf(detailed.get(lane), metric, remarks);
      const common = edition < 2 ? { name: metric } : about(metric, details.unit);
      // Two metrics with the same common name are different things, so each keeps its own name.
      const name = uses.get(common.name) === 1 ? common.name : metric;
      measures[name] = measured(metrics[metric]!, common, details);
    }
    run.lanes.set(lane, measures);
  }
  const failed = new Set(measurements.failed());
  for (const result of unmeasured) {
    const { lane, state, reason } = result, text = reason ? `${state}: ${reason}` : state;
    if (failed.has(result)) run.failed.set(lane, text);
    else run.skipped.push({ subject: lane, reason: text });
  }
  for (const [field, value] of contextLeaves(context ?? {})) {
    run.fields.set(field, { value, affects: "all" });
  }
  return { ...run, commit: measurements.sources.at(-1)?.commit as string | undefined };
}
