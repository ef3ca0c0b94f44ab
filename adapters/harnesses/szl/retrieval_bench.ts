/** What szl-retrieval-bench prints. Only `comparison.receipt` is hashed, not the lane objects. */
import {
  dig,
  isInteger,
  isObject,
  type Json,
  type JsonObject,
  without,
} from "../../../core/json/value.ts";
import { brief, same } from "../../../core/json/writer.ts";
import type { Remarks } from "../../../core/measure/remarks.ts";
import { Refusal } from "../../../core/refusal.ts";
import { asArray, asObject, asText, mustBe, mustEqual } from "../../../core/shape.ts";
import type { Given, Producer } from "../producer.ts";
import {
  noteFingerprints,
  parameter,
  RETRIEVAL,
  unlikeRetrieval,
  warnIfGraded,
} from "../retrieval.ts";
import { producerOf } from "./factory.ts";
import { type HarnessReading, noteChainValid, openReceipt, Results } from "./reading.ts";
import { checkFingerprints } from "./retrieval_inputs.ts";

/** The unhashed lane objects give per-query scores, unless they contradict the receipt. */
function noteCopy(output: JsonObject, lane: string, scores: JsonObject, remarks: Remarks): void {
  const copy = Object.values(output).find((member) => dig(member, "lane") === lane);
  if (!isObject(copy)) return;
  if (copy.state !== undefined && copy.state !== "MEASURED") {
    const state = brief(copy.state);
    remarks.warnings.add(
      `The unhashed lane object of ${lane} has state ${state}, although the receipt has its scores.`,
    );
  } else if (!same(copy.aggregate, scores)) {
    remarks.warnings.add(
      `The unhashed scores printed for ${lane} differ from the receipt's, and were ignored.`,
    );
  } else if (isObject(copy.per_query)) remarks.perQuery.set(lane, copy.per_query);
  if (lane === "bm25" && isInteger(copy.queries)) {
    remarks.facts.set("number of queries averaged", `${copy.queries}`);
  }
}

function read(record: Json, given: Given, remarks: Remarks): HarnessReading {
  const output = asObject(record, "the output");
  const comparison = asObject(output.comparison, "comparison");
  if (comparison.receipt === undefined) {
    const { state, reason } = comparison;
    throw new Refusal(
      `the comparison has no receipt: its state is ${brief(state)}, its reason ${brief(reason)}`,
    );
  }
  const { hash, run } = openReceipt(comparison.receipt, "comparison.receipt");
  mustEqual(run.type, "run.type", "comparison");
  const result = asObject(run.result, "run.result"), { k } = result;
  mustEqual(without(comparison, "receipt"), "comparison", result, "the receipt");
  mustEqual(result.state, "run.result.state", "MEASURED");
  if (!isInteger(k) || k < 1) mustBe("a positive integer", k, "run.result.k");
  const results = new Results(remarks), fingerprinted = result.input_fingerprints !== undefined;
  asArray(result.leaderboard, "run.result.leaderboard").forEach((item, index) => {
    const path = `run.result.leaderboard[${index}]`, row = asObject(item, path);
    const lane = asText(row.lane, `${path}.lane`), scores = without(row, "lane", "run_id");
    results.measured(
      lane,
      Object.entries(scores).map(([label, value]) => {
        // Version 0.2.0 writes @10 whatever k is.
        const name = run.harness === undefined ? label.replace(/@10$/, `@${k}`) : label;
        return [name, value, unlikeRetrieval(name)];
      }),
    );
    noteCopy(output, lane, scores, remarks);
  });
  remarks.measures = RETRIEVAL;
  noteFingerprints(result, remarks);
  noteChainValid(output, remarks);
  const matched = checkFingerprints(result, given, remarks);
  if (matched.includes("qrels")) {
    warnIfGraded(dig(given.inputs, "qrels") as JsonObject, given.metrics ?? [`ndcg@${k}`], remarks);
  }
  return {
    hash,
    measurementsHashed: true,
    bound: ["the leaderboard's scores", "k", ...fingerprinted ? ["the input fingerprints"] : []],
    uncovered: [
      "the lane objects, with their per-query scores",
      "the machine, the models and the BM25 parameters",
      ...fingerprinted ? [] : ["the inputs"],
    ],
    results,
    retrieval: true,
    usedInputs: matched.length > 0,
    checkContext: (context) =>
      mustEqual(parameter(context, "top_k"), "context.parameters.top_k", k, "run.result.k"),
  };
}

export const retrievalBench: Producer = producerOf({
  name: "szl-retrieval-bench",
  schema: "szl-retrieval-bench stdout",
  detect: (record) =>
    dig(record, "comparison", "receipt") !== undefined ||
    (dig(record, "bm25") !== undefined && dig(record, "comparison") !== undefined),
  read,
});
