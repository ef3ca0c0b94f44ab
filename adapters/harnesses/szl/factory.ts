/**
 * Builds a producer from a way to detect and read its record. The envelope is
 * `{harness, context, results, native_schema, native_record, binding}`.
 */
import {
  dig,
  emptyObject,
  isObject,
  type Json,
  type JsonObject,
} from "../../../core/json/value.ts";
import { checkContext } from "../../../core/measure/context.ts";
import type { Remarks } from "../../../core/measure/remarks.ts";
import { Refusal } from "../../../core/refusal.ts";
import { asArray, asObject, mustEqual } from "../../../core/shape.ts";
import type { Given, Producer } from "../producer.ts";
import { warnIfUntied } from "../retrieval.ts";
import { type HarnessReading, UNMAPPED } from "./reading.ts";

export interface HarnessFormat extends Pick<Producer, "name" | "schema" | "detect"> {
  /** Checks every hash, and takes the numbers from where a hash covers them, if one does. */
  read(record: Json, given: Given, remarks: Remarks): HarnessReading;
}

/** `context` with the record's settings among its parameters. A contradiction is refused. */
function withSettings(value: Json | undefined, reading: HarnessReading): JsonObject {
  const context = checkContext(value);
  const parameters = Object.assign(emptyObject(), context.parameters);
  reading.checkContext?.(context);
  for (const [name, setting] of Object.entries(reading.settings ?? {})) {
    if (setting === undefined) continue;
    if (parameters[name] === undefined) parameters[name] = setting;
    else mustEqual(parameters[name], `context.parameters.${name}`, setting, "the native record");
  }
  return { ...context, parameters };
}

function metricNames(results: Json[]): string[] {
  const all = results.map((result) => dig(result, "metrics")).filter(isObject);
  return [...new Set(all.flatMap(Object.keys))];
}

/** The results with only the named metrics. */
function selected(results: JsonObject[], names: readonly string[], remarks: Remarks): Json[] {
  const available = metricNames(results), known = new Set(available), wanted = new Set(names);
  const missing = names.find((name) => !known.has(name));
  if (missing !== undefined || (names.length === 0 && available.length > 0)) {
    throw new Refusal(
      missing === undefined ? "no metric is named" : `the native record has no metric ${missing}`,
      `Name the metrics to take from: ${available.join(", ")}.`,
    );
  }
  const listed = new Set(remarks.unmapped.map(({ subject }) => subject));
  return results.map((result) => {
    if (!isObject(result.metrics)) return result;
    const { lane } = result, metrics: JsonObject = emptyObject();
    for (const [name, value] of Object.entries(result.metrics)) {
      const subject = `${lane} / ${name}`;
      if (wanted.has(name)) metrics[name] = value;
      else if (!listed.has(subject)) {
        remarks.unmapped.push({ subject, reason: "not among the metrics named when adapting" });
      }
    }
    return Object.keys(metrics).length > 0
      ? { ...result, metrics }
      : { state: UNMAPPED, lane, reason: "it has none of the named metrics" };
  });
}

function declaredFields(context: JsonObject, reading: HarnessReading): string[] {
  const parameters = Object.keys(context.parameters as JsonObject)
    .filter((name) => reading.settings?.[name] === undefined).map((name) => `parameters.${name}`);
  const members = Object.keys(context).filter((key) => key !== "parameters" && key !== "schema");
  return [...members, ...parameters].map((field) => `context.${field}`).sort();
}

export function producerOf({ name, schema, detect, read }: HarnessFormat): Producer {
  function measure(record: Json, given: Given, remarks: Remarks): HarnessReading {
    const reading = read(record, given, remarks);
    if (!reading.measurementsHashed) {
      remarks.warnings.add(
        `No hash of ${name} covers these measurements: they could have been edited before they were adapted.`,
      );
    }
    return reading;
  }
  return {
    name,
    schema,
    needs: ["context"],
    detect,
    inspect: read,
    adapt(record: Json, given: Given, remarks: Remarks): JsonObject {
      const reading = measure(record, given, remarks), { list } = reading.results;
      if (list.length === 0) throw new Refusal(`this record of ${name} measures nothing`);
      const context = withSettings(given.context, reading);
      if (given.inputs !== undefined && !reading.usedInputs) {
        remarks.warnings.add(
          `The given inputs were not used: no hash in this record of ${name} could be recomputed from them.`,
        );
      }
      return {
        harness: name,
        context,
        results: given.metrics === undefined ? list : selected(list, given.metrics, remarks),
        native_schema: schema,
        native_record: record,
        binding: {
          native: reading.bound,
          declared: declaredFields(context, reading),
          uncovered: reading.uncovered,
        },
      };
    },
    // `binding` is prose, which a later release may word differently, so nothing relies on it.
    recheck(envelope: JsonObject, remarks: Remarks): void {
      mustEqual(envelope.harness, "harness", name);
      mustEqual(envelope.native_schema, "native_schema", schema);
      const reading = measure(envelope.native_record ?? null, {}, remarks);
      const names = metricNames(asArray(envelope.results, "results"));
      const results = selected(reading.results.list, names, remarks);
      mustEqual(envelope.results, "results", results, "the native record");
      const context = asObject(envelope.context, "context");
      mustEqual(context, "context", withSettings(context, reading), "the native record");
      if (reading.retrieval) warnIfUntied(context, remarks);
      remarks.notes.add(`No hash of ${name} covers: ${reading.uncovered.join("; ")}.`);
    },
  };
}
