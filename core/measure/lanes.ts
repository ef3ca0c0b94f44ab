/** The lanes and metrics of two sides: those that they share, and those that they do not. */
import { sortByCodePoint, sortedKeys } from "../json/string.ts";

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

/** Stands for every metric of a lane. */
export const WHOLE_LANE = "*";

/** A whole lane, or one metric of it. */
export type RowName = { lane: string; metric?: string };

/** A lane, or a metric of a shared lane, that only `side` has. */
export type OneSided = RowName & { side: string };

/** A key that differs for any two lanes, or metrics of lanes. */
export function rowKey({ lane, metric }: RowName): string {
  return JSON.stringify([lane, metric]);
}

export function subjectOf({ lane, metric }: RowName): string {
  return metric === undefined || metric === WHOLE_LANE ? lane : `${lane} / ${metric}`;
}

/** What `own`, the side called `side`, has and `other` lacks. */
export function onlyIn<Value>(own: Lanes<Value>, other: Lanes<Value>, side: string): OneSided[] {
  const found: OneSided[] = [];
  for (const [lane, metrics] of own) {
    const counterpart = other.get(lane);
    if (counterpart === undefined) found.push({ lane, side });
    else {
      for (const metric of Object.keys(metrics)) {
        if (counterpart[metric] === undefined) found.push({ lane, metric, side });
      }
    }
  }
  return found;
}
