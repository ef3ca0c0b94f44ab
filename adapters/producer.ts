/** What an adapter is: the way from one producer's native record to an envelope, and back. */
import type { CanonicalBuffer } from "../core/json/canonical_buffer.ts";
import { emptyObject, type Json, type JsonObject } from "../core/json/value.ts";
import { Refusal } from "../core/refusal.ts";
import { asArray, asNumber, asObject } from "../core/shape.ts";
import type { Remarks } from "../core/explanation.ts";
/** What the caller supplies beside the record. */
export interface Given {
  context?: Json;
  inputs?: Json;
  metrics?: readonly string[];
}

export interface Producer {
  /** The envelope's `harness`, and the value of `--as`. */
  name: string;
  /** The envelope's `native_schema`. */
  schema: string;
  /** The options that `adapt` needs for it. */
  needs: string;
  detect(record: Json): boolean;
  /** The envelope's payload. */
  adapt(record: Json, given: Given): JsonObject;
  /** Refuses an envelope that its native record contradicts. */
  recheck(envelope: JsonObject, remarks: Remarks, receipt: CanonicalBuffer): void;
}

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
