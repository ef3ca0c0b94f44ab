/** Splits a history into series: the values of one metric under one set of conditions. */
import { byCodePoint } from "../json/string.ts";
import { grouped, NameMap } from "../name_map.ts";
import { coversField } from "../policy/rules.ts";
import type { DeclaredField, Metric } from "../speed/recording.ts";
import type { HistoryEntry } from "./entry.ts";

export type SeriesConditions = [field: string, value: string][];

export interface MetricSeries extends Metric {
  conditions: SeriesConditions;
  /** The number of each run that gave a value, counted from 0 over the whole history. */
  runs: number[];
  values: number[];
}

/** For each metric, the conditions among `fields` that it depends on and that are not waived. */
export function conditionsIn(
  fields: DeclaredField[],
  waive: readonly string[],
): (metric: Pick<Metric, "lane" | "kind">) => SeriesConditions {
  // An amount differs a little in every run, so it would give each a series of its own.
  const telling = fields.filter(({ field, value, slack }) =>
    value !== undefined && slack === undefined && !waive.some((it) => coversField(it, field))
  );
  const byLane = grouped(telling, ({ lane }) => JSON.stringify([lane]));
  return ({ lane, kind }) => {
    const both = [undefined, lane].flatMap((it) => byLane.get(JSON.stringify([it])) ?? []);
    const own = both.filter(({ affects }) => affects === "all" || affects === kind);
    return [...new NameMap(own.map(({ field, value }) => [field, value!]))]
      .sort(([a], [b]) => byCodePoint(a, b));
  };
}

/** The runs' numbers in the order of their times. A run without a time follows the one before it. */
export function inOrder(entries: HistoryEntry[]): number[] {
  let last = "";
  const times = entries.map(({ time }) => last = time ?? last);
  return [...entries.keys()].sort((a, b) => byCodePoint(times[a]!, times[b]!));
}

/** Every series that has a value. Each takes its kind and direction from its latest run. */
export function seriesOf(entries: HistoryEntry[], waive: readonly string[]): MetricSeries[] {
  const all = new NameMap<MetricSeries>();
  const columnsOf = ({ metrics, fields }: HistoryEntry): MetricSeries[] => {
    const conditionsOf = conditionsIn(fields, waive);
    return metrics.map((metric) => {
      const conditions = conditionsOf(metric);
      const key = JSON.stringify([metric.lane, metric.metric, metric.unit, conditions]);
      if (!all.has(key)) all.set(key, { ...metric, conditions, runs: [], values: [] });
      return Object.assign(all.get(key)!, metric);
    });
  };
  // Runs that repeat their lists share them, so the keys are worked out once for all of those.
  const known = new Map<Metric[], Map<DeclaredField[] | undefined, MetricSeries[]>>();
  for (const run of inOrder(entries)) {
    const entry = entries[run]!, fields = entry.fields.length > 0 ? entry.fields : undefined;
    const alike = known.get(entry.metrics) ??
      known.set(entry.metrics, new Map()).get(entry.metrics)!;
    const columns = alike.get(fields) ?? alike.set(fields, columnsOf(entry)).get(fields)!;
    entry.values.forEach((value, column) => {
      if (value === null) return;
      columns[column]!.runs.push(run);
      columns[column]!.values.push(value);
    });
  }
  return [...all.values()].filter(({ runs }) => runs.length > 0);
}
