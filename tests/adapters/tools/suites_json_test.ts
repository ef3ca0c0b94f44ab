import assert from "node:assert/strict";
import { detectTool, toolFile } from "../../../adapters/tools/file.ts";
import { folderText } from "../../../adapters/tools/folder.ts";
import { shared, testWithShared } from "../../support/mod.ts";
import { compare, near, read } from "../../support/timings.ts";

const data = (path) => shared(`tools/${path}`);

testWithShared("vitest's sample gives its published values", () => {
  const run = read(data("vitest/before.json"));
  const group =
    "__benchmarks__/pattern.bench.mts > Pattern Matcher Benchmark > Simple Pattern Matching";
  assert.equal(run.names.length, 6);
  near(run.measure(`${group} > JS Implementation`), 0.04654086001489247e-3, 10744);
  near(run.measure(`${group} > WASM Implementation`), 4.843074605769228e-3, 104);
});

Deno.test("vitest's benchmark that threw and its file that did not load are failures", () => {
  // The shapes are those that vitest 3.2.7 wrote.
  const ok = { name: "ok", mean: 2, sd: 0.5, sampleCount: 10, samples: [] };
  const benchmarks = [ok, { name: "throws", rank: 2, rme: 0, samples: [] }, ok, {
    ...ok,
    name: "odd",
    sd: "x",
  }];
  const run = read({
    files: [
      { filepath: "C:\\p\\b.bench.js", groups: [] },
      { filepath: "/p/a.bench.js", groups: [{ fullName: "a > g", benchmarks }] },
    ],
  });
  assert.deepEqual(run.names, ["a > g > ok", "a > g > ok #2"]);
  assert.deepEqual(Object.keys(run.failures), ["b.bench.js", "a > g > throws", "a > g > odd"]);
});

testWithShared("pyperf's pair gives its published values, under two versions of Python", () => {
  const [a, b] = ["before", "after"].map((side) => data(`pyperf/${side}.json`));
  near(read(a).measure("[1,2]*1000"), 3.704373486357326e-06, 60);
  near(read(b).measure("[1,2]*1000"), 3.1828695536380755e-06, 60);
  near(read(a).measure("[1]*1000"), 2.1270022359187735e-06, 60);
  near(read(b).measure("[1]*1000"), 2.1283866813955518e-06, 60);
  assert.deepEqual(["os", "arch", "python_version"].map(read(b).field), [
    "linux",
    "x86_64",
    "3.8.5",
  ]);
  assert.equal(compare(a, b).verdict, "INCOMPARABLE");
  assert.equal(compare(a, b, { waive: ["python_version"] }).verdict, "DIVERGENT");
});

Deno.test("pyperf's benchmarks inherit their name and unit, and need values", () => {
  const file = (metadata, ...runs) => ({ version: "1.0", metadata, benchmarks: [{ runs }] });
  const run = read(file({ name: "a", unit: "byte", commit: "c", date: "d" }, { values: [2, 4] }));
  near(run.measure("a", "peak_memory"), 3, 2);
  assert.deepEqual([...run.remarks.declared.get("(the whole run)")], [["commit", "c"]]);
  assert.match(read(file({ name: "a" }, { warmups: [[1, 2]] })).measure("a").failure, /no samples/);
});

testWithShared("BenchmarkDotNet's sample gives its published values", () => {
  const run = read(data("benchmarkdotnet/full.json"));
  near(run.measure("Sample.Benchmarks.Fib10"), 24.4202085009643e-9, 14);
  assert.deepEqual(["os", "arch"].map(run.field), ["macos", "x86_64"]);
});

const dotnet = (...Benchmarks) => ({ HostEnvironmentInfo: {}, Benchmarks });
const job = (name, rest = {}) => ({
  FullName: "N.T.M",
  MethodTitle: "M",
  DisplayInfo: `T.M: ${name} [Size=1]`,
  Statistics: { N: 3, Mean: 5, StandardDeviation: 0.001 },
  ...rest,
});

