/** A change against the first side, as people say it. */
import { count, percent } from "../wording.ts";
import type { MetricRow } from "./explanation.ts";

/** From this ratio on, a pace is said as a ratio. Anything else is from double on. */
const SAID_AS_RATIO = 1.1;

/** `b / a`, where that means something. */
export function ratioOf(a: number, b: number): { ratio?: number } {
  return a > 0 && b >= 0 && Number.isFinite(b / a) ? { ratio: b / a } : {};
}

/** `1.40×`, `10.0×`, `1,200×`. */
export function times(ratio: number): string {
  return `${
    ratio < 1000 ? ratio.toPrecision(3) : count(Number(ratio.toPrecision(3)), "", "").trim()
  }×`;
}

export function signedPercent(share: number): string {
  return (share > 0 ? "+" : "") + percent(share);
}

/** For a time or a rate, the word for more of it and the word for less. */
export function paceWords(
  { metric, unit = "" }: Pick<MetricRow, "metric" | "unit">,
): [more: string, less: string] | undefined {
  if (unit.endsWith("/s") || (unit === "" && metric === "throughput")) return ["faster", "slower"];
  const isTime = /^[nµm]?s$/.test(unit) ||
    (unit === "" && /^(time|latency|duration)$/.test(metric));
  return isTime ? ["slower", "faster"] : undefined;
}

/** `1.40× slower`, `3.00× higher` or `+4.1%`. */
export function saidRatio(ratio: number, pace?: [string, string]): string {
  const size = Math.max(ratio, 1 / ratio);
  if (size < (pace ? SAID_AS_RATIO : 2) || size === Infinity) return signedPercent(ratio - 1);
  return `${times(size)} ${(pace ?? ["higher", "lower"])[ratio > 1 ? 0 : 1]}`;
}

export function changeOf(
  row: Pick<MetricRow, "metric" | "unit" | "a" | "b" | "ratio" | "delta">,
): string {
  const { a, b, ratio, delta } = row;
  if (ratio !== undefined) return saidRatio(ratio, paceWords(row));
  if (Number.isNaN(a)) return Number.isNaN(delta) ? "" : `±${percent(Math.abs(delta))}`;
  return a === b
    ? "0%"
    : `${b > a ? "+" : ""}${Number((b - a).toPrecision(3))} ${row.unit ?? ""}`.trim();
}

/** A wide tolerance is also shown as the ratio that it allows. */
export function saidTolerance(tolerance: number): string {
  if (tolerance > 100) return "over 10000%";
  const wide = tolerance >= 0.1 && tolerance < 1;
  return percent(tolerance) + (wide ? ` (${times(1 / (1 - tolerance))})` : "");
}

/** Whether a row agrees although its rise, which is a share of the smaller value, exceeds the tolerance. */
export function agreesUpwards(
  { verdict, ratio = 1, ratioInterval, tolerance }: MetricRow,
): boolean {
  return verdict === "CONSISTENT" && tolerance < 1 &&
    Math.max(ratio, ratioInterval?.[1] ?? 1) - 1 > tolerance;
}

/** A row's tolerance. Where its rise would seem to be past that, it is given as the rise that it allows. */
export function saidLimit(row: MetricRow): string {
  if (!agreesUpwards(row)) return saidTolerance(row.tolerance);
  const limit = 1 / (1 - row.tolerance);
  return changeOf(row).includes("×") ? times(limit) : signedPercent(limit - 1);
}
