/** What szl-engine-bench prints: results, and a receipt that holds a hash of each. */
import { dig, isNumber, type Json, type JsonObject, toDouble } from "../../../core/json/value.ts";
import { brief } from "../../../core/json/writer.ts";
import type { Remarks } from "../../../core/measure/remarks.ts";
import { Refusal } from "../../../core/refusal.ts";
import { asArray, asObject, asText, mustBe, mustEqual } from "../../../core/shape.ts";
import { type Given, noteFact, type Producer } from "../producer.ts";
import { checkResults, MANIFEST } from "./engine_hashes.ts";
import { LATENCY, modelOf, PERCENTILES, UNLIKE_THROUGHPUT } from "./engines.ts";
import { producerOf } from "./factory.ts";
import {
  type HarnessReading,
  type NativeMetric,
  noteChainValid,
  oneOf,
  openReceipt,
  Results,
  STATES,
} from "./reading.ts";

const ONLY_HERE = "frontier-bench does not measure it";
const NEAREST = "not the same quantity: the nearest sample, not an interpolated percentile";
const CHUNKS = "not the same quantity: this version counts chunks as tokens";

function* metricsOf(result: JsonObject, run: JsonObject, engine: string): Generator<NativeMetric> {
  for (const group of ["ttft_ms", "total_ms", "itl_ms"]) {
    const unlike = group === "itl_ms" ? ONLY_HERE : undefined;
    for (const at of PERCENTILES) yield [`${group}.${at}`, dig(result, group, at), unlike];
  }
  yield ["tok_per_s.p50", dig(result, "tok_per_s", "p50"), UNLIKE_THROUGHPUT];
  yield ["chunks_per_s.p50", dig(result, "chunks_per_s", "p50"), ONLY_HERE];
  // Goodput under another limit is another quantity, so the limit is in the name.
  const limit = dig(run, "verdict", "slo_ttft_ms");
  if (isNumber(limit)) {
    const goodput = dig(run, "verdict", "engines", engine, "goodput_at_slo");
    yield [`goodput_at_${toDouble(limit)}ms`, goodput, ONLY_HERE];
  }
}

function* firstVersionMetrics(result: JsonObject): Generator<NativeMetric> {
  for (const group of ["ttft_ms", "total_ms", "itl_ms"]) {
    for (const at of PERCENTILES) yield [`${group}.nearest_${at}`, dig(result, group, at), NEAREST];
  }
  yield ["chunks_per_s.nearest_p50", dig(result, "tok_per_s", "p50"), CHUNKS];
}

function byEngine(value: Json | undefined): Map<string, JsonObject> {
  const engines = new Map<string, JsonObject>();
  asArray(value, "results").forEach((item, index) => {
    const result = asObject(item, `results[${index}]`);
    const engine = asText(result.engine, `results[${index}].engine`);
    if (engines.has(engine)) throw new Refusal(`results has engine ${brief(engine)} twice`);
    engines.set(engine, result);
  });
  return engines;
}

function noteFacts(run: JsonObject, engines: Iterable<JsonObject>, remarks: Remarks): void {
  noteFact("hash of the raw prompt", dig(run, "config", "prompt_sha256"), remarks);
  for (const { binding } of engines) {
    noteFact("hash of the manifest's subject", dig(binding, "subject_sha256"), remarks);
    noteFact("hash of the manifest's workload", dig(binding, "workload_sha256"), remarks);
    noteFact("declared hardware hash", dig(binding, "hardware_sha256"), remarks);
  }
}

function read(record: Json, given: Given, remarks: Remarks): HarnessReading {
  const output = asObject(record, "the output"), results = new Results(remarks);
  const { hash, run } = openReceipt(output.receipt, "receipt");
  noteChainValid(output, remarks);
  remarks.measures = LATENCY;
  if (oneOf(run.type, "run.type", ["engine_bench", "prefix_reuse"]) === "prefix_reuse") {
    remarks.notes.add("A prefix_reuse receipt measures nothing.");
    const uncovered = ["everything outside the receipt"];
    return { hash, measurementsHashed: false, bound: ["the receipt"], uncovered, results };
  }
  const version = run.schema_version;
  if (version !== undefined && version !== 2 && version !== 3) {
    mustBe("2 or 3", version, "run.schema_version");
  }
  const engines = byEngine(output.results), models = new Map<string, string>();
  const bindable = typeof run.manifest_sha256 === "string";
  const manifest = bindable && dig(given.inputs, "schema") === MANIFEST ? given.inputs : undefined;
  const hashed = checkResults(run, engines, manifest);
  mustEqual(output.comparison, "comparison", run.verdict, "the receipt");
  if (run.benchmark_version !== undefined) {
    mustEqual(output.benchmark_version, "benchmark_version", run.benchmark_version, "the receipt");
  }
  const model = dig(run, "config", "model");
  for (const [engine, result] of engines) {
    const state = oneOf(result.state, `${engine}.state`, STATES);
    if (state !== "MEASURED") {
      results.unmeasured(engine, state, result.reason);
      continue;
    }
    if (model !== undefined) mustEqual(result.model, `${engine}.model`, model, "run.config");
    if (typeof result.model === "string") models.set(engine, result.model);
    results.measured(engine, hashed ? metricsOf(result, run, engine) : firstVersionMetrics(result));
  }
  noteFacts(run, engines.values(), remarks);
  const bound = [hashed ? "each engine's result" : "each engine's state", "the comparison"];
  if (run.config !== undefined) bound.push("the model's name, max_tokens and the prompt's hash");
  if (bindable) bound.push("the manifest's hash");
  if (bindable && manifest === undefined) {
    remarks.notes.add("The manifest is not in the record, so its hashes were not recomputed.");
  }
  return {
    hash,
    measurementsHashed: hashed,
    bound,
    uncovered: [...hashed ? [] : ["the engines' results"], "the machine"],
    results,
    usedInputs: hashed && manifest !== undefined,
    settings: { model: model ?? modelOf(models), max_tokens: dig(run, "config", "max_tokens") },
  };
}

export const engineBench: Producer = producerOf({
  name: "szl-engine-bench",
  schema: "szl-engine-bench stdout",
  detect(record: Json): boolean {
    const type = dig(record, "receipt", "run", "type");
    return type === "engine_bench" || type === "prefix_reuse" ||
      ["results", "comparison", "chain_valid"].every((key) => dig(record, key) !== undefined);
  },
  read,
});
