import assert from "node:assert/strict";
import { folderText } from "../../../adapters/tools/folder.ts";
import { cli, shared, sharedPath, testWithShared } from "../../support/mod.ts";
import { compare, near, read } from "../../support/timings.ts";

const WHOLE = "(the whole run)";

/** As Criterion 0.3.6 printed it. */
const CRITERION = `Benchmarking short
Benchmarking short: Warming up for 20.000 ms
Benchmarking short: Collecting 10 samples in estimated 50.001 ms (2.9M iterations)
Benchmarking short: Analyzing
short                   time:   [16.978 ns 17.134 ns 17.373 ns]
                        change: [-19.974% -9.8476% +3.8422%] (p = 0.21 > 0.05)

Benchmarking a group with a long name/sum/1024
Benchmarking a group with a long name/sum/1024: Warming up for 20.000 ms
Benchmarking a group with a long name/sum/1024: Collecting 10 samples in estimated 50.000 ms (4.1M iterations)
Benchmarking a group with a long name/sum/1024: Analyzing
a group with a long name/sum/1024
                        time:   [12.266 ns 12.529 ns 12.675 ns]
                        thrpt:  [75.238 GiB/s 76.119 GiB/s 77.749 GiB/s]
                 change:
                        time:   [+0.3323% +1.4489% +2.6316%] (p = 0.01 < 0.05)
                        thrpt:  [-2.5641% -1.4282% -0.3312%]
`;
const LONG = "a group with a long name/sum/1024";

/** As Rust 1.95 printed it. */
const LIBTEST = `
running 3 tests
test a_ok     ... bench:           1.09 ns/iter (+/- 0.38) = 100000 MB/s
test c_ign    ... ignored, slow
test e_prints ... bench:           0.31 ns/iter (+/- 0.07)

test result: ok. 0 passed; 0 failed; 1 ignored; 2 measured; 0 filtered out; finished in 5.20s
`;

function folder(benchmarks, others = {}) {
  const files = Object.entries(benchmarks).flatMap(([name, { sample, throughput }]) => [
    [`${name}/new/benchmark.json`, JSON.stringify({ full_id: name, throughput })],
    [`${name}/new/sample.json`, JSON.stringify(sample ?? { iters: [1, 2], times: [10, 40] })],
  ]);
  return folderText([...files, ...Object.entries(others)]);
}

testWithShared("Criterion's samples give their published values", async () => {
  for (const [side, mean] of [["before", 6533277.1225], ["after", 1548182.6347675482]]) {
    const names = ["benchmark.json", "estimates.json", "sample.json"];
    const run = read(folderText(names.map((n) => [n, shared(`tools/criterion/${side}/${n}`)])));
    near(run.measure("matmul"), mean / 1e9, 100);
  }
  const sides = ["before", "after"].map((side) => sharedPath(`tools/criterion/${side}`));
  assert.equal((await cli(["crosscheck", ...sides])).code, 3);
  const log = read(shared("tools/criterion/console.txt"));
  near(log.measure("rolling_file"), 429.66e-12, 100);
  near(log.measure("benchmark: name with spaces"), 20.93e-9, 100);
  assert.deepEqual([log.tool, log.names.length, log.failures], ["cargo-bench", 5, {}]);
});

testWithShared("cargo bench's samples give their published values", () => {
  const run = read(shared("tools/libtest/cargo-bench.txt"));
  near(run.measure("bleu::benchmark::bench_batch_bleu"), 13967756.3e-9);
  assert.deepEqual([run.names.length, run.skipped.length, run.failures], [4, 9, {}]);
  const bencher = read(shared("tools/libtest/criterion-bencher-output.txt"));
  near(bencher.measure("Fibonacci (Execution)"), 1672496e-9);
  assert.deepEqual([bencher.tool, bencher.names.length, bencher.failures], ["cargo-bench", 4, {}]);
});

Deno.test("a damaged benchmark of Criterion's folder fails alone", () => {
  const run = read(folder({
    good: {},
    old: { sample: [[1, 2], [10, 40]] },
    uneven: { sample: { iters: [1, 2], times: [1] } },
    zero: { sample: { iters: [0], times: [1] } },
  }, { "killed/new/sample.json": "{" }));
  for (const lane of ["good", "old"]) near(run.measure(lane), 15e-9, 2);
  assert.deepEqual(Object.keys(run.failures).sort(), ["killed", "uneven"]);
  assert.match(run.measure("zero").failure, /Infinity/);
});

