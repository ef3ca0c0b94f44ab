/** Public files of the timing tools, and files that the tools write here and now. */
import assert from "node:assert/strict";
import { join } from "node:path";
import {
  cli,
  put,
  shared,
  sharedPath,
  testNeeding,
  testWithShared,
  withTempDir,
} from "../../support/mod.ts";
import { compare, near, read } from "../../support/timings.ts";

const file = (path: string) => shared(`tools/${path}`);
const verdicts = ({ rows }, key: string) =>
  Object.fromEntries(rows.map((row) => [row[key], row.verdict]));
const ENCODE = "golang.org/x/perf/cmd/benchstat/testdata.BenchmarkEncode/format=";

testWithShared("the Go pair is DIVERGENT: json is 17% faster, and gob agrees", async () => {
  const paths = ["go-bench/encode-old.txt", "go-bench/encode-new.txt"];
  const ran = await cli(["crosscheck", ...paths.map((path) => sharedPath(`tools/${path}`))]);
  assert.equal(ran.code, 3, ran.stderr);
  assert.match(ran.stdout, /json-48.*17\.\d%.*faster/);
  const pair = compare(...paths.map(file));
  assert.deepEqual(verdicts(pair, "lane"), {
    [`${ENCODE}json-48`]: "DIVERGENT",
    [`${ENCODE}gob-48`]: "CONSISTENT",
  });
  assert.deepEqual(pair.unknown, ["cpu", "runtime"]);
  // The published figures are medians, and lie within 1% of the means.
  for (const [index, medians] of [[1718, 3065.5], [1422.5, 3070]].entries()) {
    const run = read(file(paths[index]));
    near(run.measure(`${ENCODE}json-48`), medians[0] / 1e9, 10, 0.01);
    near(run.measure(`${ENCODE}gob-48`), medians[1] / 1e9, 10, 0.01);
  }
  near(read(file(paths[1])).measure(`${ENCODE}json-48`), 1421.9e-9, 10);
});

testWithShared("the vLLM pair is DIVERGENT, with throughput agreeing", () => {
  const texts = [1, 2].map((n) => file(`vllm-serving/llama8b-run${n}.json`));
  const pair = compare(...texts),
    [a, b] = texts.map((text) => read(text)),
    lane = "serving [request_rate=1.8]";
  assert.equal(pair.verdict, "DIVERGENT");
  assert.equal(verdicts(pair, "metric").throughput, "CONSISTENT");
  assert.equal(verdicts(pair, "metric").p99_tpot, "DIVERGENT");
  assert.ok(pair.unknown.includes("gpu"));
  near(a.measure(lane, "throughput"), 345.88659683736);
  near(b.measure(lane, "throughput"), 346.5999026508747);
  near(a.measure(lane, "p99_tpot"), 79.68775350385201e-3);
  near(b.measure(lane, "p99_tpot"), 125.95333654793845e-3);
  assert.deepEqual(a.metrics(lane).filter((name) => /duration|completed|std|good/.test(name)), []);
});

testWithShared("the llama-bench pair's gap in prompt speed is too noisy to tell", () => {
  const texts = [1, 4].map((n) => file(`llama-bench/epyc-nps${n}.json`));
  const pair = compare(...texts), [a, b] = texts.map((text) => read(text));
  assert.equal(pair.verdict, "INCOMPARABLE");
  assert.deepEqual(pair.differences, []);
  assert.equal(pair.rows.find(({ lane }) => lane === "pp512").reason, "too noisy to tell");
  // The samples are printed to six digits.
  near(a.measure("pp512", "throughput"), 190.571656, 10, 5e-6);
  near(a.measure("tg128", "throughput"), 38.210778, 10, 5e-6);
  near(b.measure("pp512", "throughput"), 212.179321, 10, 5e-6);
  near(b.measure("tg128", "throughput"), 36.022136, 10, 5e-6);
});

testWithShared("the pytest-benchmark pair is INCOMPARABLE until python_version is waived", () => {
  const texts = ["3.12", "3.14"].map((version) =>
    file(`pytest-benchmark/cachew-py${version}.json`)
  );
  const pair = compare(...texts), [a, b] = texts.map((text) => read(text));
  assert.equal(pair.verdict, "INCOMPARABLE");
  assert.deepEqual(pair.differences, [
    { field: "python_version", a: "3.12.13", b: "3.14.4", waived: false },
  ]);
  assert.equal(compare(...texts, { waive: ["python_version"] }).verdict, "DIVERGENT");
  const lane = a.names.find((name) => name.endsWith("dataclass_serialize[100k]"));
  near(a.measure(lane), 0.06058666115626693, 50);
  near(b.measure(lane), 0.08243786741513759, 50);
});

