/** How the time to read each suite's file grows with the file. All the files are synthetic. */
import { detectTool, readRun, toolFile } from "../adapters/tools/file.ts";
import { folderText } from "../adapters/tools/folder.ts";
import { Remarks } from "../core/measure/remarks.ts";
import { heading, median, row } from "./measure.ts";

const SIZES = [3_000, 30_000];
const TEN = Array.from({ length: 10 }, (_, index) => 100 + index);
const json = JSON.stringify;

/** A file with a benchmark for each of `names`. */
const WRITERS: Record<string, (names: string[]) => string> = {
  "Criterion's folder": (names) =>
    folderText(names.flatMap((name): [string, string][] => [
      [`${name}/new/benchmark.json`, json({ full_id: name })],
      [`${name}/new/sample.json`, json({ iters: TEN, times: TEN })],
    ])),
  "Criterion's text": (names) =>
    names.map((name) =>
      `Benchmarking ${name}: Warming up for 3.0000 s\n${name}  time:   [1.0 ns 2.0 ns 3.0 ns]\n`
    ).join(""),
  "cargo bench": (names) =>
    names.map((name) => `test ${name} ... bench:  1,234.50 ns/iter (+/- 12.00)\n`).join(""),
  vitest: (names) => {
    const benchmarks = names.map((name) => ({ name, mean: 2, sd: 0.1, sampleCount: 10 }));
    return json({ files: [{ filepath: "a.js", groups: [{ fullName: "a.js", benchmarks }] }] });
  },
  pyperf: (names) =>
    json({
      version: "1.0",
      benchmarks: names.map((name) => ({ metadata: { name }, runs: [{ values: TEN }] })),
    }),
  BenchmarkDotNet: (names) =>
    json({
      HostEnvironmentInfo: {},
      Benchmarks: names.map((FullName) => ({
        FullName,
        Statistics: { N: 10, Mean: 2, StandardDeviation: 0.1 },
      })),
    }),
  "github-action-benchmark": (names) => json(names.map((name) => ({ name, value: 2, unit: "ms" }))),
  Bencher: (names) =>
    json(Object.fromEntries(names.map((name) => [name, { latency: { value: 2 } }]))),
};

/** The milliseconds that it takes to parse, detect and read `text`. */
function timed(text: string, lanes: number): number {
  const start = performance.now(), file = toolFile(text);
  const found = readRun(detectTool(file)!, file, new Remarks()).lanes.size;
  if (found !== lanes) throw new Error(`${found} of ${lanes} benchmarks were read`);
  return performance.now() - start;
}

export function readers(): void {
  heading("Benchmarks read", ...SIZES.map((size) => size.toLocaleString("en")), "Time grows by");
  for (const [format, write] of Object.entries(WRITERS)) {
    const texts = SIZES.map((length) => write(Array.from({ length }, (_, at) => `bench_${at}`)));
    const rounds = Array.from(
      { length: 7 },
      () => texts.map((text, at) => timed(text, SIZES[at]!)),
    );
    const [small, large] = SIZES.map((_, at) => median(rounds.map((round) => round[at]!)));
    row(
      format,
      `${small!.toFixed(0)} ms`,
      `${large!.toFixed(0)} ms`,
      `${(large! / small!).toFixed(1)}×`,
    );
  }
}
