/** pyperf's and pyperformance's JSON. A benchmark inherits the metadata of its file. */
import { dig, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import type { Quantity, RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import { asText } from "../../../core/shape.ts";
import { numbering } from "../timings/lanes.ts";
import { amounts, objects, scalar } from "../timings/values.ts";
import { type Conditions, cost, counter, declareMachines } from "../timings/vocabulary.ts";
import type { Tool } from "../tool.ts";
import { orFail } from "./shared.ts";

type Metadata = (key: string) => string | undefined;

/** What changes from one process to the next, and what is read as a name, a unit or a field. */
const NOT_DECLARED = new RegExp(
  "^(date|duration|uptime|boot_time|load_avg_1min|runnable_threads|cpu_(freq|temp|count|model_name)" +
    "|(mem|command)_(max_rss|peak_pagefile_usage)|(re)?calibrate_\\w+|loops|warmups" +
    "|name|unit|python_(version|implementation))$",
);
const RUNTIMES = new Map([["cpython", "CPython"], ["pypy", "PyPy"]]);

function metricOf(metadata: Metadata): [string, Quantity] {
  const unit = metadata("unit") ?? "second";
  if (unit === "byte") return ["peak_memory", cost("B", true)];
  if (unit !== "second") return ["value", counter(unit === "integer" ? "" : unit, true)];
  return ["time", cost("s", true)];
}

function machineOf(metadata: Metadata): Conditions {
  const platform = metadata("platform"), runtime = metadata("python_implementation");
  return {
    cpu: metadata("cpu_model_name"),
    cores: metadata("cpu_count"),
    arch: platform?.match(/-(x86_64|aarch64|arm64|i[36]86|ppc64le|s390x|riscv64)(-|$)/)?.[1],
    os: platform?.split("-", 1)[0],
    runtime: RUNTIMES.get(runtime ?? "") ?? runtime,
    // The word size and the revision follow it.
    python_version: metadata("python_version")?.split(" ", 1)[0],
  };
}

function declareAll(run: RunBuilder, metadata: Json | undefined, lane?: string): void {
  for (const [key, value] of Object.entries(isObject(metadata) ? metadata : {})) {
    if (!NOT_DECLARED.test(key)) run.declare(key, scalar(value), lane);
  }
}

/** A run that only calibrated has warm-ups and no values. */
function valuesOf(benchmark: JsonObject, at: string): number[] {
  return [...objects(benchmark.runs, `${at}.runs`)].flatMap(([process, place]) =>
    amounts(process.values ?? process.samples ?? [], `${place}.values`)
  );
}

export const pyperf: Tool = {
  name: "pyperf",
  since: 2,
  documentPerRun: true,
  detect({ values: [first] }) {
    const benchmarks = dig(first, "benchmarks");
    return dig(first, "version") !== undefined && Array.isArray(benchmarks) &&
      Array.isArray(dig(benchmarks[0], "runs"));
  },
  read({ values }, run) {
    const numbered = numbering(), machines = new NameMap<Conditions>();
    for (const file of values) {
      declareAll(run, dig(file, "metadata"));
      for (const [benchmark, at] of objects(dig(file, "benchmarks"), "benchmarks")) {
        const metadata: Metadata = (key) =>
          scalar(dig(benchmark, "metadata", key) ?? dig(file, "metadata", key));
        const lane = numbered(asText(metadata("name"), `${at}.metadata.name`));
        orFail(run, lane, () => {
          run.add(lane, ...metricOf(metadata), { samples: valuesOf(benchmark, at) });
        });
        declareAll(run, benchmark.metadata, lane);
        machines.set(lane, machineOf(metadata));
      }
    }
    declareMachines(run, machines);
  },
};
