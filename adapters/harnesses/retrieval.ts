/** What the retrieval adapters share. */
import { spellNumber } from "../../core/json/number.ts";
import {
  dig,
  emptyObject,
  float,
  isNumber,
  isObject,
  type Json,
  type JsonObject,
  toDouble,
} from "../../core/json/value.ts";
import { digest } from "../../core/json/writer.ts";
import { CONTEXT_SCHEMA } from "../../core/measure/context.ts";
import type { Remarks } from "../../core/measure/remarks.ts";
import { Refusal } from "../../core/refusal.ts";
import { asArray, asNumber, asObject, mustEqual } from "../../core/shape.ts";
import { noteFact } from "./producer.ts";

export const RETRIEVAL = "retrieval quality";

export const GRADED =
  "The judgements are graded, so two nDCGs may be different quantities: for grade g, stdlib harnesses gain 2^g - 1 and HTTP ones gain g.";

export const INPUTS = ["corpus", "queries", "qrels"] as const;

/** Each input, and retrieval-bench's member for its hash. */
export const INPUT_HASHES = { corpus: "dataset_hash", queries: "query_hash", qrels: "qrels_hash" };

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

/** Why the other retrieval harness has no metric like this one, if it has none. */
export function unlikeRetrieval(metric: string): string | undefined {
  if (/^(ndcg|recall)@/.test(metric)) return undefined;
  if (/^mrr(@|$)/.test(metric)) {
    return "not the same quantity: mrr is over the whole ranking, mrr@k over the top k";
  }
  return /^map(@|$)/.test(metric)
    ? "not the same quantity: map is over the whole ranking and divides by all relevant documents, map@k over the top k and by at most k"
    : "the other retrieval harness does not measure it";
}

/** The remarks that every `bm25` envelope gets, whichever harness made it. */
export function remarkOnBm25(envelope: JsonObject, result: JsonObject, remarks: Remarks): void {
  remarks.measures = RETRIEVAL;
  warnIfUntied(envelope.context as JsonObject, remarks);
  if (isObject(result.per_query)) remarks.perQuery.set("bm25", result.per_query);
  for (const metric of statedMetrics(envelope)) {
    const reason = unlikeRetrieval(metric);
    if (reason !== undefined) remarks.unmapped.push({ subject: `bm25 / ${metric}`, reason });
  }
}

/** The input fingerprints of a result of szl-retrieval-bench. */
export function noteFingerprints(result: Json | undefined, remarks: Remarks): void {
  for (const input of INPUTS) {
    const hash = dig(result, "input_fingerprints", `${input}_sha256`);
    noteFact(`fingerprint of the ${input}`, hash, remarks);
  }
}

/** The input hashes and model of a run of retrieval-bench. They are not fingerprints. */
export function noteRunHashes(run: JsonObject, remarks: Remarks): void {
  for (const member of ["dataset_hash", "query_hash", "qrels_hash", "model_revision"]) {
    noteFact(member, run[member], remarks);
  }
}

/** The grades of each query. */
function gradesOf(qrels: JsonObject): number[][] {
  return Object.values(qrels).map((judged) =>
    isObject(judged) ? Object.values(judged).filter(isNumber).map(toDouble) : []
  );
}

/** Warns if graded judgements make the two harnesses' nDCG differ. Returns whether it warned. */
export function warnIfGraded(
  qrels: JsonObject,
  metrics: readonly string[],
  remarks: Remarks,
): boolean {
  const graded = metrics.some((name) => name.startsWith("ndcg@")) &&
    gradesOf(qrels).some((list) => list.some((grade) => grade !== 0 && grade !== 1));
  if (graded) remarks.warnings.add(GRADED);
  return graded;
}

/** Remarks on the judgements of a run of retrieval-bench, and says whether they are graded. */
export function noteJudgements(
  qrels: JsonObject,
  metrics: readonly string[],
  remarks: Remarks,
): boolean {
  const averaged = gradesOf(qrels).filter((list) => list.some((grade) => grade > 0));
  remarks.facts.set("number of queries averaged", `${averaged.length}`);
  return warnIfGraded(qrels, metrics, remarks);
}

/** Checks an input against the context's hash of it, if the context has one. */
export function checkNamedInput(context: Json | undefined, input: string, value: Json): void {
  const stated = dig(context, "input_hashes", input);
  if (stated === undefined) return;
  mustEqual(stated, `context.input_hashes.${input}`, digest(value), `hashing inputs.${input}`);
}

/** The two harnesses hash their inputs differently, so their records alone show no link. */
export function warnIfUntied(context: JsonObject, remarks: Remarks): void {
  if (Object.keys(asObject(context.input_hashes, "context.input_hashes")).length > 0) return;
  remarks.warnings.add(
    "The context names no input, so nothing in it ties the sides to one data set. Write it with: context --input NAME=FILE",
  );
}

/** A parameter that the context must have. */
export function parameter(context: JsonObject, name: string): Json {
  const value = dig(context, "parameters", name);
  if (value !== undefined) return value;
  throw new Refusal(
    `context.parameters.${name} is absent`,
    `Give it to the context command as --param NAME=VALUE, here --param ${name}=VALUE.`,
  );
}

/** Checks retrieval-bench's name for a BM25 model against the context. */
export function checkRevision(revision: Json | undefined, path: string, context: JsonObject): void {
  const marked = context.schema === CONTEXT_SCHEMA;
  const [k1, b] = ["k1", "b"].map((key) => {
    const value = asNumber(parameter(context, key), `context.parameters.${key}`);
    return spellNumber(marked ? float(toDouble(value)) : value);
  });
  if (context.model_revision !== undefined) {
    mustEqual(revision, path, context.model_revision, "context.model_revision");
  }
  mustEqual(revision, path, `bm25-k1=${k1}-b=${b}`, "context.parameters");
}
