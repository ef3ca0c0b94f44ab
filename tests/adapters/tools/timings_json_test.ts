/** The layouts of the timing tools that write JSON. The inputs are synthetic. */
import assert from "node:assert/strict";
import { compare, near, read, refuses } from "../../support/timings.ts";

const lines = (...rows) => rows.map((row) => JSON.stringify(row)).join("\n");

Deno.test("hyperfine lanes hold parameters and environment, and number namesakes", () => {
  const named = { command: "x", times: [1, 3], exit_codes: [0, 0] };
  const old = read({
    results: [named, named, { ...named, parameters: { n: "1" } }, {
      command: "killed",
      times: [1, 1],
      exit_codes: [0, null],
    }],
  });
  assert.deepEqual(old.names, ["x", "x #2", "x [n=1]"]);
  assert.deepEqual(old.failures, { killed: "1 of 2 runs failed (ended by a signal)" });
  const result = {
    command: "./run 1",
    name: "x",
    parameters: { n: { value: "1" } },
    measurements: [1, 3].map((value) => ({
      time_wall_clock: { value, unit: "second" },
      exit_code: 0,
    })),
  };
  const run = read({
    schema_version: 2,
    results: [result, { ...result, environment: { M: "a" } }],
  });
  assert.deepEqual(run.names, ["x [n=1]", "x [n=1, env.M=a]"]);
  assert.deepEqual(run.measure("x [n=1]"), old.measure("x [n=1]"));
  refuses({ schema_version: 3, results: [result] }, /schema_version must be 1 or 2/);
  refuses(
    { results: [{ ...named, times: [1, "2"] }] },
    /results\[0\]\.times\[1\] must be a number/,
  );
  refuses({ results: [{ ...named, times: [1, -2] }] }, /times\[1\] must be zero or more/);
  refuses(lines({ results: [named] }, { results: [named] }), /2 JSON documents/);
});

Deno.test("pytest-benchmark's raw data is preferred, and a CPU timer is not wall time", () => {
  const stats = { mean: 9, stddev: 0, rounds: 1 };
  const run = read({
    machine_info: { cpu: { brand: "Old" } },
    benchmarks: [
      { fullname: "raw", stats: { ...stats, data: [1, 2, 3] } },
      { fullname: "cpu", options: { timer: "process_time" }, stats },
    ],
  });
  near(run.measure("raw"), 2, 3);
  assert.deepEqual(run.metrics("cpu"), ["cpu_time"]);
  near(run.measure("cpu", "cpu_time"), 9);
  assert.equal(run.field("cpu"), "Old");
});

const google = (...benchmarks) => ({ context: { num_cpus: 2 }, benchmarks });
const timed = (name, real_time, more = {}) => ({ name, real_time, time_unit: "us", ...more });

Deno.test("Google Benchmark's aggregates are a mean and a spread, and never samples", () => {
  const aggregate = (aggregate_name, time, iterations = 4) =>
    timed(`a/threads:2_${aggregate_name}`, time, {
      run_name: "a/threads:2",
      run_type: "aggregate",
      aggregate_name,
      repetitions: 4,
      iterations,
    });
  const run = read(google(
    aggregate("mean", 10),
    aggregate("median", 9),
    aggregate("stddev", 2),
    aggregate("cv", 0.2),
    { name: "a_BigO", run_name: "a", run_type: "aggregate", aggregate_name: "BigO", big_o: "N" },
    { name: "a_RMS", run_name: "a", run_type: "aggregate", aggregate_name: "RMS", rms: 0.1 },
  ));
  assert.deepEqual(run.names, ["a/threads:2"]);
  near(run.measure("a/threads:2"), 10e-6, 4);
  assert.equal(run.measure("a/threads:2").spread.stddev, 2e-6);
  assert.match(read(google(aggregate("mean", 10, 3))).failures["a/threads:2"], /only 3 of 4/);
  const old = read(google(
    timed("b", 1),
    timed("b", 3),
    timed("b_mean", 2),
    timed("b_stddev", 1.4),
    timed("running_mean", 5),
  ));
  assert.deepEqual(old.names, ["b", "running_mean"]);
  near(old.measure("b"), 2e-6, 2);
});

