/** What the readers of load tests share: how requests are timed, and what a failed one means. */
import type { ObservedValue, RunBuilder } from "../../../core/measure/run_builder.ts";
import { cost, rate } from "../timings/vocabulary.ts";

/** A failed request is often fast, and losing the slow ones improves the rest. */
const MOST_FAILED = 0.01;

/** How many of some requests or checks failed. */
export interface FailureCount {
  failed: number;
  total: number;
  /** What was counted, in the plural. */
  of: string;
}

/**
 * Any failure keeps the comparison from passing. A few spoil only `metric`, which a policy can
 * ignore by name. More spoil the timings too, and then the reason is returned.
 */
export function addFailures(
  run: RunBuilder,
  lane: string,
  metric: string,
  { failed, total, of }: FailureCount,
): string | undefined {
  const failure = `${failed} of ${total} ${of} failed`;
  const observed = failed > 0 ? { failure } : { value: 0 };
  run.add(lane, metric, { kind: "score", better: "lower" }, observed);
  return failed > MOST_FAILED * total ? failure : undefined;
}

/** The percentile that a statistic such as `p95`, `p(95)` or `median` is, or NaN. */
function percentOf(name: string): number {
  return /^med(ian)?$/.test(name) ? 50 : Number(/^p\(?([\d.]+)\)?$/.exec(name)?.[1]);
}

/**
 * A mean of `n` times, with the least spread that their extremes and percentiles allow. Summaries
 * give no deviation, and with none at all, one slow request would pass for a change.
 */
export function withLeastSpread(
  mean: number,
  n: number,
  statistics: Record<string, number | undefined>,
): ObservedValue {
  const { min = mean, max = mean } = statistics;
  // For each time above the mean, how many of the times are at least as long.
  const tails = Object.entries(statistics)
    .map(([name, time = NaN]) => ({ time, size: Math.floor(n * (100 - percentOf(name)) / 100) }))
    .concat({ time: max, size: 1 })
    .filter(({ time, size }) => time > mean && size > 0)
    .sort((a, b) => a.size - b.size);
  let squares = min < mean ? (mean - min) ** 2 : 0;
  let counted = 0;
  for (const { time, size } of tails) {
    squares += (size - counted) * (time - mean) ** 2;
    counted = size;
  }
  if (!(n >= 2) || squares === 0) return { value: mean };
  return { value: mean, stddev: Math.sqrt(squares / (n - 1)), n };
}

/** The requests of one name. Times are in milliseconds. */
export interface RequestSummary {
  /** Absent if the file does not count them. */
  counts?: [failed: number, total: number];
  /** A bare number is a mean whose spread the file does not give. */
  time: ObservedValue | number;
  /** Further statistics of the time, by a name such as `p95`. */
  statistics: Record<string, number | undefined>;
  perSecond?: number;
}

/** Only the mean is a headline: tails are noisy, and the rate is mostly the script's choice. */
export function addRequests(run: RunBuilder, lane: string, requests: RequestSummary): void {
  const { counts, time, statistics, perSecond } = requests;
  if (counts !== undefined) {
    const [failed, total] = counts;
    const failure = total === 0
      ? "no request was made"
      : addFailures(run, lane, "error_rate", { failed, total, of: "requests" });
    if (failure !== undefined) return run.fail(lane, failure);
  }
  const observed = typeof time === "number"
    ? withLeastSpread(time, counts?.[1] ?? NaN, statistics)
    : time;
  run.add(lane, "time", cost("ms", true), observed);
  for (const [name, value] of Object.entries(statistics)) {
    if (Number.isFinite(value)) run.add(lane, `${name}_time`, cost("ms"), { value: value! });
  }
  if (!Number.isFinite(perSecond)) return;
  run.add(lane, "throughput", rate("requests/s"), { value: perSecond! });
}

/** The extremes and the usual percentiles, by nearest rank. */
export function statisticsOf(times: number[]): Record<string, number | undefined> {
  const sorted = Float64Array.from(times).sort();
  const at = (percent: number): number | undefined =>
    sorted[Math.max(0, Math.ceil(percent * sorted.length / 100) - 1)];
  return { min: at(0), median: at(50), p90: at(90), p95: at(95), p99: at(99), max: at(100) };
}
