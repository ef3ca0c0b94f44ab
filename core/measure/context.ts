/** The context of a measurement: where, on what and by which code it was made. */
import { refuseNewer } from "../edition.ts";
import { type Json, type JsonObject, without } from "../json/value.ts";
import { canonicalText } from "../json/writer.ts";
import { tableOf } from "../members.ts";
import { asHex, asObject, asText, mustBe } from "../shape.ts";

/** Marks a context whose inputs and runtimes are freely named. */
export const CONTEXT_SCHEMA = "crosscheck.context.v1";

function checkSource(value: Json | undefined): void {
  const source = asObject(value, "context.source");
  asText(source.repository, "context.source.repository");
  asHex(source.commit, "context.source.commit", 40);
}

/** The rules of the Python package, which suit only retrieval. */
function checkUnmarked(context: JsonObject, machine: JsonObject): void {
  if (machine.python === undefined) refuseNewer(context.schema, "context.schema");
  asText(machine.python, "context.machine.python");
  for (const key of ["dataset_revision", "model_revision"]) asText(context[key], `context.${key}`);
  if (Object.keys(asObject(context.parameters, "context.parameters")).length === 0) {
    mustBe("a non-empty object", context.parameters, "context.parameters");
  }
  const hashes = asObject(context.input_hashes, "context.input_hashes");
  for (const key of ["corpus", "queries", "qrels"]) {
    asHex(hashes[key], `context.input_hashes.${key}`);
  }
  checkSource(context.source);
}

function checkMarked(context: JsonObject): void {
  tableOf(asText)(context.runtimes, "context.runtimes");
  tableOf(asHex)(context.input_hashes, "context.input_hashes");
  asObject(context.parameters, "context.parameters");
  for (const key of ["dataset_revision", "model_revision"]) {
    if (context[key] !== undefined) asText(context[key], `context.${key}`);
  }
  if (context.source !== undefined) checkSource(context.source);
}

/** Checks a context. Extra members are allowed at every level. */
export function checkContext(value: Json | undefined): JsonObject {
  const context = asObject(value, "context"),
    machine = asObject(context.machine, "context.machine");
  for (const key of ["identity", "cpu", "os"]) asText(machine[key], `context.machine.${key}`);
  if (context.schema === CONTEXT_SCHEMA) checkMarked(context);
  else checkUnmarked(context, machine);
  return context;
}

/** What two contexts must share to be comparable: everything but `source`. */
export function identityOf(context: JsonObject): string {
  return canonicalText(without(context, "source"));
}