Deno.test("Criterion's amount of work and its statistic must match", () => {
  const sample = { iters: [1, 2], times: [17, 34] };
  const side = (Bytes) => folder({ short: { sample, throughput: { Bytes } } });
  assert.equal(compare(side(8), side(8)).verdict, "CONSISTENT");
  assert.equal(compare(side(8), side(16)).verdict, "INCOMPARABLE");
  assert.equal(compare(side(8), CRITERION).verdict, "INCOMPARABLE");
});

Deno.test("Criterion's text is read with or without progress lines, colours and timestamps", () => {
  const texts = [
    CRITERION,
    CRITERION.replace(/^Benchmarking.*\n/gm, ""),
    CRITERION.replace(/^(Benchmarking.*)\n/gm, "$1\r\x1b[2K").replace(
      "17.134 ns",
      "\x1b[1m$&\x1b[0m",
    ),
    CRITERION.replace(/^/gm, "2025-01-02T03:04:05.1234567Z ").replaceAll("\n", "\r\n"),
    CRITERION.replaceAll("[-", "[−"),
  ];
  for (const [index, text] of texts.entries()) {
    const run = read(text), n = index === 1 ? 100 : 10;
    assert.deepEqual([run.names.sort(), run.failures], [[LONG, "short"], {}]);
    near(run.measure(LONG), 12.529e-9, n);
    near(run.measure(LONG, "throughput"), 76.119 * 2 ** 30);
  }
});

Deno.test("Criterion's interval gives the standard error, whatever the units of its ends", () => {
  const { spread } = read("a    time:   [980.40 ns 1.0000 µs 1.0196 µs]\n").measure("a");
  assert.equal((spread.stddev / Math.sqrt(spread.n) * 1e9).toFixed(2), "10.00");
});

Deno.test("Criterion's text fails where it panicked or was cut", () => {
  const failed = (text) => Object.keys(read(text).failures);
  const warming = "Benchmarking last\nBenchmarking last: Warming up for 20.000 ms\n";
  assert.deepEqual(failed(CRITERION + warming), ["last"]);
  assert.deepEqual(failed(warming + CRITERION), ["last"]);
  for (
    const end of [
      "Benchmarking last\n",
      "last      time:   [1.0 ns 2.",
      "thread 'main' (31450) panicked at benches/b.rs:6:98:\nboom\n",
      "error: bench failed, to rerun pass `--bench b`\n",
    ]
  ) assert.deepEqual(failed(CRITERION + end), [WHOLE], end);
  assert.deepEqual(failed("Benchmarking with 4 threads\n" + CRITERION), []);
});

Deno.test("libtest's results survive quiet mode and a benchmark's own output", () => {
  for (
    const text of [
      LIBTEST,
      LIBTEST.replaceAll(" ", "\u00a0"),
      LIBTEST.replace("test a_ok", "itest a_ok"),
      LIBTEST.replace("... bench", "... hello\nWarning: slow\nbench"),
    ]
  ) {
    const run = read(text);
    assert.deepEqual([run.names, run.failures], [["a_ok", "e_prints"], {}]);
    near(run.measure("a_ok"), 1.09e-9);
    near(run.measure("a_ok", "throughput"), 1e11);
  }
  const binary = (hash) => `Running benches/b.rs (target/release/deps/b-${hash})\n${LIBTEST}`;
  assert.deepEqual(read(binary(1) + binary(2)).names, [
    "a_ok",
    "e_prints",
    "a_ok #2",
    "e_prints #2",
  ]);
});

Deno.test("libtest's log fails wherever it is cut, and where a benchmark failed or is lost", () => {
  for (let end = LIBTEST.indexOf("a_ok"); end < LIBTEST.indexOf("ok. 0"); end++) {
    assert.notDeepEqual(read(LIBTEST.slice(0, end)).failures, {}, LIBTEST.slice(0, end));
  }
  const failed = (...edit) => Object.keys(read(LIBTEST.replace(...edit)).failures);
  assert.deepEqual(failed("ignored, slow", "FAILED"), ["c_ign"]);
  assert.deepEqual(failed(/test c_ign.*/, "c_ign --- FAILED"), ["c_ign"]);
  assert.deepEqual(failed(/test e_prints.*/, ""), [WHOLE]);
  assert.deepEqual(failed("result: ok", "result: FAILED"), [WHOLE]);
  assert.match([...read(LIBTEST.replace("0.31", "0.00")).remarks.warnings][0], /time of 0/);
});
