/** How the time to read a tool's file grows with the file. All the files are synthetic. */
import { detectTool, readRun, toolFile } from "../adapters/tools/file.ts";
import { folderText } from "../adapters/tools/folder.ts";
import { Remarks } from "../core/measure/remarks.ts";
import { cli, compared, figure, heading, inTurn, median, race, row } from "./measure.ts";
import { uniform } from "./simulation.ts";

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

export async function readers(): Promise<void> {
  heading("Benchmarks read", ...SIZES.map((size) => size.toLocaleString("en")), "Time grows by");
  for (const [format, write] of Object.entries(WRITERS)) {
    const texts = SIZES.map((length) => write(Array.from({ length }, (_, at) => `bench_${at}`)));
    const times = await inTurn(7, [0, 1], (at) => timed(texts[at]!, SIZES[at]!));
    const [small, large] = times.map(median) as [number, number];
    row(format, figure(small, "ms"), figure(large, "ms"), `${(large / small).toFixed(1)}×`);
  }
}

/** Writes a synthetic hyperfine file of 30 samples a lane, and gives its path. */
function writeLanes(folder: string, lanes: number, seed: number): string {
  const random = uniform(seed), path = `${folder}/${lanes}-${seed}.json`;
  const results = Array.from({ length: lanes }, (_, lane) => {
    const sample = (): number => Number((1 + lane / lanes - 0.01 * Math.log(random())).toFixed(9));
    const times = Array.from({ length: 30 }, sample);
    const mean = times.reduce((sum, time) => sum + time) / 30;
    return { command: `lane-${lane}`, mean, times, exit_codes: times.map(() => 0) };
  });
  Deno.writeTextFileSync(path, JSON.stringify({ results }));
  return path;
}

export async function manyLanes(folder: string): Promise<void> {
  const command = (lanes: number): string[] =>
    cli("crosscheck", writeLanes(folder, lanes, 1), writeLanes(folder, lanes, 2));
  const [small, large] = await race(3, command(1e4), command(1e5));
  heading("`crosscheck`", "10,000", "100,000", "Time grows by");
  compared("lanes of 30 samples a side", small!, large!);
}