Deno.test("BenchmarkDotNet's jobs are told apart, and one without statistics fails", () => {
  const Memory = { BytesAllocatedPerOperation: 24 };
  const run = read(dotnet(job("Short", { Memory }), job("Long", { Statistics: null })));
  near(run.measure("N.T.M [job=Short]", "bytes_allocated"), 24);
  assert.deepEqual(Object.keys(run.failures), ["N.T.M [job=Long]"]);
  const verdict = (a, b) => compare(dotnet(job(a)), dotnet(job(b))).verdict;
  assert.equal(
    verdict("Job-ABCDEF(Runtime=.NET 8.0)", "Job-UVWXYZ(Runtime=.NET 8.0)"),
    "CONSISTENT",
  );
  assert.equal(verdict("J(Runtime=.NET 8.0)", "J(Runtime=.NET 9.0)"), "INCOMPARABLE");
});

Deno.test("BenchmarkDotNet's folder gives each report once", () => {
  const [t, u] = ["N.T.M", "N.U.M"].map((FullName) =>
    JSON.stringify(dotnet(job("J", { FullName })))
  );
  const files = { "T-report-full.json": t, "T-report-brief.json": t, "U-report-full.json": u };
  assert.deepEqual(read(folderText(Object.entries(files))).names, ["N.T.M", "N.U.M"]);
});

Deno.test("github-action-benchmark's entries have a direction only where unit or name tells", () => {
  const run = read([
    { name: "a", unit: "ns/iter", value: "12.5", range: "± 3" },
    { name: "a", unit: "KiB", value: 2 },
    { name: "b", unit: "iter/sec", value: 7 },
    { name: "c", unit: "errors/s", value: 7 },
    { name: "d", unit: "ms", value: null },
    { name: "e", unit: "ms", value: "1,5" },
  ]);
  near(run.measure("a"), 12.5e-9);
  near(run.measure("a", "value"), 2048);
  assert.deepEqual(
    [run.measure("a"), run.measure("b", "throughput"), run.measure("c", "value")].map((m) =>
      m.better
    ),
    ["lower", "higher", undefined],
  );
  assert.deepEqual(Object.keys(run.failures), ["d", "e"]);
});

Deno.test("Bencher's measures take their built-in units, and a benchmark needs a value", () => {
  const run = read({
    a: { Latency: { value: 88, lower_value: 87 }, "file-size": { value: 4 }, time: { value: 1 } },
    b: {},
    c: { latency: { value: null } },
  });
  near(run.measure("a"), 88e-9);
  assert.deepEqual(run.metrics("a"), ["time", "file_size", "counter.time"]);
  assert.deepEqual(Object.keys(run.failures), ["b", "c"]);
});

Deno.test("JSON that only resembles a generic format is not taken for it", () => {
  for (
    const value of [{}, { a: {} }, { a: { b: { value: 1, sd: 2 } } }, [{ name: "a", value: 1 }]]
  ) {
    assert.equal(detectTool(toolFile(JSON.stringify(value))), undefined);
  }
  assert.equal(detectTool(toolFile('{"a": {"b": {"value": 1}}}', 1)), undefined);
});

Deno.test("vitest's report names lanes without the checkout, and fails what did not pass", () => {
  // The shapes are those that vitest 5.1.2 wrote.
  const latency = { mean: 2, sd: 0.01, p50: 1, samplesCount: 10 };
  const test = (title, status, ...tasks) => ({
    ancestorTitles: ["g"],
    title,
    status,
    benchmarks: tasks.length === 0 ? [] : [{ name: `g > ${title}`, tasks }],
  });
  const assertionResults = [
    test("ok", "passed", { name: "x", latency }, { name: "old", latency, fromStore: true }),
    test("throws", "failed"),
    test("asserts", "failed", { name: "x", latency }),
    test("off", "skipped"),
  ];
  const report = {
    testResults: [
      { name: "/p/a.js", status: "failed", assertionResults },
      { name: "C:\\p\\b.js", status: "failed", assertionResults: [] },
    ],
  };
  const run = read(report);
  assert.deepEqual(run.names, ["a.js > g > ok > x"]);
  near(run.measure(run.names[0]), 0.002, 10);
  near(run.measure(run.names[0], "median_time"), 0.001);
  assert.deepEqual(Object.keys(run.failures), [
    "a.js > g > throws",
    "a.js > g > asserts > x",
    "b.js",
  ]);
  assert.equal(run.skipped.length, 2);
  assert.equal(detectTool(toolFile(JSON.stringify(report), 2)), undefined);
  const plain = { testResults: [{ name: "a.test.js", assertionResults: [test("t", "passed")] }] };
  assert.equal(detectTool(toolFile(JSON.stringify(plain))), undefined);
});

