/**
 * `core/history/` reads a history, `crosscheck.history.v1`: an envelope chain with one receipt for
 * each run. It finds the steps in each metric, and the level that a new run is compared with. This
 * file is one entry, as it is stored.
 */
import { LINK, RULES } from "../chain/kinds.ts";
import { type Json, type JsonObject, toDouble, without } from "../json/value.ts";
import { canonicalText } from "../json/writer.ts";
import type { Fields, Run } from "../measure/run.ts";
import {
  boolean,
  listOf,
  nullable,
  objectOf,
  oneOf,
  optional,
  type Read,
  satisfying,
  string,
} from "../members.ts";
import { NameMap } from "../name_map.ts";
import { asHex, asNumber, asText, mustBe } from "../shape.ts";
import { type DeclaredField, type Metric, readField, readMetric } from "../speed/recording.ts";
import type { IntactVerdict } from "../verdict/verdict.ts";
import { count } from "../wording.ts";

export const HISTORY_SCHEMA = "crosscheck.history.v1";

/** What one run measured, and under which conditions. */
export type Readings = {
  metrics: Metric[];
  /** One for each metric. Null where it failed. */
  values: (number | null)[];
  fields: DeclaredField[];
  failures: { lane: string; metric?: string; reason: string }[];
};

export type HistoryEntry = Readings & {
  commit?: string;
  /** In UTC, as `2026-01-31T23:59:59.000Z`, so that the order of the texts is that of the times. */
  time?: string;
  producer: string;
  /** The hash of the file that it came from. */
  source: string;
  bundle?: { verdict: IntactVerdict; passed: boolean; hash: string };
};

/** The lists that most runs repeat. Each is stored once, and then as the number of that run. */
const REPEATED = ["metrics", "fields"] as const;

export function readingsOf(run: Run): Readings {
  const declared = (fields: Fields, lane?: string): DeclaredField[] =>
    [...fields].map(([field, rest]) => ({ field, lane, ...rest }));
  const readings: Readings = {
    metrics: [],
    values: [],
    fields: [
      ...declared(run.fields),
      ...[...run.laneFields].flatMap(([lane, fields]) => declared(fields, lane)),
    ],
    failures: [...run.failed].map(([lane, reason]) => ({ lane, reason })),
  };
  if (run.environment !== undefined) {
    readings.fields.push({ field: "environment", value: run.environment, affects: "all" });
  }
  for (const [lane, measures] of run.lanes) {
    for (const [metric, { value, failure, ...about }] of Object.entries(measures)) {
      const { unit, kind, better, headline } = about;
      readings.metrics.push({ lane, metric, unit, kind, better, headline });
      readings.values.push(failure === undefined ? toDouble(value) : null);
      if (failure !== undefined) readings.failures.push({ lane, metric, reason: failure });
    }
  }
  return readings;
}

/** The metrics of all these runs. A list that several of them share is taken once. */
export function metricsIn(runs: Readings[]): Metric[] {
  return [...new Set(runs.map(({ metrics }) => metrics))].flat();
}

/** The payloads that store `added` after `earlier`. */
export function entryPayloads(earlier: HistoryEntry[], added: HistoryEntry[]): JsonObject[] {
  const firstRuns = new NameMap<number>(), seen = new Set<Json>();
  const stored = (name: string, list: JsonObject[], run: number): Json => {
    const text = name + canonicalText(list), first = firstRuns.get(text);
    if (first === undefined) firstRuns.set(text, run);
    return list.length === 0 ? list : first ?? list;
  };
  earlier.forEach((entry, run) => {
    for (const name of REPEATED) if (!seen.has(entry[name])) stored(name, entry[name], run);
    for (const name of REPEATED) seen.add(entry[name]);
  });
  return added.map((entry, at) => ({
    schema: HISTORY_SCHEMA,
    ...entry,
    ...Object.fromEntries(
      REPEATED.map((name) => [name, stored(name, entry[name], earlier.length + at)]),
    ),
  }));
}

const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

/** Reads a receipt that follows the `earlier` entries, which may have grown since this was called. */
export function entryReader(earlier: HistoryEntry[]): (receipt: JsonObject) => HistoryEntry {
  const repeated =
    <T>(read: Read<T>, of: (entry: HistoryEntry) => T[]): Read<T[]> => (value, path) => {
      if (typeof value !== "number") return listOf(read)(value, path);
      return of(earlier[value] ?? mustBe("a list, or the number of an earlier run", value, path));
    };
  const read = objectOf({
    schema: oneOf([HISTORY_SCHEMA]),
    commit: optional(asText),
    time: optional(
      satisfying<string>("a time in UTC", (it) => typeof it === "string" && TIME.test(it)),
    ),
    producer: asText,
    source: asHex,
    bundle: optional(objectOf({
      verdict: oneOf(["CONSISTENT", "DIVERGENT", "INCOMPARABLE"]),
      passed: boolean,
      hash: asHex,
    })),
    metrics: repeated(readMetric, ({ metrics }) => metrics),
    fields: repeated(readField, ({ fields }) => fields),
    values: listOf(nullable((value, path) => toDouble(asNumber(value, path)))),
    failures: listOf(objectOf({ lane: string, metric: optional(string), reason: string })),
  });
  return (receipt) => {
    const entry = read(without(receipt, LINK, RULES.envelope.member), ""),
      { length } = entry.metrics;
    if (entry.values.length === length) return entry;
    return mustBe(`${count(length, "value")}, one for each metric`, receipt.values, "values");
  };
}
