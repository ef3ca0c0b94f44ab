/** `vitest bench --outputJson`. Its times are in milliseconds. */
import { dig, type JsonObject } from "../../../core/json/value.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { asText } from "../../../core/shape.ts";
import { numbering } from "../timings/lanes.ts";
import { amount, count, isAbsent, meanWithSpread, objects } from "../timings/values.ts";
import { cost, declareMachine } from "../timings/vocabulary.ts";
import type { Tool } from "../tool.ts";
import { orFail } from "./shared.ts";

function readResult(run: RunBuilder, lane: string, result: JsonObject, at: string): void {
  // vitest lists a benchmark that threw, and even ranks it, but gives it no statistics.
  if (isAbsent(result.mean) || !isAbsent(result.error)) {
    return run.fail(lane, "it has no result, so it threw or did not finish");
  }
  const n = isAbsent(result.sampleCount)
    ? count(result.df, `${at}.df`) + 1
    : count(result.sampleCount, `${at}.sampleCount`);
  if (n === 0) return run.fail(lane, "it has no samples");
  const stddev = n > 1 ? amount(result.sd, `${at}.sd`) : undefined;
  const mean = meanWithSpread(amount(result.mean, `${at}.mean`), stddev, n);
  run.add(lane, "time", cost("ms", true), mean);
  for (const key of ["min", "median", "p75", "p99"]) {
    if (isAbsent(result[key])) continue;
    run.add(lane, `${key}_time`, cost("ms"), { value: amount(result[key], `${at}.${key}`) });
  }
}

export const vitest: Tool = {
  name: "vitest",
  since: 2,
  documentPerRun: true,
  detect({ values: [first] }) {
    const files = dig(first, "files"), file = Array.isArray(files) ? files[0] : undefined;
    return dig(file, "filepath") !== undefined && Array.isArray(dig(file, "groups"));
  },
  read({ values }, run) {
    const numbered = numbering();
    for (const [file, at] of values.flatMap((one) => [...objects(dig(one, "files"), "files")])) {
      const groups = [...objects(file.groups, `${at}.groups`)];
      if (groups.length === 0) {
        const name = asText(file.filepath, `${at}.filepath`).split(/[\\/]/).at(-1)!;
        run.fail(numbered(name), "the file failed to load, or all its benchmarks were skipped");
      }
      for (const [group, place] of groups) {
        const prefix = asText(group.fullName, `${place}.fullName`);
        for (const [result, path] of objects(group.benchmarks, `${place}.benchmarks`)) {
          const name = typeof result.name === "string" ? result.name : "";
          const lane = numbered(`${prefix} > ${name}`);
          orFail(run, lane, () => readResult(run, lane, result, path));
        }
      }
    }
    declareMachine(run, {});
  },
};
