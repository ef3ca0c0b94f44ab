/** BenchmarkDotNet's JSON exports, full or brief. Its times are in nanoseconds. */
import { dig, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import { asText } from "../../../core/shape.ts";
import { numbering, sweepLanes } from "../timings/lanes.ts";
import { amount, count, isAbsent, meanWithSpread, objects, scalar } from "../timings/values.ts";
import { type Conditions, cost, declareMachines } from "../timings/vocabulary.ts";
import type { Tool } from "../tool.ts";
import { jsonIn, orFail } from "./shared.ts";

const REPORT = /-report(-full|-brief)?(-compressed)?\.json$/;

/** `DisplayInfo` is `Type.Title: JOB [parameters]`. An unnamed job has a generated id. */
function jobOf(benchmark: JsonObject): string | undefined {
  const shown = scalar(benchmark.DisplayInfo) ?? "", title = scalar(benchmark.MethodTitle) ?? "";
  const start = shown.indexOf(`${title}: `);
  if (start < 0) return undefined;
  const job = shown.slice(start + title.length + 2).split(" [", 1)[0]!;
  return job.replace(/^Job-[A-Z]{6}\b/, "Job");
}

function machineOf(host: Json | undefined): Conditions {
  const info = (key: string): string | undefined => scalar(dig(host, key));
  const os = info("OsVersion"), cpu = info("ProcessorName");
  return {
    cpu: cpu === "Unknown processor" ? undefined : cpu,
    cores: info("LogicalCoreCount"),
    arch: info("Architecture")?.replace(/^(X64|64bit)$/i, "x86_64"),
    // Linux goes by the name of its distribution.
    os: os && (/Windows|macOS/.exec(os)?.[0] ?? (/^Unknown/i.test(os) ? undefined : "linux")),
    runtime: ".NET",
    dotnet_version: info("RuntimeVersion")?.split(" (", 1)[0],
    configuration: info("Configuration"),
    debugger: info("HasAttachedDebugger"),
  };
}

function readResult(run: RunBuilder, lane: string, benchmark: JsonObject, at: string): void {
  const stats = benchmark.Statistics, path = `${at}.Statistics`;
  if (!isObject(stats)) return run.fail(lane, "it has no statistics, so it threw or did not build");
  const n = count(stats.N, `${path}.N`);
  if (n === 0) return run.fail(lane, "it has no samples");
  const stddev = n > 1 ? amount(stats.StandardDeviation, `${path}.StandardDeviation`) : undefined;
  const mean = meanWithSpread(amount(stats.Mean, `${path}.Mean`), stddev, n);
  run.add(lane, "time", cost("ns", true), mean);
  const addIfStated = (metric: string, unit: string, group: string, key: string): void => {
    const value = dig(benchmark, group, key);
    if (isAbsent(value)) return;
    run.add(lane, metric, cost(unit), { value: amount(value, `${at}.${group}.${key}`) });
  };
  addIfStated("min_time", "ns", "Statistics", "Min");
  addIfStated("median_time", "ns", "Statistics", "Median");
  addIfStated("bytes_allocated", "B", "Memory", "BytesAllocatedPerOperation");
}

/** Several exporters may each have written the same report. */
function reportsIn(files: Map<string, string>, run: RunBuilder): Json[] {
  const paths = [...files.keys()].filter((path) => REPORT.test(path));
  const distinct = new NameMap(paths.map((path) => [path.replace(REPORT, ""), path]));
  return [...distinct.values()].map((path) => jsonIn(files, path, run));
}

export const benchmarkDotNet: Tool = {
  name: "benchmarkdotnet",
  since: 2,
  documentPerRun: true,
  paths: /-report-(full|brief)(-compressed)?\.json$/,
  detect: ({ values: [first], files }) =>
    files
      ? [...files].some(([path, text]) => REPORT.test(path) && text.includes("HostEnvironmentInfo"))
      : isObject(dig(first, "HostEnvironmentInfo")) && Array.isArray(dig(first, "Benchmarks")),
  read({ values, files }, run) {
    const results = (files ? reportsIn(files, run) : values).flatMap((report) => {
      const host = dig(report, "HostEnvironmentInfo"), machine = machineOf(host);
      for (const key of ["BenchmarkDotNetVersion", "OsVersion"]) {
        run.declare(key, scalar(dig(host, key)));
      }
      return [...objects(dig(report, "Benchmarks"), "Benchmarks")].map(([benchmark, at]) => {
        const name = asText(benchmark.FullName ?? benchmark.DisplayInfo, `${at}.FullName`);
        return { name, settings: new Map([["job", jobOf(benchmark)]]), benchmark, at, machine };
      });
    });
    const numbered = numbering(), machines = new NameMap<Conditions>();
    for (const [name, namesakes] of sweepLanes(results)) {
      for (const { settings, benchmark, at, machine } of namesakes) {
        const lane = numbered(name), job = settings.get("job");
        const runtime = job?.match(/[( ]Runtime=([^,)]+)/)?.[1];
        orFail(run, lane, () => readResult(run, lane, benchmark, at));
        run.declare("job", job, lane);
        if (runtime !== undefined) run.field("job_runtime", runtime, "timing", lane);
        machines.set(lane, machine);
      }
    }
    declareMachines(run, machines);
  },
};
