/** One row of a report: one metric of one lane on two sides, and its verdict. */
import { float, type JsonNumber } from "../json/value.ts";
import type { Direction, Measure, MetricKind } from "../measure/run.ts";
import type { NoiseTest } from "../stats/noise.ts";
import { judgeIntervals, type Paired, type SequentialTest } from "../stats/sequential.ts";
import { relativeDelta, scaleOf, signed } from "../verdict/delta.ts";
import type { IntactVerdict } from "../verdict/verdict.ts";
import { type PairedReading, pairedReading } from "./paired.ts";
import type { PolicyRules } from "./rules.ts";

export const TOO_NOISY = "too noisy to tell";
/** No change could have been shown, however large, so no gate lets this through. */
export const TOO_FEW = "too few rounds to tell";

/** Whether more samples or rounds could settle a row. */
export function isOpen({ reason }: Pick<ReceiptRow, "reason">): boolean {
  return reason === TOO_NOISY || reason === TOO_FEW;
}

/** One side's part in a row. */
export type RowValue = {
  value: JsonNumber;
  unit: string;
  n?: number;
  stddev?: JsonNumber;
  stderr?: JsonNumber;
  items?: number;
};

export type ReceiptRow = {
  lane: string;
  metric: string;
  verdict: IntactVerdict;
  /** Why it is INCOMPARABLE. */
  reason?: string;
  kind?: MetricKind;
  better?: Direction;
  a?: RowValue;
  b?: RowValue;
  /** `b - a` as a share of the larger, like `tolerance` and `interval`. */
  delta?: JsonNumber;
  tolerance?: JsonNumber;
  interval?: JsonNumber[];
  paired?: PairedReading;
};

/** A metric that both sides have a value for. */
export interface MetricPair {
  lane: string;
  metric: string;
  a: Measure;
  b: Measure;
  /** Why it cannot be judged, if it cannot. */
  obstacle?: string;
  /** If the sides are paired: the delta of each round, or what a stored row says they came to. */
  rounds?: number[] | Paired;
}

export function kindOf(a: Measure, b: Measure): MetricKind {
  return a.kind === "timing" ? a.kind : b.kind;
}

function reading({ value, unit, spread, stderr, items }: Measure): RowValue {
  return {
    value,
    unit,
    n: spread?.n,
    stddev: spread && float(spread.stddev),
    stderr: stderr === undefined ? undefined : float(stderr),
    items,
  };
}

/** Whether judging it counts as one of the tests that the noise test corrects for. */
export function isTested(
  { a, b, obstacle, rounds }: MetricPair,
  { edition }: PolicyRules,
): boolean {
  const sampled = edition < 2 ? a.spread && b.spread : a.spread ?? b.spread;
  return obstacle === undefined && a.unit === b.unit && (rounds ?? sampled) !== undefined;
}

export function judgePaired(row: ReceiptRow, paired: Paired, tolerance: number): ReceiptRow {
  const { median, plain, widened } = paired;
  const judged = { ...row, delta: float(median), paired: pairedReading(paired) };
  if (plain === undefined || widened === undefined) return { ...judged, reason: TOO_FEW };
  const [verdict, interval] = judgeIntervals(plain, widened, tolerance);
  const reason = verdict === "INCOMPARABLE" ? TOO_NOISY : undefined;
  return { ...judged, verdict, reason, interval: interval.map(float) };
}

/** Without a `sequential` test, rounds are taken as independent samples. */
export function judgeRow(
  candidate: MetricPair,
  rules: PolicyRules,
  noise: NoiseTest,
  sequential?: SequentialTest,
): ReceiptRow {
  const { lane, metric, a, b, obstacle, rounds } = candidate,
    kind = kindOf(a, b),
    scale = scaleOf(a.value, b.value);
  const tolerance = rules.tolerance(lane, metric, kind, scale);
  const stated = a.better ?? b.better;
  const better = rules.better(lane, metric) ??
    (stated === (b.better ?? stated) ? stated : undefined);
  const row: ReceiptRow = {
    lane,
    metric,
    verdict: "INCOMPARABLE",
    reason: obstacle,
    kind,
    better,
    a: reading(a),
    b: reading(b),
  };
  if (a.unit !== b.unit) return { ...row, reason: "the units differ" };
  const delta = signed(relativeDelta(a.value, b.value), a.value, b.value);
  row.delta = float(delta);
  row.tolerance = float(tolerance);
  if (sequential && rounds && obstacle === undefined) {
    const paired = Array.isArray(rounds) ? sequential.summarise(rounds) : sequential.settle(rounds);
    return judgePaired(row, paired, tolerance);
  }
  if (isTested(candidate, rules)) {
    const [verdict, interval] = noise.judge(a.spread, b.spread, scale, delta, tolerance);
    row.verdict = verdict;
    row.interval = interval.map(float);
    if (verdict === "INCOMPARABLE") row.reason = TOO_NOISY;
  } else if (obstacle === undefined) {
    row.verdict = Math.abs(delta) <= tolerance ? "CONSISTENT" : "DIVERGENT";
  }
  return row;
}
