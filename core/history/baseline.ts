/**
 * A history as the first side of a comparison: each metric's level over its window. This reaches a
 * receipt's hash, so it uses only + − × ÷ and the square root.
 */
import type { Edition } from "../edition.ts";
import { emptyObject, float } from "../json/value.ts";
import { runOfChain } from "../measure/from_chain.ts";
import { rowKey, subjectOf } from "../measure/lanes.ts";
import { emptyRun, mapMeasures, type Measure, type Run } from "../measure/run.ts";
import type { HistorySide, Side, Window } from "../measure/side.ts";
import { grouped, NameMap } from "../name_map.ts";
import { Refusal } from "../refusal.ts";
import { summarise } from "../stats/noise.ts";
import { median } from "../stats/ranks.ts";
import { count } from "../wording.ts";
import { type HistoryEntry, readingsOf } from "./entry.ts";
import { conditionsIn, inOrder, type MetricSeries, seriesOf } from "./series.ts";
import { spelledAsIn } from "./spelling.ts";
import { LEAST_RUNS } from "./steps.ts";
import { chooseWindows, doubtAbout, placesOf } from "./windows.ts";

/** From so many runs on, one that is this many times as far off as any other is a lone spike. */
const RUNS_FOR_SPIKE = 10, SPIKE = 3;

/** `values`, with a lone spike pulled in, so that it hides no change for weeks. Spikes that recur are noise. */
function withoutSpike(values: number[]): number[] {
  if (values.length < RUNS_FOR_SPIKE) return values;
  const middle = median(values), sorted = values.toSorted((a, b) => a - b);
  const reach = SPIKE * Math.max(middle - sorted[1]!, sorted.at(-2)! - middle);
  return values.map((value) => Math.min(Math.max(value, middle - reach), middle + reach));
}

function levelOf(values: number[]): Pick<Measure, "value" | "spread" | "failure"> {
  if (values.length < LEAST_RUNS) {
    const has = count(values.length, "run");
    return {
      value: 0,
      failure: `too few runs: ${has} under these conditions, and it takes ${LEAST_RUNS}`,
    };
  }
  const { mean, spread } = summarise(withoutSpike(values)), n = values.length;
  // Runs that are close in time are more alike than others, so a short window understates the noise.
  const stddev = spread!.stddev * Math.sqrt(1 + 6 / n);
  return Number.isFinite(mean + stddev)
    ? { value: float(mean), spread: { n, stddev } }
    : { value: 0, failure: "it is out of range" };
}

function baselineOf(
  entries: HistoryEntry[],
  series: MetricSeries[],
  windows: Window[],
  conditionsOf: ReturnType<typeof conditionsIn>,
): Run {
  const places = placesOf(entries);
  const ends = new Set(windows.map(({ last }) => last));
  const latest = entries[inOrder(entries).findLast((run) => ends.has(run)) ?? -1];
  const run = emptyRun(latest?.producer === "envelope"), byMetric = grouped(series, rowKey);
  for (const { field, lane, value, ...rest } of latest?.fields ?? []) {
    if (lane === undefined) run.fields.set(field, { value, ...rest });
  }
  for (const window of windows) {
    const { lane, metric, first, last } = window;
    const found = byMetric.get(rowKey(window))?.find(({ runs }) => runs.includes(last));
    const [from = -1, to = -1] = [first, last].map((it) => found?.runs.indexOf(it));
    if (found === undefined || from < 0 || from > to) {
      throw new Refusal(`runs ${first} to ${last} are no window of ${subjectOf(window)}`);
    }
    const { unit, kind, better, headline } = found;
    const failure = doubtAbout(found, byMetric.get(rowKey(window))!, conditionsOf(found), places);
    const measures = run.lanes.get(lane) ?? run.lanes.set(lane, emptyObject()).get(lane)!;
    measures[metric] = {
      unit,
      kind,
      better,
      headline,
      ...failure ? { value: 0, failure } : levelOf(found.values.slice(from, to + 1)),
    };
    for (const { field, lane: owner, value, ...rest } of entries[last]!.fields) {
      if (owner === undefined ? run.fields.get(field)?.value === value : owner !== lane) continue;
      if (!run.laneFields.has(lane)) run.laneFields.set(lane, new NameMap());
      run.laneFields.get(lane)!.set(field, { value, ...rest });
    }
  }
  return run;
}

/** What a side measured, under the names that a history stores. */
export function runOfSide(side: Side, edition: Edition): Run {
  return side.kind === "run" ? side.run : runOfChain(side, edition, () => false);
}

/** Samples within a run say nothing of how runs differ, so the history's spread stands for its own. */
function asOneRun(side: Side, edition: Edition): Side & { kind: "run" } {
  const run = mapMeasures(runOfSide(side, edition), ({ spread: _, rounds: __, ...rest }) => rest);
  side.remarks.runs = 1;
  return { ...side, kind: "run", run };
}

/** The two sides to compare. A stored receipt gives the windows that it `stated`. */
export function againstHistory(
  history: HistorySide,
  side: Side,
  { waive, edition, stated }: { waive: readonly string[]; edition: Edition; stated?: Window[] },
): Side[] {
  const { entries, remarks } = history, fresh = asOneRun(side, edition);
  const series = seriesOf(entries, waive);
  const readings = spelledAsIn(entries)(readingsOf(fresh.run)),
    chosen = chooseWindows(entries, series, readings, waive);
  const windows = stated ?? chosen,
    spelled = (all: Window[]): string =>
      JSON.stringify(all.map(({ lane, metric, first, last }) => [lane, metric, first, last]));
  if (spelled(windows) !== spelled(chosen)) {
    remarks.warnings.add("The receipt's windows are not those that this version would choose.");
  }
  if (entries.some(({ source }) => source === side.hash)) {
    remarks.warnings.add(
      "It already holds the file that it is compared with. Compare before you add.",
    );
  }
  remarks.runs = entries.length;
  remarks.notes.add("Each value is the level of the n latest runs since that metric's last step.");
  const run = baselineOf(entries, series, windows, conditionsIn(readings.fields, waive));
  return [{ ...history, kind: "run", run, windows }, fresh];
}
