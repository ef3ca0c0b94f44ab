/** Rebuilds the sides of a stored report from what its rows show of them. */
import { emptyObject, toDouble } from "../json/value.ts";
import { rowKey, WHOLE_LANE } from "../measure/lanes.ts";
import { emptyRun, type Measure } from "../measure/run.ts";
import { NameMap } from "../name_map.ts";
import { Refusal } from "../refusal.ts";
import type { Labelled, Pair } from "./pair.ts";
import type { RowValue } from "./row.ts";
import type { PolicyRules } from "./rules.ts";

/** Stands for the cause of a failure, which only the input knows. */
export const ANY_CAUSE = "…";

/** A metric that a side has, but whose value no row shows. */
const UNSEEN: Measure = { value: 0, unit: "", kind: "score", headline: true };

function measureOf({ value, unit, n, stddev, stderr, items }: RowValue): Measure {
  return {
    ...UNSEEN,
    value,
    unit,
    spread: n === undefined ? undefined : { n: toDouble(n), stddev: toDouble(stddev!) },
    stderr: stderr === undefined ? undefined : toDouble(stderr),
    items: items === undefined ? undefined : toDouble(items),
  };
}

function emptySide(label: string): Labelled {
  const selection = { ignored: [], unasked: new Set<string>(), unaskedFailures: new Set<string>() };
  return { label, run: { ...emptyRun(), ...selection } };
}

function laneOf({ run: { lanes } }: Labelled, lane: string): Record<string, Measure> {
  return lanes.get(lane) ?? lanes.set(lane, emptyObject()).get(lane)!;
}

/** Refuses a name that the policy would have ignored or renamed. */
function checkSelected({ run }: Labelled, rules: PolicyRules, path: string): void {
  const [laneGone, metricGone] = (["lanes", "metrics"] as const).map((list) => {
    const aliases = rules.policy.aliases[list], given = new Set(Object.values(aliases));
    return (name: string): boolean => aliases[name] !== undefined && !given.has(name);
  });
  const check = (lane: string, metric?: string): void => {
    const renamed = laneGone!(lane) || (metric !== undefined && metricGone!(metric));
    if (!renamed && !rules.has("ignore", lane, metric ?? WHOLE_LANE)) return;
    const name = JSON.stringify(metric === undefined ? lane : `${lane} / ${metric}`);
    throw new Refusal(`${path} has ${name}, which the policy ${renamed ? "renames" : "ignores"}`);
  };
  for (const lane of run.failed.keys()) check(lane);
  for (const [lane, metrics] of run.lanes) {
    check(lane);
    for (const metric of Object.keys(metrics)) {
      check(lane, metric);
      // Asking marks the entries that match as used.
      rules.has("include", lane, metric);
    }
  }
}

/** Notes a metric of a side. The first value seen is kept, so a contradiction shows later. */
function put(side: Labelled, lane: string, metric: string, measure: Measure): void {
  const metrics = laneOf(side, lane);
  if ((metrics[metric] ?? UNSEEN) === UNSEEN) metrics[metric] = measure;
}

/** Each side by its label, with all that any pair says of it. */
export type StatedSides = Map<string, Labelled>;

export function shownSides(pairs: Pair[]): StatedSides {
  const shown: StatedSides = new Map(
    pairs.flatMap(({ sides }) => sides).map((label) => [label, emptySide(label)]),
  );
  for (const { sides, rows, one_sided } of pairs) {
    for (const [index, label] of sides.entries()) {
      const side = shown.get(label)!;
      for (const { lane, metric, a, b, reason = "" } of rows) {
        // A cause may hold any text, so only the first clause of a reason is sure to be one.
        const says = (clause: string): boolean => reason.startsWith(`${clause} in ${label}`);
        if (a !== undefined) put(side, lane, metric, measureOf(index === 0 ? a : b!));
        else if (says("failed")) side.run.failed.set(lane, ANY_CAUSE);
        else if (says("no value")) put(side, lane, metric, { ...UNSEEN, failure: ANY_CAUSE });
        else if (says("required, but only")) put(side, lane, metric, UNSEEN);
      }
      for (const { lane, metric } of one_sided.filter((entry) => entry.side === label)) {
        if (metric === undefined) laneOf(side, lane);
        else put(side, lane, metric, UNSEEN);
      }
    }
  }
  return shown;
}

function copied({ label, run }: Labelled): Labelled {
  const side = emptySide(label);
  for (const [lane, metrics] of run.lanes) Object.assign(laneOf(side, lane), metrics);
  for (const [lane, cause] of run.failed) side.run.failed.set(lane, cause);
  return side;
}

/** The least that two sides must have held to give `pair`, without their conditions. */
export function rebuildSides(
  pair: Pair,
  shown: StatedSides,
  rules: PolicyRules,
  path: string,
): [Labelled, Labelled] {
  const first = copied(shown.get(pair.sides[0])!);
  const second = copied(shown.get(pair.sides[1])!);
  const alone = new NameMap<boolean>(), lackedBySecond = new NameMap<boolean>();
  for (const entry of pair.one_sided) {
    const ofFirst = entry.side === first.label;
    alone.set(rowKey(entry), true);
    if (ofFirst) lackedBySecond.set(entry.lane, true);
    if (entry.metric !== undefined) laneOf(ofFirst ? second : first, entry.lane);
  }
  for (const { lane, metric, a, reason = "" } of pair.rows) {
    if (a !== undefined) continue;
    const alsoFailed = metric === WHOLE_LANE &&
      /^(?:failed|no value) in (.)/.exec(reason)?.[1] === first.label &&
      reason.includes(`; failed in ${second.label}: `);
    if (alsoFailed && !lackedBySecond.has(lane)) second.run.failed.set(lane, ANY_CAUSE);
    // A metric without a value is on both sides, unless it is listed as one-sided.
    if (
      reason.startsWith("no value") && !alone.has(rowKey({ lane })) &&
      !alone.has(rowKey({ lane, metric }))
    ) {
      for (const side of [first, second]) put(side, lane, metric, UNSEEN);
    }
  }
  for (const side of [first, second]) checkSelected(side, rules, path);
  return [first, second];
}
