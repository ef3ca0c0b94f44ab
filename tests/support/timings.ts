/** What the tests of the timing tools share. */
import assert from "node:assert/strict";
import { detectTool, readRun, toolFile } from "../../adapters/tools/file.ts";
import { toDouble } from "../../core/json/value.ts";
import { Remarks } from "../../core/measure/remarks.ts";
import { WHOLE_RUN } from "../../core/measure/run.ts";
import { crosscheck } from "../../mod.ts";

const textOf = (input) => typeof input === "string" ? input : JSON.stringify(input);

/** Detects and reads a text, or a value as JSON. */
export function read(input, edition?) {
  const file = toolFile(textOf(input), edition), tool = detectTool(file), remarks = new Remarks();
  assert.ok(tool, "no tool detects it");
  const run = readRun(tool, file, remarks);
  return {
    ...run,
    tool: tool.name,
    remarks,
    names: [...run.lanes.keys()],
    failures: Object.fromEntries(run.failed),
    declared: (lane = WHOLE_RUN) => Object.fromEntries(remarks.declared.get(lane) ?? []),
    metrics: (lane) => Object.keys(run.lanes.get(lane)),
    measure: (lane, metric = "time") => run.lanes.get(lane)[metric],
    field: (name) => run.fields.get(name).value,
  };
}

/** Asserts a measure's value, and its count of samples. */
export function near(measure, value, n?, within = 1e-12) {
  const found = toDouble(measure.value);
  assert.ok(Math.abs(found - value) <= Math.abs(value) * within, `${found} is not ${value}`);
  assert.equal(measure.spread?.n, n);
}

/** The verdict, and the receipt's only pair. */
export function compare(a, b, options = {}) {
  const result = crosscheck(textOf(a), textOf(b), options);
  assert.notEqual(result.verdict, "INVALID", result.reason);
  return { ...JSON.parse(result.text).pairs[0], verdict: result.verdict };
}

export function refuses(input, reason: RegExp) {
  const result = crosscheck(textOf(input), textOf(input));
  assert.equal(result.verdict, "INVALID", textOf(input));
  assert.match(result.reason, reason);
}
