/** What the two retrieval adapters of the Python package share. */
import { emptyObject, type Json, type JsonObject } from "../core/json/value.ts";
import { Refusal } from "../core/refusal.ts";
import { asArray, asNumber, asObject } from "../core/shape.ts";

export const RETRIEVAL = "retrieval quality";

/** The single result of a retrieval envelope, with the named metrics of the object at `path`. */
export function bm25Results(
  native: Json | undefined,
  path: string,
  names: readonly string[] = ["ndcg@10", "recall@10"],
): Json[] {
  if (names.length === 0) throw new Refusal("no metric is named");
  const available = asObject(native, path), metrics = emptyObject();
  for (const name of names) {
    if (available[name] === undefined) {
      const hint = `Name the metrics to take from: ${Object.keys(available).join(", ")}.`;
      throw new Refusal(`${path} has no metric ${name}`, hint);
    }
    metrics[name] = asNumber(available[name], `${path}.${name}`);
  }
  return [{ state: "MEASURED", lane: "bm25", metrics }];
}

/** The metrics that a retrieval envelope took from its native record. */
export function statedMetrics(envelope: JsonObject): string[] {
  const result = asObject(asArray(envelope.results, "results")[0], "results[0]");
  return Object.keys(asObject(result.metrics, "results[0].metrics"));
}
