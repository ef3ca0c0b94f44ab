/** Criterion.rs: `target/criterion`, or one benchmark's folder. Its console text is cargo's. */
import { dig, isObject, type Json } from "../../../core/json/value.ts";
import { canonicalText } from "../../../core/json/writer.ts";
import { Refusal } from "../../../core/refusal.ts";
import { asText } from "../../../core/shape.ts";
import { numbering } from "../timings/lanes.ts";
import { amounts } from "../timings/values.ts";
import { cost, declareMachine } from "../timings/vocabulary.ts";
import type { Tool } from "../tool.ts";
import { jsonIn, orFail } from "./shared.ts";

/** `new` is the latest run. Its siblings are earlier ones, and `change` is their difference. */
const LATEST = /(^|\/)new\/(benchmark|sample)\.json$/;

/** The folders that hold a benchmark each, as prefixes of their files' paths. */
function benchmarksIn(files: Map<string, string>): string[] {
  const folders = [...files.keys()].filter((path) => LATEST.test(path))
    .map((path) => path.slice(0, path.lastIndexOf("/") + 1));
  const isOne = files.get("benchmark.json")?.includes('"full_id"') ||
    (files.has("sample.json") && files.has("estimates.json"));
  return isOne ? [""] : [...new Set(folders)];
}

/** Each sample is the total time of its iterations. In old files the two lists have no names. */
function perIteration(sample: Json, path: string): number[] {
  const [iters, times] = ["iters", "times"].map((key, index) =>
    amounts(Array.isArray(sample) ? sample[index] : dig(sample, key), `${path}: ${key}`)
  ) as [number[], number[]];
  if (iters.length !== times.length) {
    throw new Refusal(`${path} has ${iters.length} iters and ${times.length} times`);
  }
  return times.map((time, index) => time / iters[index]!);
}

export const criterion: Tool = {
  name: "criterion",
  since: 2,
  paths: LATEST,
  detect: ({ files }) => files !== undefined && benchmarksIn(files).length > 0,
  read(file, run) {
    const files = file.files!;
    const numbered = numbering();
    for (const folder of benchmarksIn(files)) {
      orFail(run, folder.replace(/\/?new\/$/, "") || "benchmark", () => {
        const id = jsonIn(files, `${folder}benchmark.json`, run), path = `${folder}sample.json`;
        const lane = numbered(asText(dig(id, "full_id"), `${folder}benchmark.json: full_id`));
        orFail(run, lane, () => {
          const samples = perIteration(jsonIn(files, path, run), path);
          const work = dig(id, "throughput");
          run.add(lane, "time", cost("ns", true), { samples });
          run.field("statistic", "mean", "timing", lane);
          if (isObject(work)) run.field("work", canonicalText(work), "timing", lane);
        });
      });
    }
    run.remarks.notes.add(
      "Criterion's folder keeps the earlier result of a benchmark that failed or was not run.",
    );
    declareMachine(run, {});
  },
};
