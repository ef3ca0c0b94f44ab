/** The context of a measurement: where, on what and by which code it was made. */
import { type Json, type JsonObject, without } from "../json/value.ts";
import { canonicalText } from "../json/writer.ts";
import { asHex, asObject, asText, mustBe } from "../shape.ts";

/** Checks a context. Extra members are allowed at every level. */
export function checkContext(value: Json | undefined): JsonObject {
  const context = asObject(value, "context");
  const machine = asObject(context.machine, "context.machine");
  for (const key of ["identity", "cpu", "os", "python"]) {
    asText(machine[key], `context.machine.${key}`);
  }
  for (const key of ["dataset_revision", "model_revision"]) asText(context[key], `context.${key}`);
  if (Object.keys(asObject(context.parameters, "context.parameters")).length === 0) {
    mustBe("a non-empty object", context.parameters, "context.parameters");
  }
  const hashes = asObject(context.input_hashes, "context.input_hashes");
  for (const key of ["corpus", "queries", "qrels"]) {
    asHex(hashes[key], `context.input_hashes.${key}`);
  }
  const source = asObject(context.source, "context.source");
  asText(source.repository, "context.source.repository");
  asHex(source.commit, "context.source.commit", 40);
  return context;
}

/** What two contexts must share to be comparable: everything but `source`. */
export function identityOf(context: JsonObject): string {
  return canonicalText(without(context, "source"));
}
