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
