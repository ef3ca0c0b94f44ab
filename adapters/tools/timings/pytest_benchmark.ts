/** pytest-benchmark's `--benchmark-json` and `--benchmark-save` files. */
import { dig, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import type { ObservedValue, RunBuilder } from "../../../core/measure/run_builder.ts";
import { asObject, asText } from "../../../core/shape.ts";
import type { Tool } from "../tool.ts";
import { numbering, shortNames } from "./lanes.ts";
import {
  amount,
  amounts,
  count,
  isAbsent,
  meanWithSpread,
  objects,
  onlyDocument,
  scalar,
} from "./values.ts";
import { cost, declareMachine } from "./vocabulary.ts";

function rounds(stats: JsonObject, at: string): ObservedValue {
  if (!isAbsent(stats.data)) return { samples: amounts(stats.data, `${at}.data`) };
  const mean = amount(stats.mean, `${at}.mean`), n = count(stats.rounds, `${at}.rounds`);
  if (n === 0) return { samples: [] };
  return meanWithSpread(mean, n === 1 ? undefined : amount(stats.stddev, `${at}.stddev`), n);
}

/** Each value in a test's parameters, by its path. An object's address changes with every run. */
function declareAll(run: RunBuilder, lane: string, value: Json | undefined, path: string): void {
  if (isObject(value) || Array.isArray(value)) {
    for (const [key, member] of Object.entries(value)) {
      declareAll(run, lane, member, `${path}.${key}`);
    }
  } else run.declare(path, scalar(value)?.replace(/ at 0x[\da-f]+/gi, ""), lane);
}

export const pytestBenchmark: Tool = {
  name: "pytest-benchmark",
  documentPerRun: true,
  detect: ({ values: [first] }) =>
    isObject(dig(first, "machine_info")) && Array.isArray(dig(first, "benchmarks")),
  read(file, run) {
    const document = onlyDocument(file), numbered = numbering(), lanes: string[] = [];
    for (const [test, at] of objects(document.benchmarks, "benchmarks")) {
      const lane = numbered(asText(test.fullname ?? test.name, `${at}.fullname`));
      lanes.push(lane);
      const stats = asObject(test.stats, `${at}.stats`);
      const timer = scalar(dig(test, "options", "timer")) ?? "";
      const metric = /(process|thread)_time/.test(timer) ? "cpu_time" : "time";
      run.add(lane, metric, cost("s", true), rounds(stats, `${at}.stats`));
      for (const key of ["min", "median"]) {
        if (isAbsent(stats[key])) continue;
        const value = amount(stats[key], `${at}.stats.${key}`);
        run.add(lane, `${key}_${metric}`, cost("s"), { value });
      }
      run.field("disable_gc", scalar(dig(test, "options", "disable_gc")), "timing", lane);
      for (const key of ["params", "extra_info"]) declareAll(run, lane, test[key], key);
      run.declare("warmup", scalar(dig(test, "options", "warmup")), lane);
    }
    // A module's path starts at pytest's root folder, which depends on how it was run.
    const moduleOf = (lane: string): string => lane.split("::", 1)[0]!;
    const modules = shortNames(lanes.map(moduleOf));
    for (const lane of lanes) {
      const path = moduleOf(lane);
      run.since(2)?.plainName(lane, modules.get(path) + lane.slice(path.length));
    }
    const info = (...path: string[]): string | undefined =>
      scalar(dig(document.machine_info, ...path));
    declareMachine(run, {
      cpu: info("cpu", "brand_raw") ?? info("cpu", "brand"),
      cores: info("cpu", "count"),
      arch: info("machine"),
      os: info("system"),
      runtime: info("python_implementation"),
      python_version: info("python_version"),
    });
  },
};
