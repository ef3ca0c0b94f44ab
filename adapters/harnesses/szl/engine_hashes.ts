/** The hashes by which szl-engine-bench's receipt covers the results printed outside it. */
import { dig, type Json, type JsonObject } from "../../../core/json/value.ts";
import { digest } from "../../../core/json/writer.ts";
import { within } from "../../../core/refusal.ts";
import { asArray, asHex, asObject, mustEqual } from "../../../core/shape.ts";

export const MANIFEST = "szl.engine-comparison/v1";

function mustHash(stated: Json | undefined, path: string, value: Json, what: string): void {
  mustEqual(stated, path, digest(value, "compact-utf8"), `hashing ${what}`);
}

function mustList(run: JsonObject, member: string, engines: string[]): void {
  const listed = Object.keys(asObject(run[member], `run.${member}`)).sort();
  mustEqual(listed, `the engines of run.${member}`, engines.toSorted(), "results");
}

function samplesOf(result: JsonObject, engine: string): JsonObject[] {
  const path = `${engine}.run_samples`;
  return asArray(result.run_samples, path).map((sample, at) => asObject(sample, `${path}[${at}]`));
}

function checkGaps(run: JsonObject, engine: string, result: JsonObject): void {
  const samples = samplesOf(result, engine);
  const gaps = samples.map((sample, at) => {
    const path = `${engine}.run_samples[${at}]`;
    const list = asArray(sample.itl_gaps_ms, `${path}.itl_gaps_ms`);
    mustHash(sample.itl_gaps_sha256, `${path}.itl_gaps_sha256`, list, "its gaps");
    return list;
  });
  mustHash(result.itl_gaps_sha256, `${engine}.itl_gaps_sha256`, gaps, "its gaps");
  const copies = {
    itl_gaps_sha256: result.itl_gaps_sha256,
    itl_run_gaps_sha256: samples.map((sample) => sample.itl_gaps_sha256!),
  };
  for (const [member, expected] of Object.entries(copies)) {
    mustEqual(dig(run, member, engine), `run.${member}.${engine}`, expected, "the result");
  }
}

function checkBindings(run: JsonObject, measured: [string, JsonObject][], manifest?: Json): void {
  const hash = asHex(run.manifest_sha256, "run.manifest_sha256");
  if (manifest !== undefined) mustHash(hash, "run.manifest_sha256", manifest, "the manifest");
  for (const [engine, result] of measured) {
    const path = `${engine}.binding`, binding = asObject(result.binding, path);
    mustEqual(binding.manifest_sha256, `${path}.manifest_sha256`, hash, "the receipt");
    const [firstName, first] = measured[0]!;
    for (const member of ["subject_sha256", "workload_sha256", "hardware_sha256"]) {
      mustEqual(binding[member], `${path}.${member}`, dig(first, "binding", member), firstName);
    }
    samplesOf(result, engine).forEach(({ request_sha256: request }, at) => {
      const place = `${engine}.run_samples[${at}].request_sha256`;
      mustEqual(request, place, binding.request_sha256, path);
    });
    for (const part of manifest === undefined ? [] : ["subject", "workload"]) {
      const member = `${part}_sha256`, value = dig(manifest, part) ?? null;
      mustHash(binding[member], `${path}.${member}`, value, `the manifest's ${part}`);
    }
  }
}

/** Checks the results against `run`, and says whether its hashes cover them. */
export function checkResults(
  run: JsonObject,
  results: ReadonlyMap<string, JsonObject>,
  manifest?: Json,
): boolean {
  const engines = [...results.keys()];
  mustList(run, "states", engines);
  for (const [engine, { state }] of results) {
    mustEqual(state, `${engine}.state`, dig(run, "states", engine), "the receipt");
  }
  if (run.schema_version === undefined && run.result_sha256 === undefined) return false;
  mustList(run, "result_sha256", engines);
  for (const [engine, result] of results) {
    const stated = dig(run, "result_sha256", engine);
    within(
      `the result of ${engine} was edited after its receipt was written`,
      () => mustHash(stated, `run.result_sha256.${engine}`, result, "the result"),
    );
  }
  const measured = [...results].filter(([, { state }]) => state === "MEASURED");
  if (run.schema_version !== 2 || run.itl_gaps_sha256 !== undefined) {
    for (const member of ["itl_gaps_sha256", "itl_run_gaps_sha256"]) {
      mustList(run, member, measured.map(([engine]) => engine));
    }
    for (const [engine, result] of measured) checkGaps(run, engine, result);
  }
  if ((run.manifest_sha256 ?? null) !== null) checkBindings(run, measured, manifest);
  return true;
}
