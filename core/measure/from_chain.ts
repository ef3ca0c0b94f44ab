/** An envelope chain's measurements as a side under a policy. */
import { emptyObject, isObject, type JsonObject, without } from "../json/value.ts";
import { canonicalText } from "../json/writer.ts";
import type { Measurements } from "./measurements.ts";
import { emptyRun, type Measure, type Run } from "./run.ts";

/** The states that say that nothing was tried. Any other but MEASURED is a failure. */
const NOT_RUN = ["BLOCKED", "SKIPPED", "UNMAPPED"];

/** Every leaf of a context but its `source`, by dotted path, as canonical text. */
export function contextLeaves(context: JsonObject): [path: string, value: string][] {
  const leaves = (object: JsonObject, prefix: string): [string, string][] =>
    Object.entries(object).flatMap(([key, value]): [string, string][] => {
      // A key with a dot in it is quoted, so that it cannot pass for a path.
      const path = prefix + (/[."]/.test(key) ? JSON.stringify(key) : key);
      return isObject(value) && Object.keys(value).length > 0
        ? leaves(value, `${path}.`)
        : [[path, canonicalText(value)]];
    });
  return leaves(without(context, "source"), "");
}

/** A chain says nothing of units or kinds, so its metrics are taken as scores. */
export function runOfChain({ lanes, unmeasured, context }: Measurements): Run {
  const run = emptyRun(true);
  for (const [lane, metrics] of lanes) {
    const measures = emptyObject<Measure>();
    for (const [name, value] of Object.entries(metrics)) {
      measures[name] = { value, unit: "", kind: "score", headline: true };
    }
    run.lanes.set(lane, measures);
  }
  for (const { lane, state, reason } of unmeasured) {
    const text = reason ? `${state}: ${reason}` : state;
    if (!NOT_RUN.includes(state) && !lanes.has(lane)) run.failed.set(lane, text);
    else run.skipped.push({ subject: lane, reason: text });
  }
  for (const [field, value] of contextLeaves(context ?? {})) {
    run.fields.set(field, { value, affects: "all" });
  }
  return run;
}