Deno.test("Google Benchmark's error row is a failure, and its zero is not used", () => {
  const error = timed("y", 0, { error_occurred: true, error_message: "no device" });
  const pair = compare(google(timed("x", 1), timed("y", 1)), google(timed("x", 1), error));
  assert.equal(pair.verdict, "INCOMPARABLE");
  assert.deepEqual(pair.rows.find(({ lane }) => lane === "y"), {
    lane: "y",
    metric: "*",
    verdict: "INCOMPARABLE",
    reason: "failed in B: no device",
  });
  const run = read(google(timed("x", 1), timed("y", 0, { skipped: true, skip_message: "no AVX" })));
  assert.deepEqual([run.names, run.skipped], [["x"], [{
    subject: "y",
    reason: "skipped: no AVX",
  }]]);
  const nan = JSON.stringify(google(timed("x", 7))).replace("7", "NaN");
  assert.equal(compare(nan, nan).verdict, "INCOMPARABLE");
  refuses(nan.replace("NaN", "-nan"), /line 1/);
  refuses(google(timed("x", 1, { time_unit: "?" })), /benchmarks\[0\]\.time_unit/);
});

const jmh = (mode, scoreUnit, data, more = {}) => ({
  benchmark: "B.m",
  mode,
  primaryMetric: { scoreUnit, ...data },
  ...more,
});

Deno.test("each JMH row has its own direction", () => {
  const file = (score) => [jmh("thrpt", "ops/s", { score }), jmh("avgt", "ns/op", { score })];
  const { rows } = compare(file(100), file(50));
  assert.deepEqual(
    rows.map(({ metric, verdict, better, delta }) => [metric, verdict, better, delta]),
    [
      ["time", "DIVERGENT", "lower", -0.5],
      ["throughput", "DIVERGENT", "higher", -0.5],
    ],
  );
});

Deno.test("a JMH sample is a fork, or an iteration of the only fork", () => {
  const secondaryMetrics = {
    "·gc.alloc.rate.norm": { score: 24, scoreUnit: "B/op", rawData: [[24], [24]] },
    "·gc.count": { score: 9, scoreUnit: "counts" },
    "·stack": { score: "NaN", scoreUnit: "---" },
    "m·p0.99": { score: 8, scoreUnit: "ms/op", rawData: [[1, 2], [3, 4]] },
  };
  const run = read([
    jmh("avgt", "ms/op", { rawData: [[1, 2, 3], [4, 5, 6]] }, { secondaryMetrics }),
    jmh("thrpt", "ops/ms", { rawData: [[1, 2, 3]] }, { threads: 4 }),
    jmh("sample", "s/op", { rawDataHistogram: [[[[1, 3], [5, 1]], [[4, 1]]], [[[3.6, 9]]]] }),
    jmh("ss", "s/op", { rawData: [[1, "NaN"]] }),
  ]);
  near(run.measure("B.m [mode=avgt]"), 3.5e-3, 2);
  assert.deepEqual(run.metrics("B.m [mode=avgt]"), ["time", "bytes_allocated", "m·p0.99"]);
  near(run.measure("B.m [mode=avgt]", "m·p0.99"), 8e-3);
  near(run.measure("B.m [mode=thrpt, threads=4]", "throughput"), 2000, 3);
  near(run.measure("B.m [mode=sample]"), 3, 2);
  assert.equal(run.measure("B.m [mode=ss]").failure, "it is NaN");
  assert.match([...run.remarks.notes].join(), /one JMH fork/);
});

