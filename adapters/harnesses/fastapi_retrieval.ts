/** The unchained RunReceipt that retrieval-bench returns over HTTP, for its `sparse_bm25` lane. */
import {
  dig,
  isNumber,
  isObject,
  type Json,
  type JsonObject,
  toDouble,
} from "../../core/json/value.ts";
import { digest } from "../../core/json/writer.ts";
import { checkContext, CONTEXT_SCHEMA } from "../../core/measure/context.ts";
import type { Remarks } from "../../core/measure/remarks.ts";
import { asHex, asObject, asText, mustBe, mustEqual } from "../../core/shape.ts";
import type { Given, Inspection, Producer } from "./producer.ts";
import {
  bm25Results,
  checkNamedInput,
  checkRevision,
  GRADED,
  INPUT_HASHES,
  INPUTS,
  noteJudgements,
  noteRunHashes,
  parameter,
  remarkOnBm25,
  statedMetrics,
} from "./retrieval.ts";

const NO_CHAIN =
  "HTTP response has no native chain; matching hashes do not prove execution, accuracy, or identity";
const NO_QUERY_HASH =
  "Legacy HTTP response omits query_hash; query binding relies on captured request inputs";

/** Each input that the response has a hash for, with that hash's member. */
function boundInputs(run: JsonObject): [input: string, member: string][] {
  return Object.entries(INPUT_HASHES).filter(([input]) =>
    input !== "queries" || run.query_hash !== undefined
  );
}

function queryHashState(run: JsonObject): string {
  return run.query_hash === undefined ? "UNVERIFIED_LEGACY" : "MATCHED";
}

/** Checks the form of the input hashes, then recomputes and returns the hash of the metrics. */
function checkHashes(run: JsonObject): string {
  for (const [, member] of boundInputs(run)) asHex(run[member], member);
  const hash = digest(asObject(run.metrics, "metrics"), "spaced-ascii");
  mustEqual(run.result_hash, "result_hash", hash, "hashing metrics");
  return hash;
}

/** All that can be checked without the inputs. */
function checkRun(run: JsonObject, context: JsonObject): void {
  mustEqual(run.status, "status", "MEASURED");
  mustEqual(run.lane, "lane", "sparse_bm25");
  checkHashes(run);
  checkRevision(run.model_revision, "model_revision", context);
  const topK = parameter(context, "top_k");
  mustEqual(dig(run, "config", "top_k"), "config.top_k", topK, "context.parameters.top_k");
}

function checkInputs(run: JsonObject, context: JsonObject, inputs: JsonObject): void {
  for (const input of INPUTS) {
    checkNamedInput(context, input, asObject(inputs[input], `inputs.${input}`));
  }
  for (const [input, member] of boundInputs(run)) {
    const hash = digest(inputs[input], "spaced-ascii");
    mustEqual(run[member], member, hash, `hashing inputs.${input}`);
  }
}

function warnIfMislabelled(run: JsonObject, metrics: string[], remarks: Remarks): void {
  const cut = dig(run, "config", "top_k");
  for (const name of metrics) {
    if (isNumber(cut) && Number(name.split("@")[1]) > toDouble(cut)) {
      remarks.warnings.add(`${name} is mislabelled: rankings were cut to ${toDouble(cut)} first.`);
    }
  }
}

function inspect(record: Json, _given: Given, remarks: Remarks): Inspection {
  const run = asObject(record, "the response"), { status } = run;
  asText(run.lane, "lane");
  if (status === "BLOCKED" || status === "FAILED") {
    for (const member of ["metrics", "result_hash"]) mustEqual(run[member], member, null);
    remarks.notes.add(
      `A ${status} run measures nothing and has no hash of its own. The hash given is the whole record's.`,
    );
    return { hash: digest(run), measurementsHashed: false, bound: [], uncovered: ["everything"] };
  }
  if (status !== "MEASURED") mustBe("MEASURED, BLOCKED or FAILED", status, "status");
  const hash = checkHashes(run);
  remarks.notes.add("The inputs are not in the record, so their hashes were not recomputed.");
  const uncovered = ["the lane, status, model and configuration", "the machine"];
  if (run.query_hash === undefined) uncovered.push("the queries");
  if (run.per_query !== undefined) uncovered.push("the per-query scores");
  return { hash, measurementsHashed: true, bound: ["the metrics"], uncovered };
}

export const fastapiRetrieval: Producer = {
  name: "fastapi-retrieval",
  schema: "RunReceipt (unchained HTTP response)",
  needs: ["context", "inputs"],
  detect: (record) =>
    isObject(record) && ["dataset_hash", "qrels_hash", "result_hash"].every((key) => key in record),
  inspect,
  adapt(record: Json, given: Given, remarks: Remarks): JsonObject {
    const run = asObject(record, "the response"), context = checkContext(given.context);
    checkRun(run, context);
    checkInputs(run, context, asObject(given.inputs, "inputs (corpus, queries and qrels)"));
    const results = bm25Results(run.metrics, "metrics", given.metrics);
    const qrels = dig(given.inputs, "qrels") as JsonObject;
    const graded = noteJudgements(qrels, statedMetrics({ results }), remarks);
    return {
      harness: this.name,
      context,
      results,
      native_schema: this.schema,
      native_run: run,
      context_assurance: "CALLER_DECLARED_CAPTURE",
      native_query_hash_state: queryHashState(run),
      native_limitations: run.query_hash === undefined ? [NO_CHAIN, NO_QUERY_HASH] : [NO_CHAIN],
      // Without our schema in the context, the envelope must equal the Python package's exactly.
      ...graded && context.schema === CONTEXT_SCHEMA ? { graded_judgements: true } : {},
    };
  },
  recheck(envelope: JsonObject, remarks: Remarks): void {
    const run = asObject(envelope.native_run, "native_run");
    const context = checkContext(envelope.context);
    checkRun(run, context);
    const results = bm25Results(run.metrics, "native_run.metrics", statedMetrics(envelope));
    mustEqual(envelope.results, "results", results, "the native record");
    // Older envelopes do not have this member.
    const state = envelope.native_query_hash_state;
    if (state !== undefined) {
      mustEqual(state, "native_query_hash_state", queryHashState(run), "the native record");
    }
    remarkOnBm25(envelope, run, remarks);
    noteRunHashes(run, remarks);
    warnIfMislabelled(run, statedMetrics(envelope), remarks);
    if (envelope.graded_judgements === true) remarks.warnings.add(GRADED);
    if (INPUTS.some((input) => !dig(envelope, "context", "input_hashes", input))) {
      remarks.notes.add(
        "The context does not name all of corpus, queries and qrels, so nothing ties it to the HTTP request's.",
      );
    }
    remarks.notes.add(
      "The envelope does not hold the HTTP request's inputs, so their hashes were not recomputed.",
    );
  },
};
