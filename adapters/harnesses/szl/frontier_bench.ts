/** The raw run of frontier-bench. A hash covers its contract, and none its measurements. */
import {
  dig,
  isInteger,
  isObject,
  type Json,
  type JsonObject,
  without,
} from "../../../core/json/value.ts";
import { brief, digest } from "../../../core/json/writer.ts";
import type { Remarks } from "../../../core/measure/remarks.ts";
import { Refusal } from "../../../core/refusal.ts";
import { asArray, asObject, asText, mustBe, mustEqual } from "../../../core/shape.ts";
import { type Given, noteFact, type Producer } from "../producer.ts";
import { LATENCY, modelOf, PERCENTILES, UNLIKE_THROUGHPUT } from "./engines.ts";
import { producerOf } from "./factory.ts";
import { type HarnessReading, type NativeMetric, oneOf, Results, STATES } from "./reading.ts";

const RAW_RUN = "szl.frontier-bench.raw-run/v1";
export const WORKLOAD = "szl.frontier-bench.workload/v1";
const SOME_FAILED = "not the same quantity: failed requests were left out";

/** Each total of `failure_summary`, and the member of the summaries that it adds up. */
const REQUEST_TOTALS = {
  requests_total: "n_requests",
  requests_succeeded: "n_success",
  requests_failed: "n_failed",
};

/** Checks a workload's hash of its prompts, and returns it. */
export function checkWorkload(file: Json): string {
  const prompts = asArray(dig(file, "prompts"), "prompts").map((item, index) => {
    const { id, text } = asObject(item, `prompts[${index}]`);
    return { id, text };
  });
  const hash = digest(prompts, "compact-utf8"), stated = dig(file, "workload", "content_sha256");
  mustEqual(stated, "workload.content_sha256", hash, "hashing prompts");
  return hash;
}

function checkContract(output: JsonObject, given: Given, remarks: Remarks): JsonObject {
  mustEqual(output.schema, "schema", RAW_RUN);
  const contract = asObject(output.run_contract, "run_contract");
  const hash = digest(without(contract, "contract_sha256"), "compact-utf8");
  mustEqual(contract.contract_sha256, "run_contract.contract_sha256", hash, "hashing the contract");
  const prompts = dig(contract, "workload", "content_sha256");
  if (dig(given.inputs, "schema") === WORKLOAD) {
    const path = "run_contract.workload.content_sha256";
    mustEqual(prompts, path, checkWorkload(given.inputs!), "the workload");
  } else remarks.notes.add("The workload is not in the record, so its hashes were not recomputed.");
  noteFact("hash of the list of prompts", prompts, remarks);
  for (const name of ["temperature", "seed"]) {
    const value = dig(contract, "generation", name);
    if (value !== undefined) remarks.facts.set(name, brief(value));
  }
  return contract;
}

/** Checks the result of an engine that was run against the contract. */
function checkAttempt(result: JsonObject, path: string, contract: JsonObject): void {
  const source = "run_contract";
  mustEqual(result.contract_sha256, `${path}.contract_sha256`, contract.contract_sha256, source);
  const model = asArray(contract.models, "run_contract.models")
    .find((entry) => dig(entry, "engine") === result.engine);
  if (model === undefined) mustBe("an engine of the contract", result.engine, `${path}.engine`);
  const mustMatch = (member: string, value: Json | undefined, key: string): void => {
    if (value !== undefined) mustEqual(value, `${path}.${member}`, dig(model, key), source);
  };
  mustMatch("summary.model", dig(result, "summary", "model"), "id");
  mustMatch("model_revision", result.model_revision, "revision");
}

function count(summary: JsonObject, key: string, path: string): number | bigint {
  const value = summary[key];
  return isInteger(value) && value >= 0 ? value : mustBe("a count", value, `${path}.${key}`);
}

/** The contract lists the engines that were configured, and the harness reports on each. */
function checkComplete(list: Json[], contract: JsonObject): void {
  const reported = new Set(list.map((result) => dig(result, "engine")));
  for (const model of asArray(contract.models, "run_contract.models")) {
    const engine = dig(model, "engine");
    if (reported.has(engine)) continue;
    throw new Refusal(
      `run_contract.models has engine ${brief(engine)}, but results has no result for it`,
      "The harness reports on every engine of its contract, so a result was removed.",
    );
  }
}

