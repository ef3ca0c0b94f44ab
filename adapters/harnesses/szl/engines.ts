/** What the two engine harnesses share. */
import type { Json } from "../../../core/json/value.ts";

export const LATENCY = "latency of inference engines";

export const PERCENTILES: readonly string[] = ["p50", "p95", "p99"];

export const UNLIKE_THROUGHPUT =
  "not the same quantity: tok_per_s.p50 is a median timed to the last chunk, mean_throughput_tok_s a mean timed to the end of the stream";

/** The one model that all lanes ran, or else the model of each. */
export function modelOf(models: ReadonlyMap<string, string>): Json | undefined {
  const distinct = [...new Set(models.values())];
  return distinct.length > 1 ? Object.fromEntries(models) : distinct[0];
}
