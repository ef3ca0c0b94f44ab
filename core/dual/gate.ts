/** The gate for two chains. It is apart from their receipt, which must stay the Python package's. */
import type { ChainSide } from "../measure/side.ts";
import { tooLittle } from "../verdict/gate.ts";
import { count } from "../wording.ts";
import type { DualReceipt, LaneRow } from "./receipt.ts";

function failure({ measurements }: ChainSide, label: string): string | undefined {
  const [first, ...others] = measurements.failed();
  if (first === undefined) return undefined;
  const { lane, state, reason } = first, known = /^(FAILED|INVALID|ERROR)$/.test(state);
  const more = others.length > 0 ? `, and ${count(others.length, "more lane")} did not pass` : "";
  const how = known ? state : `in a state that is not known (${state})`;
  return `lane ${lane} is ${how} in ${label}${reason ? ` (${reason})` : ""}${more}`;
}

export function dualShortfall(
  { lanes }: DualReceipt,
  a: ChainSide,
  b: ChainSide,
): string | undefined {
  const sides = [a.measurements.lanes, b.measurements.lanes];
  const total = (size: (row: LaneRow) => number): number =>
    lanes.reduce((sum, row) => sum + size(row), 0);
  const metrics = sides.map((side) => total(({ lane }) => Object.keys(side.get(lane)!).length));
  return failure(a, "A") ?? failure(b, "B") ??
    tooLittle("lane", lanes.length, Math.min(...sides.map(({ size }) => size))) ??
    tooLittle("metric", total((row) => row.metrics_compared ?? 0), Math.min(...metrics));
}
