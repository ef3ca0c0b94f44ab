/** A chain of plane receipts. It fixes no lane or metric names, so few can be mapped. */
import { verifyEmbedded } from "../../../core/chain/verifier.ts";
import { dig, isNumber, type Json, type JsonObject } from "../../../core/json/value.ts";
import { canonicalText, digest } from "../../../core/json/writer.ts";
import type { Remarks } from "../../../core/measure/remarks.ts";
import { within } from "../../../core/refusal.ts";
import { asObject, asText, mustBe, mustEqual } from "../../../core/shape.ts";
import { type Given, noteFact, type Producer } from "../producer.ts";
import {
  checkRevision,
  noteJudgements,
  noteRunHashes,
  RETRIEVAL,
  unlikeRetrieval,
} from "../retrieval.ts";
import { producerOf } from "./factory.ts";
import { checkMac } from "./plane_mac.ts";
import { type HarnessReading, oneOf, Results, STATES, UNMAPPED } from "./reading.ts";
import { checkRunHashes } from "./retrieval_inputs.ts";

const PLANES = ["engine", "retrieval", "quant", "calibration"];
const SCORE = /^(recall|mrr|map|ndcg)@\d+$/;
const UNDEFINED_METRIC = "it has no known definition outside this plane and method";

/** A receipt whose required members have been checked. */
interface Entry {
  index: number;
  lane: string;
  plane: string;
  /** PROMOTED counts as MEASURED. */
  state: string;
  metrics: JsonObject;
  receipt: JsonObject;
}

function scoresOf(metrics: JsonObject): [string, Json | undefined][] {
  return Object.entries(metrics).filter(([name]) => SCORE.test(name));
}

function entryOf(receipt: JsonObject, index: number): Entry {
  const plane = oneOf(receipt.plane, "plane", PLANES), method = asText(receipt.method, "method");
  const status = oneOf(receipt.status, "status", [...STATES, "PROMOTED"]);
  const metrics = asObject(receipt.metrics, "metrics");
  asObject(receipt.machine, "machine");
  asText(receipt.measured_at, "measured_at");
  if (status === "MEASURED" && Object.keys(metrics).length === 0) {
    mustBe("a non-empty object", metrics, "metrics");
  }
  if (plane === "retrieval" && metrics.result_hash !== undefined) {
    const hash = digest(Object.fromEntries(scoresOf(metrics)), "spaced-ascii");
    mustEqual(metrics.result_hash, "metrics.result_hash", hash, "hashing the scores");
  }
  const named = typeof metrics.lane === "string" ? ` (${metrics.lane})` : "";
  const lane = plane === "retrieval" && metrics.lane === "sparse_bm25"
    ? "bm25"
    : `${plane}: ${method}${named}`;
  const state = status === "PROMOTED" ? "MEASURED" : status;
  return { index, lane, plane, state, metrics, receipt };
}

function addEntry(entry: Entry, results: Results, remarks: Remarks): void {
  const { lane, state, metrics, receipt } = entry;
  if (state !== "MEASURED") return results.unmeasured(lane, state, receipt.reason);
  if (receipt.schema_version !== undefined) {
    return results.unmeasured(lane, UNMAPPED, "the v3 metrics have no known definition");
  }
  remarks.facts.set(`machine of ${lane}`, canonicalText(receipt.machine));
  if (lane === "bm25") {
    noteRunHashes(metrics, remarks);
    const scores = scoresOf(metrics);
    return results.measured(lane, scores.map(([key, value]) => [key, value, unlikeRetrieval(key)]));
  }
  const entries = Object.entries(metrics);
  for (const [name, value] of entries) noteFact(`${name} of ${lane}`, value, remarks);
  const numbers = entries.filter(([, value]) => isNumber(value));
  results.measured(lane, numbers.map(([name, value]) => [name, value, UNDEFINED_METRIC]));
}

/** Checks the given inputs against the `bm25` receipt, or else against the latest of `entries`. */
function checkInputs(entries: Entry[], given: Given, remarks: Remarks): boolean {
  const entry = entries.find(({ lane }) => lane === "bm25") ??
    entries.toSorted((a, b) => a.index - b.index).at(-1);
  if (entry === undefined) return false;
  const { index, metrics } = entry;
  const matched = within(`receipt ${index}`, () => checkRunHashes(metrics, given, remarks));
  if (matched.includes("qrels")) {
    const qrels = dig(given.inputs, "qrels") as JsonObject;
    noteJudgements(qrels, given.metrics ?? Object.keys(metrics), remarks);
  }
  if (matched.length > 0 && entries.length > 1) {
    remarks.warnings.add(`Only the input hashes of receipt ${index} were recomputed.`);
  }
  return matched.length > 0;
}

function read(record: Json, given: Given, remarks: Remarks): HarnessReading {
  const { terminal } = within("native chain", () => verifyEmbedded(record, "plane"));
  const latest = new Map<string, Entry>(), results = new Results(remarks);
  (record as JsonObject[]).forEach((receipt, index) => {
    checkMac(receipt, index, given.macKey, remarks);
    const entry = within(`receipt ${index}`, () => entryOf(receipt, index));
    const earlier = latest.get(entry.lane);
    if (earlier !== undefined) {
      const subject = `${entry.lane}, receipt ${earlier.index}`;
      remarks.unmapped.push({ subject, reason: `receipt ${index} is a later run of this lane` });
    }
    latest.set(entry.lane, entry);
    remarks.measures = entry.plane === "retrieval" ? RETRIEVAL : `the ${entry.plane} plane`;
  });
  for (const entry of latest.values()) {
    within(`receipt ${entry.index}`, () => addEntry(entry, results, remarks));
  }
  const revision = latest.get("bm25")?.metrics.model_revision;
  const runs = [...latest.values()].filter(({ plane, state }) =>
    plane === "retrieval" && state === "MEASURED"
  );
  return {
    hash: terminal,
    measurementsHashed: true,
    bound: ["every receipt: its metrics, method, time and the machine it names"],
    uncovered: ["settings that the receipts do not state, such as top_k"],
    results,
    retrieval: runs.length > 0,
    usedInputs: checkInputs(runs, given, remarks),
    checkContext(context: JsonObject): void {
      if (revision !== undefined) checkRevision(revision, "metrics.model_revision", context);
    },
  };
}

export const plane: Producer = producerOf({
  name: "plane",
  schema: "plane receipts",
  detect: (record) =>
    Array.isArray(record) && ["plane", "hash"].every((key) => dig(record[0], key) !== undefined),
  read,
});
