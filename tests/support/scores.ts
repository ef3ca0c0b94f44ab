/** What the tests of the score tools and of CSV share. */
import assert from "node:assert/strict";
import { detectTool, readRun, toolFile } from "../../adapters/tools/file.ts";
import { toDouble } from "../../core/json/value.ts";
import { Remarks } from "../../core/measure/remarks.ts";
import { crosscheck, explain } from "../../mod.ts";

/** The run in `text`, which must be detected as `tool`'s. */
export function read(tool: string, text: string) {
  const file = toolFile(text), found = detectTool(file), remarks = new Remarks();
  assert.equal(found?.name, tool);
  const run = readRun(found!, file, remarks);
  const measure = (lane: string, metric: string) => run.lanes.get(lane)![metric]!;
  return {
    ...run,
    remarks,
    measure,
    value: (lane: string, metric: string) => toDouble(measure(lane, metric).value),
    metrics: (lane: string) => Object.keys(run.lanes.get(lane)!).sort(),
    field: (name: string, lane?: string) =>
      (lane === undefined ? run.fields : run.laneFields.get(lane)!).get(name)!.value,
  };
}

export function compare(a: string, b: string, options = {}) {
  return explain(crosscheck(a, b, options));
}
