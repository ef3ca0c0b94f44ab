/** The text that `go test -bench` prints, as it is or wrapped by `-json`. */
import type { Edition } from "../../../core/edition.ts";
import type { Quantity, RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import type { Tool, ToolFile } from "../tool.ts";
import { isGoEvents, printedBy } from "./go_events.ts";
import { undecorated, unglued } from "./go_lines.ts";
import { GoLog } from "./go_log.ts";
import { distinct } from "./lanes.ts";
import { cost, counter, counterName, declareMachines, rate } from "./vocabulary.ts";

const KNOWN = new Map<string, [string, Quantity]>([
  ["ns/op", ["time", cost("ns", true)]],
  ["sec/op", ["time", cost("s", true)]],
  ["MB/s", ["throughput", rate("MB/s")]],
  ["B/op", ["bytes_allocated", cost("B")]],
  ["allocs/op", ["allocations", cost("")]],
]);

/** The metric that Go reports in `unit`. */
export function goMetric(unit: string): [string, Quantity] {
  return KNOWN.get(unit) ?? [counterName(unit), counter(unit)];
}

const RESULT =
  /^[^\S\r\n\u2028\u2029]*Benchmark\S*[^\S\r\n]+\d+[^\S\r\n]+(\S+[^\S\r\n]+ns\/op|[\d.]+ [^\s\d/][^\s/]*\/\w)/m;

/** A result, a failed benchmark or the header, each with the edition that first looks for it. */
const SIGNS: [since: Edition, sign: RegExp][] = [
  [1, RESULT],
  [1, /^--- FAIL: Benchmark/m],
  [1, /^goos: \w+\s+goarch: \w/m],
  // The header after printed text, and a result in any unit, as other programs write it.
  [2, /goos: \w{1,20}\r?\ngoarch: \w/],
  [2, /^Benchmark(?!\p{Ll})\S+[ \t]+\d+([ \t]+[\d.]+[ \t]+[^\s\d.,;]\S*)+[ \t]*$/mu],
];

function detect(file: ToolFile): boolean {
  const { edition } = file;
  if (file.values.length > 0) return edition >= 2 && isGoEvents(file);
  const text = undecorated(file.text, edition);
  return SIGNS.some(([since, sign]) => edition >= since && sign.test(text));
}

function follow(file: ToolFile, run: RunBuilder): GoLog {
  const text = file.values.length > 0 ? printedBy(file, run) : file.text, log = new GoLog(run);
  const lines = undecorated(text, run.edition).split(/\r\n|\r|\n/);
  // Where every line has a prefix, results would be found and failures missed.
  const parted = run.edition >= 2 && lines.some((line) => line.startsWith("goarch: "));
  for (const [index, line] of lines.entries()) {
    for (const part of parted ? unglued(line) : [line]) {
      log.read(part, index + 1, index + 1 === lines.length);
    }
  }
  log.finish();
  return log;
}

/** Go appends GOMAXPROCS to every name, unless it is 1. A sweep with `-cpu` has no one value. */
function declareProcessors(run: RunBuilder, lanes: string[]): void {
  const counts = new Set(lanes.map((lane) => /-(\d+)$/.exec(lane)?.[1] ?? "1"));
  if (counts.size !== 1 || run.edition < 2) return;
  run.field("gomaxprocs", [...counts][0], "timing");
  for (const lane of lanes) run.plainName(lane, lane.replace(/-\d+$/, ""));
}

export const goBench: Tool = {
  name: "go-bench",
  detect,
  read(file, run) {
    const log = follow(file, run);
    for (const [key, values] of log.declared) run.declare(key, distinct(values).join(" and "));
    declareProcessors(run, [...log.benchmarks.keys()]);
    for (const [lane, benchmark] of log.benchmarks) {
      // A benchmark that leaves its time out is about its own metrics.
      const timed = benchmark.samples.has("ns/op") || benchmark.samples.has("sec/op");
      for (const [unit, samples] of benchmark.samples) {
        const [metric, quantity] = goMetric(unit);
        const better = log.directions.get(unit) ?? quantity.better;
        const headline = quantity.headline || !timed;
        run.add(lane, metric, { ...quantity, better, headline }, { samples });
      }
    }
    const machines = new NameMap([...log.benchmarks].map(([lane, { machine }]) => [lane, machine]));
    declareMachines(run, machines);
  },
};
