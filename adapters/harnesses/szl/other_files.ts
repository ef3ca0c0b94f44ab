/** The harnesses' files that are recognised, but cannot become an envelope. */
import { dig, type Json } from "../../../core/json/value.ts";
import { digest } from "../../../core/json/writer.ts";
import { Refusal, within } from "../../../core/refusal.ts";
import { asArray, asObject } from "../../../core/shape.ts";
import { fastapiRetrieval } from "../fastapi_retrieval.ts";
import type { Inspection, Producer } from "../producer.ts";
import { MANIFEST } from "./engine_hashes.ts";
import { checkWorkload, WORKLOAD } from "./frontier_bench.ts";

/** A producer that refuses everything with `reason`, unless the caller gives it an `inspect`. */
function refusing(
  name: string,
  reason: string,
  advice: Refusal["advice"],
): Omit<Producer, "detect"> {
  const refuse = (): never => {
    throw new Refusal(reason, advice);
  };
  return { name, schema: name, needs: [], inspect: refuse, adapt: refuse, recheck: refuse };
}

/** A file that tells an engine harness what to run. It has a hash, and measures nothing. */
function inputFile(name: string, schema: string, inspect: (file: Json) => Inspection): Producer {
  return {
    ...refusing(name, `it is a ${name}, which measures nothing`, "Give the harness's output."),
    detect: (record) => dig(record, "schema") === schema,
    inspect(record, _given, remarks) {
      remarks.notes.add("This is an input of a harness. It measures nothing.");
      return inspect(record);
    },
  };
}

function inspectManifest(file: Json): Inspection {
  for (const key of ["subject", "workload", "engines"]) asObject(dig(file, key), key);
  const uncovered = ["the whole file, unless this hash is matched with a run's manifest_sha256"];
  return { hash: digest(file, "compact-utf8"), measurementsHashed: false, bound: [], uncovered };
}

function inspectWorkload(file: Json): Inspection {
  const hash = checkWorkload(file);
  const uncovered = ["the workload's name and the models"];
  return { hash, measurementsHashed: false, bound: ["the prompts"], uncovered };
}

/** `GET /api/results`, and the `site/results.json` behind it. */
const planeResults: Producer = {
  ...refusing(
    "plane results list",
    "it is a plane's published list of results, which is not a verifiable chain: its rows have no prev_hash",
    { do: "give folder", which: "the receipts folder" },
  ),
  detect: (record) =>
    Array.isArray(dig(record, "results")) && dig(record, "count") !== undefined &&
    (dig(record, "generated_at") ?? dig(record, "plane")) !== undefined,
};

/** `GET /v1/receipts` of retrieval-bench: several runs, with no chain between them. */
const httpRuns: Producer = {
  ...refusing(
    "fastapi-retrieval list",
    "it is a list of runs",
    "Save one of its receipts to a file, and give that.",
  ),
  detect(record) {
    const runs = dig(record, "receipts");
    return Array.isArray(runs) && fastapiRetrieval.detect(runs[0] ?? null);
  },
  inspect(record, given, remarks) {
    const hashed = asArray(dig(record, "receipts"), "receipts").map((run, index) =>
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
};

export const OTHER_FILES: readonly Producer[] = [
  inputFile("szl-engine-bench manifest", MANIFEST, inspectManifest),
  inputFile("frontier-bench workload", WORKLOAD, inspectWorkload),
  planeResults,
  httpRuns,
];
