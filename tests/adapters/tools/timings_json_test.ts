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
});

Deno.test("a policy may accept one of hyperfine's exit codes, but no signal", () => {
  const policy = JSON.stringify({ exit_codes: [{ lane: "grep*", accept: [1] }] });
  const verdict = (command, code, options = { policy }) => {
    const file = { results: [{ command, times: [1, 1], exit_codes: [1, code] }] };
    return compare(file, file, options).verdict;
  };
  assert.equal(verdict("grep x", 1), "CONSISTENT");
  for (const args of [["grep x", 2], ["grep x", null], ["diff", 1], ["grep x", 1, {}]]) {
    assert.equal(verdict(...args), "INCOMPARABLE");
  }
});

Deno.test("hyperfine's times of 0 are a failure, and its running maximum is told of", () => {
  const result = { command: "x", times: [0, 0], exit_codes: [0, 0], memory_usage_byte: [9, 9] };
  assert.match(read({ results: [result] }).failures.x, /-N/);
  assert.deepEqual(read({ results: [result] }, 1).failures, {});
  const notes = (...results) => [...read({ results }).remarks.notes].join();
  assert.equal(notes(result), "");
  assert.match(notes(result, result), /running maximum/);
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

Deno.test("a Google benchmark that lost some repetitions has failed", () => {
  const row = timed("x", 1, { repetitions: 2 });
  for (const file of [google(row, { ...row, skipped: true }), google(row)]) {
    assert.deepEqual(read(file).failures, { x: "only 1 of 2 repetitions gave a result" });
    assert.deepEqual(read(file, 1).failures, {});
  }
});

Deno.test("a Google counter may repeat a key, and nothing else may", () => {
  const text = JSON.stringify(google(timed("x", 1)));
  const run = read(text.replace('"us"', '"us","real_time":7'));
  near(run.measure("x"), 1e-6);
  near(run.measure("x", "counter.real_time"), 7);
  refuses(text.replace('"real_time":1', '"real_time":1,"real_time":7'), /duplicate key/);
  refuses(text.replace(/}$/, ',"benchmarks":[]}'), /duplicate key/);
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

Deno.test("a JMH benchmark that lost iterations or forks has failed", () => {
  const file = (forks, data) => [jmh("avgt", "s/op", data, { forks, measurementIterations: 2 })];
  const reasons = (...args) => Object.values(read(file(...args)).failures).join();
  assert.match(reasons(2, { rawData: [[1, 1], [1]] }), /only 3 of 4/);
  assert.match(reasons(2, { rawData: [[1, 1]] }), /only 2 of 4/);
  assert.match(reasons(0, { rawDataHistogram: [[[[1, 3], [2, 3]]]] }), /only 1 of 2/);
  assert.equal(reasons(0, { rawData: [[1, 1]] }) + reasons(2, { score: 1, rawData: [] }), "");
  assert.deepEqual(read(file(2, { rawData: [[1]] }), 1).failures, {});
  const table = "Benchmark  (n)  Mode  Cnt  Score   Error  Units\nB.m  1  avgt  2  3.1  ms/op\n";
  refuses(table, /JMH's console table/);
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

Deno.test("the amount of a vLLM run's output is a field, with slack", () => {
  const file = (total_output_tokens) => serving({ total_output_tokens });
  assert.equal(compare(file(12_796), file(12_800)).verdict, "CONSISTENT");
  assert.equal(compare(file(2000), file(4000)).differences[0].field, "total_output_tokens");
  const waive = ["total_output_tokens"];
  assert.equal(compare(file(2000), file(4000), { waive }).verdict, "CONSISTENT");
  assert.deepEqual(Object.values(read(file(0)).failures), ["no token was generated"]);
});

Deno.test("a vLLM latency of 0 is no value", () => {
  const lane = "serving [request_rate=inf]";
  const file = (total_output_tokens) => serving({ total_output_tokens, median_tpot_ms: 0 });
  assert.deepEqual(read(file(10)).skipped.map(({ subject }) => subject), [`${lane} / median_tpot`]);
  assert.match(read(file(99)).measure(lane, "median_tpot").failure, /nothing was timed/);
  near(read(file(10), 1).measure(lane, "median_tpot"), 0);
});

Deno.test("vLLM's num_prompts is only what was asked for", () => {
  for (const more of [{ num_prompts: -1 }, { num_prompts: 1000, failed: 0 }]) {
    assert.equal(compare(serving(), serving(more)).verdict, "CONSISTENT");
  }
  const lost = serving({ num_prompts: -1, completed: 1, errors: ["", "timeout"] });
  assert.deepEqual(Object.values(read(lost).failures), ["only 1 of 2 requests completed"]);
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

Deno.test("what the user declared is kept, without what differs in every run", () => {
  const pytest = {
    machine_info: {},
    benchmarks: [{
      fullname: "t",
      params: { cfg: { rows: 10 }, f: "UNSERIALIZABLE[<function f at 0x7f3a>]" },
      stats: { data: [1] },
    }],
  };
  assert.deepEqual(read(pytest).declared("t"), {
    "params.cfg.rows": "10",
    "params.f": "UNSERIALIZABLE[<function f>]",
  });
  const context = { num_cpus: 2, date: "today", host_name: "h", dataset: "small" };
  assert.deepEqual(read({ context, benchmarks: [timed("x", 1)] }).declared(), { dataset: "small" });
  const jvmArgs = ["-Xmx1G", "-Dsize=50"];
  assert.deepEqual(read([jmh("ss", "s/op", { score: 1 }, { jvmArgs })]).declared("B.m [mode=ss]"), {
    jvmArgs: "-Dsize=50",
  });
  const vllm = read(serving({ date: "today", tp: "2" }));
  assert.deepEqual(vllm.declared("serving [request_rate=inf]"), { tp: "2" });
  assert.deepEqual(read([llama({ model_filename: "/x/m.gguf" })]).declared("tg16"), {
    model_filename: "m.gguf",
  });
});

Deno.test("pytest's lanes meet under two root folders, and other modules do not", () => {
  const file = (fullname) => ({
    machine_info: {},
    benchmarks: [{ fullname, stats: { data: [1] } }],
  });
  const lanes = (a, b) => compare(file(a), file(b)).rows.map(({ lane }) => lane);
  assert.deepEqual(lanes("work/t/x.py::f[a/b]", "t/x.py::f[a/b]"), ["x.py::f[a/b]"]);
  assert.deepEqual(lanes("t/x.py::f", "t/x.py::f"), ["t/x.py::f"]);
  assert.deepEqual(lanes("t/x.py::f", "t/y.py::f"), []);
});