Deno.test("JMH's heap options decide comparability, and its paths do not", () => {
  const file = (...jvmArgs) => [jmh("avgt", "s/op", { score: 1 }, { jvmArgs })];
  assert.equal(
    compare(file("-Xmx1G", "-Dtmp=/a"), file("-Xmx1G", "-Dtmp=/b")).verdict,
    "CONSISTENT",
  );
  assert.equal(compare(file("-Xmx1G"), file()).differences[0].field, "jvm_options");
});

Deno.test("deno bench lanes do not depend on where the checkout is", () => {
  const file = (root) => ({
    runtime: "Deno/2.0.0 aarch64-apple-darwin",
    benches: ["a/bench.ts", "b/bench.ts", "b/own.ts"].map((path) => ({
      origin: `file:///${root}/${path}`,
      group: null,
      name: "x",
      results: [{ ok: { avg: 5 } }],
    })),
  });
  const run = read(file("one"));
  assert.deepEqual(run.names, ["a/bench.ts::x", "b/bench.ts::x", "own.ts::x"]);
  assert.deepEqual(read(file("two/deep")).names, run.names);
  assert.equal(run.field("os"), "macos");
});

const serving = (more = {}) => ({
  model_id: "m",
  num_prompts: 10,
  completed: 10,
  request_rate: "inf",
  request_throughput: 1,
  output_throughput: 100,
  ...more,
});

Deno.test("appended vLLM runs are repetitions, unless their settings differ", () => {
  const lane = "serving [request_rate=inf]";
  const run = read(
    lines(serving(), serving({ output_throughput: 102 }), serving({ request_rate: 2 })),
  );
  assert.deepEqual(run.names, [lane, "serving [request_rate=2]"]);
  near(run.measure(lane, "throughput"), 101, 2);
  assert.equal(read(lines(serving(), serving({ model_id: "n" }))).names.length, 2);
  assert.equal(compare(serving(), serving({ model_id: "n" })).differences[0].field, "model");
  const { remarks } = read(lines(serving({ tp: "1" }), serving({ tp: "2" })));
  assert.match([...remarks.warnings].join(), /differ in tp/);
});

Deno.test("a vLLM run that lost requests is a failure", () => {
  const reason = (more) => Object.values(read(serving(more)).failures);
  assert.deepEqual(reason({ completed: 0, output_throughput: 0 }), ["no request completed"]);
  assert.deepEqual(reason({ completed: 9 }), ["only 9 of 10 requests completed"]);
  assert.deepEqual(reason({ failed: 2 }), ["only 10 of 12 requests completed"]);
  refuses(serving({ output_throughput: null }), /output_throughput must be a number/);
});

const llama = (more = {}) => ({
  model_type: "7B",
  n_threads: 8,
  flash_attn: true,
  n_prompt: 0,
  n_gen: 16,
  avg_ts: 5,
  samples_ts: [5, 5],
  ...more,
});

Deno.test("llama-bench's settings are fields, and name the lanes of a sweep", () => {
  const run = read(lines(
    llama(),
    llama({ n_threads: 16 }),
    llama({ n_depth: 512 }),
    llama({ n_depth: 512 }),
    llama({ n_prompt: 32 }),
  ));
  assert.deepEqual(run.names, [
    "tg16 [n_threads=8]",
    "tg16 [n_threads=16]",
    "tg16 @ d512",
    "pp32+tg16",
  ]);
  near(run.measure("tg16 @ d512", "throughput"), 5, 4);
  assert.deepEqual(compare([llama()], [llama({ n_threads: 16 })]).differences, [
    { field: "n_threads", lane: "tg16", a: "8", b: "16", waived: false },
  ]);
  refuses(Array.from({ length: 201 }, (_, n) => llama({ [`k${n}`]: 1 })), /more than 200 settings/);
  const later = llama({
    flash_attn: 1,
    n_depth: 0,
    build_commit: "b",
    model_filename: "/x/m.gguf",
  });
  assert.equal(compare([llama({ build_commit: "a" })], [later]).verdict, "CONSISTENT");
});
