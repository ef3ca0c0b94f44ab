/** asv's folder of results, which has a file for each machine, commit and environment. */
import { dig } from "../../core/json/value.ts";
import { Remarks } from "../../core/measure/remarks.ts";
import { sha256 } from "../../core/sha256.ts";
import { readRun, toolFile } from "../tools/file.ts";
import { asv } from "../tools/suites/asv.ts";
import { scalar } from "../tools/timings/values.ts";
import { type PastRun, withNoResult } from "./past_run.ts";

/** The run in one file of that folder. The others describe the machines and the benchmarks. */
export function runOfAsvFile(text: string): PastRun | undefined {
  const file = toolFile(text), [result] = file.values;
  if (!asv.detect(file)) return undefined;
  const run = Object.keys(dig(result, "results")!).length > 0
    ? readRun(asv, file, new Remarks())
    : withNoResult();
  const [commit, time] = ["commit_hash", "date"].map((key) => scalar(dig(result, key)));
  return { producer: asv.name, source: sha256(text), commit, time, run };
}
