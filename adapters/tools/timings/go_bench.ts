/** The text that `go test -bench` prints. */
import { NameMap } from "../../../core/name_map.ts";
import type { Quantity } from "../../../core/measure/run_builder.ts";
import type { Tool } from "../tool.ts";
import { GoLog } from "./go_log.ts";
import { cost, counter, counterName, declareMachines, rate } from "./vocabulary.ts";

const KNOWN = new Map<string, [string, Quantity]>([
  ["ns/op", ["time", cost("ns", true)]],
  ["sec/op", ["time", cost("s", true)]],
  ["MB/s", ["throughput", rate("MB/s")]],
  ["B/op", ["bytes_allocated", cost("B")]],
  ["allocs/op", ["allocations", cost("")]],
]);

/** A result, a failed benchmark, or the header. */
const SIGNS = [
  /^[^\S\r\n\u2028\u2029]*Benchmark\S*[^\S\r\n]+\d+[^\S\r\n]+(\S+[^\S\r\n]+ns\/op|[\d.]+ [^\s\d/][^\s/]*\/\w)/m,
  /^--- FAIL: Benchmark/m,
  /^goos: \w+\s+goarch: \w/m,
];

export const goBench: Tool = {
  name: "go-bench",
  detect: ({ text, values }) => values.length === 0 && SIGNS.some((sign) => sign.test(text)),
  read({ text }, run) {
    const log = new GoLog(run), lines = text.split(/\r\n|\r|\n/);
    lines.forEach((line, index) => log.read(line, index + 1, index + 1 === lines.length));
    log.finish();
    for (const [lane, benchmark] of log.benchmarks) {
      // A benchmark that leaves its time out is about its own metrics.
      const timed = benchmark.samples.has("ns/op") || benchmark.samples.has("sec/op");
      for (const [unit, samples] of benchmark.samples) {
        const [metric, quantity] = KNOWN.get(unit) ?? [counterName(unit), counter(unit)];
        const better = log.directions.get(unit) ?? quantity.better;
        const headline = quantity.headline || !timed;
        run.add(lane, metric, { ...quantity, better, headline }, { samples });
      }
    }
    declareMachines(
      run,
      new NameMap([...log.benchmarks].map(([lane, { machine }]) => [lane, machine])),
    );
  },
};