testWithShared("a failed hyperfine run does not agree with itself", () => {
  const text = file("hyperfine/v2-failed-command.json");
  assert.equal(compare(text, text).verdict, "INCOMPARABLE");
  assert.deepEqual(read(text).failures, { false: "3 of 3 runs failed (exit code 1)" });
  const passing = read(text.replaceAll('"exit_code": 1', '"exit_code": 0'));
  near(passing.measure("false"), 0.0006564380000000001, 3);
  near(passing.measure("false", "cpu_cycles"), 211225.33333333334, 3);
  assert.equal(passing.field("os"), "linux");
});

testWithShared("hyperfine, Google Benchmark and JMH files give their published values", () => {
  const hyperfine = read(file("hyperfine/v1-two-commands.json"));
  near(hyperfine.measure(hyperfine.names[0]), 11.61481411152, 3);
  near(hyperfine.measure(hyperfine.names[1]), 11.55440516752, 3);

  const repeated = read(file("google-benchmark/v1.5-repetitions.json"));
  assert.deepEqual(repeated.names, ["BM_fib/10", "BM_copy/1024"]);
  near(repeated.measure("BM_fib/10"), 34.807170792077777e-9, 3);
  const odd = read(file("google-benchmark/v1.10-non-finite.json"));
  near(odd.measure("BM_ratio"), 0.25149418358506581e-9);
  near(odd.measure("BM_ratio", "hits"), 7);
  assert.equal(odd.measure("BM_ratio", "undefined").failure, "it is NaN");

  const single = read(file("jmh/v1.23-nan-error.json")),
    params = read(file("jmh/v1.36-params.json"));
  assert.deepEqual([single.names.length, params.names.length], [6, 6]);
  const deadline = "com.github.skjolber.jmh.PackagerBenchmark.packagerDeadline [mode=thrpt]";
  near(single.measure(deadline, "throughput"), 28.730127889402016);
  const guava = params.names.find((name) => /compute_sameKey.*computeType=Guava/.test(name));
  near(params.measure(guava, "throughput"), 29945718.61137783, 3);
});

function hasHyperfine(): boolean {
  try {
    return new Deno.Command("hyperfine", { args: ["--version"] }).outputSync().success;
  } catch {
    return false;
  }
}

testNeeding(
  "hyperfine",
  hasHyperfine(),
  "what hyperfine writes is read",
  () =>
    withTempDir(async (dir) => {
      const path = join(dir, "out.json");
      const args = ["-N", "-i", "-r", "3", "-L", "code", "0,2", "--export-json", path];
      const ran = await new Deno.Command("hyperfine", { args: [...args, "sh -c 'exit {code}'"] })
        .output();
      assert.ok(ran.success);
      const text = Deno.readTextFileSync(path),
        run = read(text),
        [first] = JSON.parse(text).results;
      const mean = first.mean ?? first.summary.time_wall_clock.mean;
      near(run.measure("sh -c 'exit 0' [code=0]"), mean, 3);
      assert.deepEqual(run.failures, {
        "sh -c 'exit 2' [code=2]": "3 of 3 runs failed (exit code 2)",
      });
    }),
);

Deno.test("what deno bench --json writes is read", () =>
  withTempDir(async (cwd) => {
    put(
      cwd,
      "url_bench.js",
      `Deno.bench("parse", { group: "url", n: 3, warmup: 1 }, () => { new URL("a:b"); });
       Deno.bench("broken", () => { throw new Error("boom"); });`,
    );
    const args = ["bench", "--json", "--no-config", "--no-check"];
    const { stdout } = await new Deno.Command(Deno.execPath(), { args, cwd }).output();
    const text = new TextDecoder().decode(stdout), run = read(text);
    const { avg } = JSON.parse(text).benches.find(({ name }) => name === "parse").results[0].ok;
    near(run.measure("url_bench.js::url::parse"), avg / 1e9);
    assert.match(run.failures["url_bench.js::broken"], /boom/);
    assert.equal(run.field("deno_version"), Deno.version.deno);
    assert.equal(run.field("arch"), Deno.build.arch);
  }));
