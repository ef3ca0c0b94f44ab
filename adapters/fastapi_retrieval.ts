/** The unchained RunReceipt that retrieval-bench returns over HTTP, for its `sparse_bm25` lane. */
import { checkContext } from "../core/compare/context.ts";
import { spellNumber } from "../core/json/number.ts";
import { dig, isObject, type Json, type JsonObject } from "../core/json/value.ts";
import { digest } from "../core/json/writer.ts";
import { asHex, asNumber, asObject, mustEqual } from "../core/shape.ts";
import type { Given, Inspection, Producer } from "./producer.ts";
import { bm25Results, RETRIEVAL, statedMetrics } from "./retrieval.ts";
import type { Remarks } from "../core/remarks.ts";
const NO_CHAIN =
  "HTTP response has no native chain; matching hashes do not prove execution, accuracy, or identity";
const NO_QUERY_HASH =
  "Legacy HTTP response omits query_hash; query binding relies on captured request inputs";

const INPUT_HASHES = { corpus: "dataset_hash", queries: "query_hash", qrels: "qrels_hash" };

/** Each input that the response has a hash for, with that hash's member. */
function boundInputs(run: JsonObject): [input: string, member: string][] {
  return Object.entries(INPUT_HASHES).filter(([input]) =>
    input !== "queries" || run.query_hash !== undefined
  );
}

function queryHashState(run: JsonObject): string {
  return run.query_hash === undefined ? "UNVERIFIED_LEGACY" : "MATCHED";
}

/** All that can be checked without the inputs. */
function checkRun(run: JsonObject, context: JsonObject): void {
  mustEqual(run.status, "status", "MEASURED");
  mustEqual(run.lane, "lane", "sparse_bm25");
  for (const [, member] of boundInputs(run)) asHex(run[member], member);
  mustEqual(
    run.result_hash,
    "result_hash",
    digest(asObject(run.metrics, "metrics"), "spaced-ascii"),
    "hashing metrics",
  );
  const parameters = context.parameters as JsonObject;
  const spelled = (key: string): string =>
    spellNumber(asNumber(parameters[key], `context.parameters.${key}`));
  mustEqual(run.model_revision, "model_revision", context.model_revision, "context.model_revision");
  mustEqual(
    run.model_revision,
    "model_revision",
    `bm25-k1=${spelled("k1")}-b=${spelled("b")}`,
    "context.parameters",
  );
  mustEqual(
    dig(run, "config", "top_k"),
    "config.top_k",
    parameters.top_k,
    "context.parameters.top_k",
  );
}

function checkInputs(run: JsonObject, context: JsonObject, inputs: JsonObject): void {
  for (const input of Object.keys(INPUT_HASHES)) {
    const hash = digest(asObject(inputs[input], `inputs.${input}`));
    mustEqual(
      dig(context, "input_hashes", input),
      `context.input_hashes.${input}`,
      hash,
      `hashing inputs.${input}`,
    );
  }
  for (const [input, member] of boundInputs(run)) {
    mustEqual(
      run[member],
      member,
      digest(inputs[input], "spaced-ascii"),
      `hashing inputs.${input}`,
    );
  }
}

export const fastapiRetrieval: Producer = {
  name: "fastapi-retrieval",
  schema: "RunReceipt (unchained HTTP response)",
  needs: ["context", "inputs"],
  detect: (record) =>
    isObject(record) && ["dataset_hash", "qrels_hash", "result_hash"].every((key) => key in record),
  inspect(record: Json): Inspection {
    const run = asObject(record, "the response"),
      hash = digest(asObject(run.metrics, "metrics"), "spaced-ascii");
    mustEqual(run.result_hash, "result_hash", hash, "hashing metrics");
    return {
      hash,
      measurementsHashed: true,
      bound: ["metrics"],
      uncovered: ["lane, status, model and configuration"],
    };
  },
  adapt(record: Json, given: Given): JsonObject {
    const run = asObject(record, "the response"), context = checkContext(given.context);
    checkRun(run, context);
    checkInputs(run, context, asObject(given.inputs, "inputs (corpus, queries and qrels)"));
    return {
      harness: this.name,
      context,
      results: bm25Results(run.metrics, "metrics", given.metrics),
      native_schema: this.schema,
      native_run: run,
      context_assurance: "CALLER_DECLARED_CAPTURE",
      native_query_hash_state: queryHashState(run),
      native_limitations: run.query_hash === undefined ? [NO_CHAIN, NO_QUERY_HASH] : [NO_CHAIN],
    };
  },
  recheck(envelope: JsonObject, remarks: Remarks): void {
    const run = asObject(envelope.native_run, "native_run");
    checkRun(run, checkContext(envelope.context));
    const results = bm25Results(run.metrics, "native_run.metrics", statedMetrics(envelope));
    mustEqual(envelope.results, "results", results, "the native record");
    // Older envelopes do not have this member.
    const state = envelope.native_query_hash_state;
    if (state !== undefined) {
      mustEqual(state, "native_query_hash_state", queryHashState(run), "the native record");
    }
    remarks.notes.add(
      "The envelope does not hold the HTTP request's inputs, so their hashes were not recomputed.",
    );
  },
};