Deno.test("Bencher's version 1 merges entries by their parameters", () => {
  const file = {
    a: [
      { parameters: { n: 1, fast: true }, measures: { latency: { p99: 9 } } },
      { parameters: { fast: true, n: 1 }, measures: { latency: { value: 5, upper_value: 6 } } },
      { measures: { latency: { p99: 7 } } },
    ],
    b: [],
    c: [{ measures: { latency: { value: null } } }],
  };
  const run = read(file);
  const lane = "a [fast=true, n=1]";
  near(run.measure(lane), 5e-9);
  assert.deepEqual(run.metrics(lane), ["time.p99", "time"]);
  assert.deepEqual([lane, "a"].map((name) => run.measure(name, "time.p99").headline), [
    false,
    true,
  ]);
  assert.deepEqual(Object.keys(run.failures), ["b", "c"]);
  assert.equal(detectTool(toolFile(JSON.stringify(file), 2)), undefined);
});

const asv = (results, rest = {}) =>
  JSON.stringify({ commit_hash: "0", python: "3.12", params: { cpu: "c" }, results, ...rest })
    .replace('"NaN"', "NaN");

Deno.test("both versions of asv's file give a lane for each set of parameters", () => {
  // The shapes of version 2 are those that asv 0.6.5 wrote.
  const params = [["1", "2"], ["'a'", "<f at 0x7f>"]];
  const result = [0.1, 0.2, "NaN", null];
  const stats = [{ q_25: 0.09, q_75: 0.11, repeat: 10 }, null];
  const first = asv({
    "s.time_p": { result, params, stats },
    "s.peakmem_x": 8,
    "s.track_n": -4,
    "s.time_x": null,
  });
  const second = asv({
    "s.time_p": [result, params, [0.09], [0.11], [10]],
    "s.peakmem_x": [[8], []],
    "s.track_n": [[-4]],
    "s.time_x": [null, []],
  }, { result_columns: ["result", "params", "stats_q_25", "stats_q_75", "stats_repeat"] });
  for (const run of [read(first), read(second)]) {
    near(run.measure("s.time_p(1, 'a')"), 0.1, 10);
    near(run.measure("s.time_p(1, <f>)"), 0.2);
    near(run.measure("s.peakmem_x", "peak_memory"), 8);
    near(run.measure("s.track_n", "value"), -4);
    assert.deepEqual(run.skipped.map(({ subject }) => subject), ["s.time_p(2, 'a')"]);
    assert.deepEqual(Object.keys(run.failures), ["s.time_p(2, <f>)", "s.time_x"]);
  }
});

Deno.test("asv's results need one processor and one version of the benchmark", () => {
  const file = (version, cpu, machine) =>
    asv({ time_a: 1 }, { benchmark_version: { time_a: version }, params: { cpu, machine } });
  const against = (...other) => compare(file("1", "c", "m"), file(...other)).verdict;
  assert.equal(against("1", "c", "n"), "CONSISTENT");
  assert.equal(against("2", "c", "m"), "INCOMPARABLE");
  assert.equal(against("1", "d", "m"), "INCOMPARABLE");
  assert.match(read(asv({ a: { result: [1], params: [["1", "2"]] } })).failures.a, /for 2 sets/);
});
