/** A `self_hash` chain whose last `run` holds a context and a measured `bm25` result. */
import { verifyEmbedded } from "../../core/chain/verifier.ts";
import type { CanonicalBuffer } from "../../core/json/canonical_buffer.ts";
import { dig, isInteger, type Json, type JsonObject } from "../../core/json/value.ts";
import { checkContext } from "../../core/measure/context.ts";
import type { Remarks } from "../../core/measure/remarks.ts";
import { within } from "../../core/refusal.ts";
import { asObject, mustEqual } from "../../core/shape.ts";
import type { Given, Producer } from "./producer.ts";
import { bm25Results, noteFingerprints, remarkOnBm25, statedMetrics } from "./retrieval.ts";

function lastRun(chain: Json | undefined): Json | undefined {
  return Array.isArray(chain) ? dig(chain.at(-1), "run") : undefined;
}

function adapt(chain: Json | undefined, given: Given, bytes?: Uint8Array): JsonObject {
  within("native chain", () => verifyEmbedded(bytes ?? chain, "stdlib"));
  const run = asObject(lastRun(chain), "run");
  const context = checkContext(given.context === undefined ? run.context : given.context);
  mustEqual(context, "context", run.context, "the native run.context");
  const result = asObject(run.result, "run.result");
  mustEqual(result.state, "run.result.state", "MEASURED");
  mustEqual(result.lane, "run.result.lane", "bm25");
  const topK = dig(context, "parameters", "top_k");
  mustEqual(result.k, "run.result.k", topK, "context.parameters.top_k");
  return {
    harness: stdlibRetrieval.name,
    context,
    results: bm25Results(result.aggregate, "run.result.aggregate", given.metrics),
    native_schema: stdlibRetrieval.schema,
    native_chain: chain,
  };
}

export const stdlibRetrieval: Producer = {
  name: "stdlib-retrieval",
  schema: "ReceiptChain.self_hash",
  needs: [],
  detect: (record) => dig(lastRun(record), "context") !== undefined,
  inspect: (chain) => ({
    hash: verifyEmbedded(chain, "stdlib").terminal,
    measurementsHashed: true,
    bound: ["every receipt, with its context"],
    uncovered: ["whether the context is true, which its writer only declared"],
  }),
  adapt: (chain, given) => adapt(chain, given),
  recheck(envelope: JsonObject, remarks: Remarks, receipt: CanonicalBuffer): void {
    const given = { context: envelope.context ?? null, metrics: statedMetrics(envelope) };
    const { results } = adapt(envelope.native_chain, given, receipt.valueBytes("native_chain"));
    mustEqual(envelope.results, "results", results, "the native record");
    const result = dig(lastRun(envelope.native_chain), "result") as JsonObject;
    const { queries } = result;
    remarkOnBm25(envelope, result, remarks);
    if (isInteger(queries)) remarks.facts.set("number of queries averaged", `${queries}`);
    noteFingerprints(result, remarks);
  },
};
