/** Chooses the runs of a history that a new run is compared with. The receipt names them. */
import { rowKey } from "../measure/lanes.ts";
import type { Window } from "../measure/side.ts";
import { grouped, NameMap } from "../name_map.ts";
import type { Metric } from "../speed/recording.ts";
import type { HistoryEntry, Readings } from "./entry.ts";
import { conditionsIn, inOrder, type MetricSeries, type SeriesConditions } from "./series.ts";
import { findSteps } from "./steps.ts";

/** A level is that of at most so many runs, so that it follows a drift. Steps are sought further back. */
const MOST_RUNS = 60, SEARCHED_RUNS = 300;

/** Whether a condition that both declare differs. */
function conflict(a: SeriesConditions, b: SeriesConditions): boolean {
  const known = new NameMap(a);
  return b.some(([field, value]) => (known.get(field) ?? value) !== value);
}

const isSame = (a: SeriesConditions, b: SeriesConditions): boolean =>
  JSON.stringify(a) === JSON.stringify(b);

/** For each run, its place in the order of time. */
export function placesOf(entries: HistoryEntry[]): number[] {
  const places: number[] = [];
  inOrder(entries).forEach((run, place) => places[run] = place);
  return places;
}

/**
 * Why a run under `own` conditions cannot be held to `chosen`: one of `others` was measured alongside
 * it and fits as well.
 */
export function doubtAbout(
  chosen: MetricSeries,
  others: MetricSeries[],
  own: SeriesConditions,
  places: number[],
): string | undefined {
  if (isSame(chosen.conditions, own)) return undefined;
  const rival = others.find(({ unit, conditions, runs }) =>
    unit === chosen.unit && !conflict(conditions, own) && conflict(conditions, chosen.conditions) &&
    places[runs.at(-1)!]! > places[chosen.runs[0]!]!
  );
  const field = rival?.conditions.find((it) => conflict([it], chosen.conditions))?.[0];
  return field &&
    `the history has a series for each ${field}, and the new run names none: give it a context, or add 3 runs like it`;
}

function windowOf({ lane, metric, runs, values }: MetricSeries): Window {
  const from = Math.max(0, values.length - SEARCHED_RUNS);
  const step = from + (findSteps(values.slice(from)).at(-1)?.at ?? 0);
  return {
    lane,
    metric,
    first: runs[Math.max(step, runs.length - MOST_RUNS)]!,
    last: runs.at(-1)!,
  };
}

/**
 * A window for each metric of `fresh` that the history knows, and for each of the last run like it.
 * So a benchmark that has just gone is missed, and one that was retired long ago is not.
 */
export function chooseWindows(
  entries: HistoryEntry[],
  series: MetricSeries[],
  fresh: Readings,
  waive: readonly string[],
): Window[] {
  const places = placesOf(entries), conditionsOf = conditionsIn(fresh.fields, waive);
  const latestFirst = series.toSorted((a, b) => places[b.runs.at(-1)!]! - places[a.runs.at(-1)!]!);
  const byMetric = grouped(latestFirst, rowKey);
  const fits = (one: MetricSeries): boolean => !conflict(one.conditions, conditionsOf(one));
  const best = (metric: Metric): MetricSeries | [] => {
    const all = byMetric.get(rowKey(metric)) ?? [];
    const fitting = all.filter((one) => one.unit === metric.unit && fits(one));
    return fitting.find((one) => isSame(one.conditions, conditionsOf(one))) ?? fitting[0] ??
      all[0] ?? [];
  };
  const shared = new Set(fresh.metrics.flatMap(best));
  const alike = latestFirst.filter((one) => shared.has(one));
  const reference = (alike.find(fits) ?? alike[0] ?? latestFirst[0])?.runs.at(-1);
  const expected = reference === undefined ? [] : entries[reference]!.metrics.flatMap(best);
  return [...new NameMap([...expected, ...shared].map((one) => [rowKey(one), one])).values()]
    .map(windowOf);
}
