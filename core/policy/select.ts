/** Applies a policy's aliases to the sides, and picks the metrics that it asks to compare. */
import { emptyObject } from "../json/value.ts";
import { onCommonItems } from "../measure/items.ts";
import { type Lanes, WHOLE_LANE } from "../measure/lanes.ts";
import type { Measure, Run } from "../measure/run.ts";
import { spelledAs } from "../measure/spellings.ts";
import { withMovedRows } from "../measure/tallies.ts";
import { NameMap } from "../name_map.ts";
import { Refusal } from "../refusal.ts";
import type { PolicyRules } from "./rules.ts";

/** A side that holds only what is to be compared. */
export interface SelectedRun extends Run {
  /** All its lanes and metrics, whether selected or not. */
  whole?: Lanes<Measure>;
  /** The lanes and metrics that the policy ignores. */
  ignored: [lane: string, metric: string][];
  /** The names of the metrics that are not headline ones, and that the policy did not ask for. */
  unasked: Set<string>;
  /** The same, for those that have no usable value. */
  unaskedFailures: Set<string>;
}

function renamedKeys<T>(
  entries: Iterable<[string, T]>,
  list: "lanes" | "metrics",
  rules: PolicyRules,
): Map<string, T> {
  const renamed = new NameMap<T>();
  for (const [name, value] of entries) {
    const alias = rules.renamed(list, name);
    if (renamed.has(alias)) {
      throw new Refusal(
        `policy.aliases.${list} gives two ${list} of one side the name ${JSON.stringify(alias)}`,
      );
    }
    renamed.set(alias, value);
  }
  return renamed;
}

function withAliases(run: Run, rules: PolicyRules): Run {
  const { lanes: laneAliases, metrics: metricAliases } = rules.policy.aliases;
  if (Object.keys(laneAliases).length + Object.keys(metricAliases).length === 0) return run;
  const lanes = renamedKeys(run.lanes, "lanes", rules);
  for (const [lane, metrics] of lanes) {
    const renamed = renamedKeys(Object.entries(metrics), "metrics", rules);
    lanes.set(lane, Object.assign(emptyObject<Measure>(), Object.fromEntries(renamed)));
  }
  return {
    ...run,
    lanes,
    failed: renamedKeys(run.failed, "lanes", rules),
    laneFields: renamedKeys(run.laneFields, "lanes", rules),
  };
}

/** Where the first side shares no lane with another, the plain names are used if they do better. */
function withPlainNames(runs: Run[], rules: PolicyRules): Run[] {
  const meet = ([first, ...others]: Run[]): boolean =>
    others.every(({ lanes }) => [...lanes.keys()].some((lane) => first!.lanes.has(lane)));
  if (meet(runs) || Object.keys(rules.policy.aliases.lanes).length > 0) return runs;
  const plain = runs.map((run) => {
    const renamed = <T>(entries: Map<string, T>): Map<string, T> =>
      new NameMap([...entries].map(([lane, value]) => [run.plainNames?.get(lane) ?? lane, value]));
    const lanes = renamed(run.lanes);
    if (lanes.size < run.lanes.size) return run;
    return { ...run, lanes, failed: renamed(run.failed), laneFields: renamed(run.laneFields) };
  });
  return meet(plain) ? plain : runs;
}

/** An envelope's names are exact, so only the other kinds of side are spelled as the first is. */
function spelledAlike([first, ...others]: Run[]): Run[] {
  return [first!, ...others.map((run) => run.strict ? run : spelledAs(first!, run))];
}

/** A metric that is a headline one on any side is compared on all. */
export function select(sides: Run[], rules: PolicyRules): SelectedRun[] {
  const named = withPlainNames(sides.map((run) => withAliases(run, rules)), rules);
  const runs = onCommonItems(rules.edition >= 3 ? withMovedRows(spelledAlike(named)) : named);
  return runs.map((run) => {
    const lanes: Lanes<Measure> = new NameMap(),
      ignored: SelectedRun["ignored"] = [],
      unasked = new Set<string>();
    const unaskedFailures = new Set<string>();
    const keeps = (lane: string, metric: string): boolean => {
      if (!rules.has("ignore", lane, metric)) return true;
      ignored.push([lane, metric]);
      return false;
    };
    const failed = new NameMap([...run.failed].filter(([lane]) => keeps(lane, WHOLE_LANE)));
    for (const [lane, metrics] of run.lanes) {
      let kept: Record<string, Measure> | undefined;
      for (const metric of Object.keys(metrics)) {
        const asked = rules.has("include", lane, metric) || rules.has("require", lane, metric) ||
          runs.some((any) => any.lanes.get(lane)?.[metric]?.headline);
        if (!keeps(lane, metric)) continue;
        if (asked) (kept ??= emptyObject())[metric] = metrics[metric]!;
        else (metrics[metric]!.failure === undefined ? unasked : unaskedFailures).add(metric);
      }
      if (kept !== undefined) lanes.set(lane, kept);
    }
    return { ...run, whole: run.lanes, lanes, failed, ignored, unasked, unaskedFailures };
  });
}
