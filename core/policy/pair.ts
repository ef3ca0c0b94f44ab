/** Matches up two sides: what can be judged, what failed, and what only one of them has. */
import { byCodePoint, sortByCodePoint, sortedKeys } from "../json/string.ts";
import { type OneSided, pairLanes, rowKey, type RowName, WHOLE_LANE } from "../measure/lanes.ts";
import { LABELS } from "../measure/side.ts";
import { NameMap } from "../name_map.ts";
import type { IntactVerdict } from "../verdict/verdict.ts";
import { Comparability, type FieldDifference } from "./comparability.ts";
import { deltasOf } from "./paired.ts";
import { kindOf, type MetricPair, type ReceiptRow } from "./row.ts";
import { type PolicyRules, selects } from "./rules.ts";
import type { SelectedRun } from "./select.ts";

export type Pair = {
  sides: [string, string];
  verdict: IntactVerdict;
  rows: ReceiptRow[];
  differences: FieldDifference[];
  unknown: string[];
  one_sided: OneSided[];
};

export interface Labelled {
  label: string;
  run: SelectedRun;
}

/** A pair whose rows are still to be judged. */
export interface Matched extends Omit<Pair, "verdict" | "rows"> {
  candidates: MetricPair[];
  /** The rows that are INCOMPARABLE because a value is missing. */
  missing: ReceiptRow[];
}

export function byLaneAndMetric(a: RowName, b: RowName): number {
  return byCodePoint(a.lane, b.lane) || byCodePoint(a.metric ?? "", b.metric ?? "");
}

/** Gathers the reasons for each lane and metric into one row. */
class MissingRows {
  readonly #rows = new NameMap<ReceiptRow>();

  add(lane: string, metric: string, reason: string): void {
    const key = rowKey({ lane, metric }), row = this.#rows.get(key);
    if (row === undefined) this.#rows.set(key, { lane, metric, verdict: "INCOMPARABLE", reason });
    else row.reason += `; ${reason}`;
  }

  rows(): ReceiptRow[] {
    return [...this.#rows.values()];
  }
}

/** Adds the failures of `side`, and gives what it has and `other` lacks. */
function survey(
  { label, run }: Labelled,
  other: SelectedRun,
  rules: PolicyRules,
  missing: MissingRows,
): OneSided[] {
  const oneSided: OneSided[] = [];
  for (const [lane, reason] of run.failed) {
    missing.add(lane, WHOLE_LANE, `failed in ${label}: ${reason}`);
  }
  for (const [lane, metrics] of run.lanes) {
    const counterpart = other.lanes.get(lane), lacking = !other.failed.has(lane);
    if (counterpart === undefined && lacking) {
      oneSided.push({ lane, side: label });
      if (rules.policy.require_all && label === LABELS[0]) {
        missing.add(lane, WHOLE_LANE, "every lane of A is required, and this one is missing");
      }
    }
    for (const metric of sortedKeys(metrics)) {
      const { failure } = metrics[metric]!;
      if (failure !== undefined) missing.add(lane, metric, `no value in ${label}: ${failure}`);
      if (counterpart?.[metric] !== undefined || !lacking) continue;
      if (rules.has("require", lane, metric)) {
        missing.add(lane, metric, `required, but only in ${label}`);
      }
      if (counterpart !== undefined) oneSided.push({ lane, metric, side: label });
    }
  }
  return oneSided;
}

export function matchSides(first: Labelled, second: Labelled, rules: PolicyRules): Matched {
  const a = first.run,
    b = second.run,
    missing = new MissingRows(),
    comparability = new Comparability(a, b, rules);
  const oneSided = survey(first, b, rules, missing).concat(survey(second, a, rules, missing));
  const candidates = pairLanes(a.lanes, b.lanes, (lane, metrics, left, right) => {
    if (metrics.length === 0) missing.add(lane, WHOLE_LANE, "no metric in common");
    return metrics.flatMap((metric): MetricPair[] => {
      const x = left[metric]!, y = right[metric]!;
      if (x.failure !== undefined || y.failure !== undefined) return [];
      const obstacle = comparability.obstacle(lane, kindOf(x, y));
      return [{ lane, metric, a: x, b: y, obstacle, rounds: deltasOf(a, b, x, y) }];
    });
  }).flat();
  // With no lane in common, a difference of conditions may be the very reason.
  if (candidates.length === 0) {
    for (const kind of ["timing", "score"] as const) comparability.obstacle("", kind);
  }
  const seen = [...candidates, ...missing.rows()];
  for (const rule of rules.policy.require) {
    if (!seen.some(({ lane, metric }) => selects(rule, lane, metric))) {
      missing.add(rule.lane, rule.metric, "required, but on neither side");
    }
  }
  return {
    sides: [first.label, second.label],
    candidates,
    missing: missing.rows(),
    differences: [...comparability.differences.values()],
    unknown: sortByCodePoint([...comparability.unknown]),
    one_sided: oneSided.sort(byLaneAndMetric),
  };
}
