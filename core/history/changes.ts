/** The steps and drifts of every series of a history, worst first. */
import { rowKey } from "../measure/lanes.ts";
import { grouped, NameMap } from "../name_map.ts";
import type { PolicyRules } from "../policy/rules.ts";
import { median } from "../stats/ranks.ts";
import { relativeDelta } from "../verdict/delta.ts";
import type { HistoryEntry } from "./entry.ts";
import { type MetricSeries, seriesOf } from "./series.ts";
import { findDrift, findSteps } from "./steps.ts";

/** A step in one metric of a history, or a drift. */
export interface LevelChange {
  /** What was measured. */
  lane: string;
  /** The quantity. */
  metric: string;
  /** The unit of both levels, or empty. */
  unit: string;
  /** The conditions that tell this series from the metric's others. */
  conditions: Record<string, string>;
  /** The first run at the new level, or a drift's first, counted from 0 over the whole history. */
  run: number;
  /** That run's commit. */
  commit?: string;
  /** The median before. */
  before: number;
  /** The median after. */
  after: number;
  /** Whether it is for the worse. Null if the metric has no known direction. */
  worse: boolean | null;
  /** Where it may lie: after the run `from`, of the commit `good`, and by the run `to`, of `bad`. */
  range: { from: number; to: number; good?: string; bad?: string };
}

export interface SearchedSeries extends Omit<MetricSeries, "conditions"> {
  conditions: Record<string, string>;
  /** The index at which each level starts, and then the length. */
  edges: number[];
  steps: LevelChange[];
  drifts: LevelChange[];
}

/** The levels of a step are those of so many runs on each side, at most. */
const LEVEL_RUNS = 30;

/** Larger for what is worse. Losses come first, then changes of unknown direction, then gains. */
export function badness({ worse, before, after }: LevelChange): number {
  return (worse === null ? 3 : worse ? 6 : 0) + relativeDelta(before, after);
}

function search(
  series: Omit<SearchedSeries, "edges" | "steps" | "drifts">,
  entries: HistoryEntry[],
): SearchedSeries {
  const { lane, metric, unit, better, conditions, runs, values } = series;
  const commitAt = (index: number): string | undefined => entries[runs[index]!]!.commit;
  const change = (
    at: number,
    from: number,
    to: number,
    before: number,
    after: number,
  ): LevelChange => ({
    ...{ lane, metric, unit, conditions, run: runs[at]!, commit: commitAt(at), before, after },
    worse: better === undefined ? null : after > before === (better === "lower"),
    range: { from: runs[from]!, to: runs[to]!, good: commitAt(from), bad: commitAt(to) },
  });
  const found = findSteps(values), edges = [0, ...found.map(({ at }) => at), values.length];
  const levels = edges.slice(1).map((end, index) => values.slice(edges[index], end));
  const steps = found.map(({ at, earliest, latest }, index) => {
    const before = levels[index]!.slice(-LEVEL_RUNS),
      after = levels[index + 1]!.slice(0, LEVEL_RUNS);
    return change(at, earliest - 1, latest, median(before), median(after));
  });
  const drifts = levels.flatMap((level, index) => {
    const ends = findDrift(level), start = edges[index]!;
    return ends ? change(start, start, start + level.length - 1, ...ends) : [];
  });
  return { ...series, edges, steps, drifts };
}

/** The conditions of each of one metric's series, without those that all of them share. */
function tellingConditions(family: MetricSeries[]): Record<string, string>[] {
  const uses = new NameMap<number>();
  for (const condition of family.flatMap(({ conditions }) => conditions)) {
    uses.set(`${condition}`, (uses.get(`${condition}`) ?? 0) + 1);
  }
  return family.map(({ conditions }) =>
    Object.fromEntries(conditions.filter((condition) => uses.get(`${condition}`)! < family.length))
  );
}

/** Searches the metrics that the policy would compare, and names the others. */
export function searchHistory(
  entries: HistoryEntry[],
  rules: PolicyRules,
): { searched: SearchedSeries[]; others: string[] } {
  const searched: SearchedSeries[] = [], others = new Set<string>();
  for (const family of grouped(seriesOf(entries, rules.policy.waive), rowKey).values()) {
    const { lane, metric } = family[0]!, conditions = tellingConditions(family);
    const isAsked = family.some(({ headline }) => headline) ||
      rules.has("include", lane, metric) || rules.has("require", lane, metric);
    if (!isAsked || rules.has("ignore", lane, metric)) {
      others.add(isAsked ? `${lane} / ${metric}` : metric);
    } else {
      family.forEach((series, at) => {
        const better = rules.better(lane, metric) ?? series.better;
        searched.push(search({ ...series, better, conditions: conditions[at]! }, entries));
      });
    }
  }
  return { searched, others: [...others] };
}