/** `failure_summary` is unhashed too, but it only counts what `results` holds. */
function checkTotals(stated: Json | undefined, list: Json[]): void {
  const totals = asObject(stated, "failure_summary");
  const mustCount = (key: string, total: number): void =>
    mustEqual(totals[key], `failure_summary.${key}`, total, "counting results");
  mustCount("engines_total", list.length);
  for (const state of STATES) {
    const total = list.filter((result) => dig(result, "status") === state).length;
    mustCount(`engines_${state.toLowerCase()}`, total);
  }
  for (const [key, member] of Object.entries(REQUEST_TOTALS)) {
    const counts = list.map((result, index) => {
      const summary = dig(result, "summary");
      return isObject(summary) ? Number(count(summary, member, `results[${index}].summary`)) : 0;
    });
    mustCount(key, counts.reduce((sum, next) => sum + next, 0));
  }
}

/** Adds a lane that the harness calls MEASURED, and says whether any request succeeded. */
function addSummary(results: Results, lane: string, summary: JsonObject, path: string): boolean {
  const partial = count(summary, "n_failed", path) > 0;
  if (count(summary, "n_success", path) === 0) {
    results.unmeasured(lane, "FAILED", "no request succeeded");
    return false;
  }
  const times = ["ttft_ms", "total_ms"].flatMap((group) =>
    PERCENTILES.map((at): NativeMetric =>
      partial
        ? [`${group}.successful_${at}`, summary[`${at}_${group}`], SOME_FAILED]
        : [`${group}.${at}`, summary[`${at}_${group}`]]
    )
  );
  const throughput = "mean_throughput_tok_s";
  results.measured(lane, [...times, [throughput, summary[throughput], UNLIKE_THROUGHPUT]]);
  return true;
}

function read(record: Json, given: Given, remarks: Remarks): HarnessReading {
  const output = asObject(record, "the raw run"), list = asArray(output.results, "results");
  const firstVersion = output.schema === undefined && output.run_contract === undefined &&
    list.every((result) => dig(result, "contract_sha256") === undefined);
  const contract = firstVersion ? undefined : checkContract(output, given, remarks);
  const results = new Results(remarks), models = new Map<string, string>();
  list.forEach((item, index) => {
    const path = `results[${index}]`, result = asObject(item, path);
    const engine = asText(result.engine, `${path}.engine`);
    const lane = engine === "llama_cpp" ? "llamacpp" : engine;
    const state = oneOf(result.status, `${path}.status`, STATES);
    const attempted = state === "MEASURED" || state === "FAILED";
    if (contract !== undefined && attempted) checkAttempt(result, path, contract);
    if (state !== "MEASURED") {
      const errors = dig(result, "summary", "errors");
      const reason = result.reason ?? (Array.isArray(errors) ? errors[0] : undefined);
      return results.unmeasured(lane, state, reason);
    }
    const summary = asObject(result.summary, `${path}.summary`);
    mustEqual(summary.engine, `${path}.summary.engine`, engine, `${path}.engine`);
    if (!addSummary(results, lane, summary, `${path}.summary`)) return;
    models.set(lane, asText(summary.model, `${path}.summary.model`));
    noteFact(`model revision of ${lane}`, result.model_revision, remarks);
  });
  if (contract !== undefined) {
    checkComplete(list, contract);
    checkTotals(output.failure_summary, list);
  }
  remarks.measures = LATENCY;
  if (firstVersion) {
    remarks.notes.add("This version has no hash of its own. The hash given is the whole record's.");
  }
  return {
    hash: contract === undefined ? digest(output) : contract.contract_sha256 as string,
    measurementsHashed: false,
    bound: firstVersion ? [] : ["the contract, with its models, settings and workload hashes"],
    uncovered: ["the engines' results", ...firstVersion ? ["the workload"] : [], "the machine"],
    results,
    usedInputs: !firstVersion && dig(given.inputs, "schema") === WORKLOAD,
    settings: { model: modelOf(models), max_tokens: dig(contract, "generation", "max_tokens") },
  };
}

export const frontierBench: Producer = producerOf({
  name: "frontier-bench",
  schema: RAW_RUN,
  detect(record: Json): boolean {
    if (dig(record, "schema") === RAW_RUN || dig(record, "run_contract") !== undefined) return true;
    const results = dig(record, "results");
    return Array.isArray(results) && dig(record, "context") === undefined &&
      ["engine", "status"].every((key) => dig(results[0], key) !== undefined);
  },
  read,
});
