/** The statistics of one of vitest's benchmarks. Its times are in milliseconds. */
import type { JsonObject } from "../../../core/json/value.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { amount, count, isAbsent, meanWithSpread } from "../timings/values.ts";
import { cost } from "../timings/vocabulary.ts";

export function readResult(run: RunBuilder, lane: string, result: JsonObject, at: string): void {
  // vitest lists a benchmark that threw, and even ranks it, but gives it no statistics.
  if (isAbsent(result.mean) || !isAbsent(result.error)) {
    return run.fail(lane, "it has no result, so it threw or did not finish");
  }
  const n = isAbsent(result.sampleCount)
    ? count(result.df, `${at}.df`) + 1
    : count(result.sampleCount, `${at}.sampleCount`);
  if (n === 0) return run.fail(lane, "it has no samples");
  const stddev = n > 1 ? amount(result.sd, `${at}.sd`) : undefined;
  const mean = meanWithSpread(amount(result.mean, `${at}.mean`), stddev, n);
  run.add(lane, "time", cost("ms", true), mean);
  for (const key of ["min", "median", "p75", "p99"]) {
    if (isAbsent(result[key])) continue;
    run.add(lane, `${key}_time`, cost("ms"), { value: amount(result[key], `${at}.${key}`) });
  }
}
