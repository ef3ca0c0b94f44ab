/** From a table's series to the run's measures: samples, a mean with its spread, or items. */
import { notApplicable } from "../../../core/measure/absence.ts";
import type { Named } from "../../../core/measure/names.ts";
import { describe } from "../../../core/measure/quantity.ts";
import type { ObservedValue, RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import { summarise } from "../../../core/stats/noise.ts";
import { percent } from "../../../core/wording.ts";
import { append } from "../timings/lanes.ts";
import { applyConditions } from "./csv_conditions.ts";
import type { Layout } from "./csv_layout.ts";
import type { Gathered, Series } from "./csv_series.ts";
import { PERCENTILE } from "./headings.ts";

/** The share of its mean above which a spread that cannot be tested is worth a warning. */
const WIDE_SPREAD = 0.05;

export type StatedSpread = [lane: string, mean: number, stddev: number | undefined];

/** Warns of the widest standard deviation among those that come without a count. */
export function warnOfSpread(stated: StatedSpread[], remedy: string, run: RunBuilder): void {
  let widest: [lane: string, share: number] = ["", WIDE_SPREAD];
  for (const [lane, mean, stddev = 0] of stated) {
    const share = stddev / Math.abs(mean);
    if (mean !== 0 && share > widest[1]) widest = [lane, share];
  }
  if (widest[1] === WIDE_SPREAD) return;
  run.remarks.warnings.add(
    `${widest[0]} has a spread of ${percent(widest[1])}, but without a count of repetitions ` +
      `noise cannot be told from change. ${remedy}`,
  );
}

function observed(series: Series, run: RunBuilder): ObservedValue {
  const { samples, failure, inapplicable, stddev, count, variance } = series;
  if (failure !== undefined) return { failure };
  if (inapplicable !== undefined) {
    return { failure: samples.length === 0 ? notApplicable(inapplicable) : inapplicable };
  }
  if (samples.length === 1) return { value: samples[0]!, stddev, n: count };
  if (run.edition < 2 || variance === 0) return { samples };
  // The rows' means may be close by chance, so use the rows' own stated spread if it is larger.
  const { mean, spread } = summarise(samples), stated = Math.sqrt(variance / samples.length);
  return stated > spread!.stddev ? { value: mean, stddev: stated, n: samples.length } : { samples };
}

function perItem({ items, samples }: Series, run: RunBuilder): Map<string, number> {
  const scores = new NameMap<number[]>();
  items.forEach((id, row) => append(scores, id, samples[row]!));
  if (scores.size < items.length) {
    run.remarks.notes.add("An item with several rows has their mean.");
  }
  return new NameMap([...scores].map(([id, all]) => [id, summarise(all).mean]));
}

function isScore({ metric, unit: [base] = ["", 0], samples }: Series): boolean {
  const { kind } = describe(metric, base);
  if (kind !== undefined || base !== "") return kind === "score";
  return /score|reward/i.test(metric) || samples.every((sample) => sample >= 0 && sample <= 1);
}

/**
 * The series whose rows are items. An id that is new on every row of a lane with several metrics
 * only numbers the rows, and so does one beside nothing but timings.
 */
export function itemSeries(all: Series[], { item }: Layout): Set<Series> {
  if (item === undefined || item.certain) return new Set(item && all);
  const lanes = new NameMap<Series[]>();
  for (const series of all) append(lanes, JSON.stringify([series.lane, series.conditions]), series);
  return new Set(
    [...lanes.values()].flatMap((members) => {
      const several = members.filter(({ items }) =>
        !items.includes("") && items.some((id) => id !== items[0])
      );
      const ids = several.flatMap(({ items }) => items);
      const shared = several.length === 1 ||
        new NameMap(ids.map((id) => [id, 0])).size < ids.length;
      return shared && several.some(isScore) ? several : [];
    }),
  );
}

/** Whether a table has a time and no score, so that its bare percentiles are times too. */
function isOfTimings(all: Series[]): boolean {
  const known = all.map(({ metric, unit }) => describe(metric, unit?.[0] ?? ""));
  return known.some(({ kind, better }) => kind === "timing" && better === "lower") &&
    !known.some(({ kind }) => kind === "score");
}

/** `headline` may say whether a metric is compared by default. */
export function addSeries(
  { series: all, skipped }: Gathered,
  layout: Layout,
  run: RunBuilder,
  headline?: (metric: string) => boolean | undefined,
): void {
  for (const [subject, reason] of skipped) run.skip(subject, reason);
  const names = new NameMap<Named>(), items = itemSeries(all, layout);
  const hasPercentiles = run.edition >= 3 && all.some(({ metric }) => PERCENTILE.test(metric));
  const areTimes = hasPercentiles && isOfTimings(all);
  const about = ({ metric, unit: [base] = ["", 0] }: Series): Named => {
    if (areTimes && PERCENTILE.test(metric)) return { ...describe("time", base), name: metric };
    // Without a metric column, a value in a unit of time is a time.
    if (layout.metric < 0 && base === "s") return { ...describe("time", base), name: metric };
    const key = `${base}\n${metric}`;
    return names.get(key) ?? names.set(key, describe(metric, base, run.edition)).get(key)!;
  };
  const unsure = all.filter((series) => series.unit && about(series).kind === undefined);
  applyConditions(all, new Set(unsure), layout, run);
  for (const series of all) {
    const { name, kind = "score", better } = about(series), { lane, samples } = series;
    const quantity = { unit: series.unit?.[0], kind, better, headline: headline?.(series.metric) };
    if (!items.has(series) || (series.failure ?? series.inapplicable) !== undefined) {
      run.add(lane, name, quantity, observed(series, run));
    } else if (kind === "score") run.add(lane, name, quantity, { byItem: perItem(series, run) });
    else {
      // Items differ in how long they take, so their spread is not noise.
      run.add(lane, name, quantity, { value: summarise(samples).mean });
    }
  }
}
