/** `vitest bench --reporter=json`, from version 5: a test report whose tests hold benchmarks. */
import { dig, type Json, type JsonObject } from "../../../core/json/value.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { asArray, asObject, asText } from "../../../core/shape.ts";
import { numbering, shortNames } from "../timings/lanes.ts";
import { objects, scalar } from "../timings/values.ts";
import { orFail } from "./shared.ts";
import { readResult } from "./vitest_result.ts";

/** A plain test report has the same shape. One in which every benchmark failed has only its names. */
export function isReport(report: Json | undefined): boolean {
  return [dig(report, "testResults") ?? []].flat().some((file) =>
    /\.bench(mark)?\.\w+$/.test(scalar(dig(file, "name")) ?? "") ||
    [dig(file, "assertionResults") ?? []].flat().some((test) =>
      [dig(test, "benchmarks") ?? []].flat().length > 0
    )
  );
}

/** Each task of a test, with its name and its path. */
function* tasksOf(test: JsonObject, at: string): Generator<[JsonObject, string, string]> {
  for (const [benchmark, place] of objects(test.benchmarks ?? [], `${at}.benchmarks`)) {
    for (const [task, path] of objects(benchmark.tasks, `${place}.tasks`)) {
      yield [task, `${scalar(benchmark.name) ?? ""} > ${scalar(task.name) ?? ""}`, path];
    }
  }
}

export function readReport(report: JsonObject, run: RunBuilder): void {
  const files = [...objects(report.testResults, "testResults")];
  const paths = files.map(([file, at]) => asText(file.name, `${at}.name`).replaceAll("\\", "/"));
  // The paths are absolute, and two checkouts must still meet.
  const names = shortNames(paths);
  const numbered = numbering();
  for (const [index, [file, at]] of files.entries()) {
    const name = names.get(paths[index]!)!;
    const tests = [...objects(file.assertionResults, `${at}.assertionResults`)];
    for (const [test, place] of tests) {
      const titles = asArray(test.ancestorTitles ?? [], `${place}.ancestorTitles`);
      const title = [name, ...titles, test.title ?? test.fullName].map(scalar).join(" > ");
      const tasks = [...tasksOf(test, place)];
      const failure = test.status === "failed" ? "its test failed" : "its test did not finish";
      if (/^(skipped|todo|disabled)$/.test(scalar(test.status) ?? "")) {
        run.skip(title, "it was skipped");
        continue;
      }
      if (test.status !== "passed" && tasks.length === 0) run.fail(numbered(title), failure);
      for (const [task, own, path] of tasks) {
        const lane = numbered(`${name} > ${own}`);
        if (test.status !== "passed") run.fail(lane, failure);
        else if (task.fromStore === true) run.skip(lane, "it was read from a stored result");
        else {
          orFail(run, lane, () => {
            const latency = asObject(task.latency, `${path}.latency`);
            const { samplesCount: sampleCount = null, p50: median = null } = latency;
            readResult(run, lane, { ...latency, sampleCount, median }, `${path}.latency`);
          });
        }
      }
    }
    if (file.status === "failed" && !tests.some(([{ status }]) => status === "failed")) {
      run.fail(numbered(name), "the file failed to load or to finish, or a hook of it failed");
    }
  }
  const isExplained = files.some(([{ status }]) => status === "failed");
  if (report.success === false && !isExplained) run.failRun("vitest reports that it failed");
}
