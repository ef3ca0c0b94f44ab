/** What the harnesses' servers list: several runs in one document, with no chain between them. */
import { dig, type Json } from "../../../core/json/value.ts";
import { digest } from "../../../core/json/writer.ts";
import { Refusal, within } from "../../../core/refusal.ts";
import { asArray } from "../../../core/shape.ts";
import { fastapiRetrieval } from "../fastapi_retrieval.ts";
import type { Producer } from "../producer.ts";
import { unadaptable } from "./factory.ts";

function notAChain(): Refusal {
  return new Refusal(
    "it is a plane's published list of results, which is not a verifiable chain: its rows have no prev_hash",
    { do: "give folder", which: "the receipts folder" },
  );
}

/** `GET /api/results`, and the `site/results.json` behind it. */
export const planeResults: Producer = unadaptable(
  "plane results list",
  (record) =>
    Array.isArray(dig(record, "results")) && dig(record, "count") !== undefined &&
    (dig(record, "generated_at") ?? dig(record, "plane")) !== undefined,
  () => {
    throw notAChain();
  },
  notAChain,
);

function runsOf(record: Json): Json[] {
  return asArray(dig(record, "receipts"), "receipts");
}

/** `GET /v1/receipts` of retrieval-bench. */
export const httpRuns: Producer = unadaptable(
  "fastapi-retrieval list",
  (record) =>
    Array.isArray(dig(record, "receipts")) && fastapiRetrieval.detect(runsOf(record)[0] ?? null),
  (record, given, remarks) => {
    const hashed = runsOf(record).map((run, index) =>
      within(`receipts[${index}]`, () => fastapiRetrieval.inspect(run, given, remarks))
    ).some((found) => found.measurementsHashed);
    remarks.notes.add("The list has no hash of its own. The hash given is the whole record's.");
    return {
      hash: digest(record),
      measurementsHashed: hashed,
      bound: hashed ? ["the metrics of each measured run"] : [],
      uncovered: ["which runs are listed", "each run's lane, status, model and configuration"],
    };
  },
  () => new Refusal("it is a list of runs", "Save one of its receipts to a file, and give that."),
);
