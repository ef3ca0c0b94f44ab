/** The lanes and metrics of two sides: those that they share, and those that they do not. */
import { sortByCodePoint, sortedKeys } from "../json/string.ts";
import type { Omission } from "../verdict/explanation.ts";

/** Metrics by name, for each lane. The records must inherit nothing. */
export type Lanes<Value> = Map<string, Record<string, Value>>;

/** Judges each shared lane, given its shared metrics. Both come in code point order. */
export function pairLanes<Value, Row>(
  a: Lanes<Value>,
  b: Lanes<Value>,
  judge: (
    lane: string,
    metrics: string[],
    a: Record<string, Value>,
    b: Record<string, Value>,
  ) => Row,
): Row[] {
  const rows: Row[] = [];
  for (const lane of sortByCodePoint([...a.keys()])) {
    const left = a.get(lane)!, right = b.get(lane);
    if (right === undefined) continue;
    const shared = sortedKeys(left).filter((metric) => right[metric] !== undefined);
    rows.push(judge(lane, shared, left, right));
  }
  return rows;
}

/** The lanes, and the metrics of shared lanes, that only `side` has. */
export function onlyIn<Value>(side: Lanes<Value>, other: Lanes<Value>, label: string): Omission[] {
  const omissions: Omission[] = [], reason = `only in ${label}`;
  for (const [lane, metrics] of side) {
    const counterpart = other.get(lane);
    if (counterpart === undefined) omissions.push({ subject: lane, reason });
    else {
      for (const metric of Object.keys(metrics)) {
        if (counterpart[metric] === undefined) {
          omissions.push({ subject: `${lane} / ${metric}`, reason });
        }
      }
    }
  }
  return omissions;
}
