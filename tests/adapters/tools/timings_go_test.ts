/** Go's benchmark text. The inputs are synthetic, in the forms that `go test` prints. */
import assert from "node:assert/strict";
import { crosscheck } from "../../../mod.ts";
import { compare, near, read, refuses } from "../../support/timings.ts";

const header = (name: string, cpu = "One") =>
  `goos: linux\ngoarch: amd64\npkg: ${name}\ncpu: ${cpu}\n`;
const OK = "BenchmarkOk-2 \t 5\t 10 ns/op\n";

Deno.test("Go lanes are told apart by package and by GOMAXPROCS", () => {
  const run = read(
    `${header("a")}BenchmarkOk \t 5\t 30 ns/op\n${OK}BenchmarkOk-2 \t 5\t 20 ns/op\n` +
      `PASS\nok  \ta\t0.1s\n${header("b")}${OK}PASS\nok  \tb\t0.1s\n`,
  );
  assert.deepEqual(run.names, ["a.BenchmarkOk", "a.BenchmarkOk-2", "b.BenchmarkOk-2"]);
  near(run.measure("a.BenchmarkOk-2"), 15e-9, 2);
  assert.deepEqual(["os", "arch", "cpu"].map(run.field), ["linux", "x86_64", "One"]);
  const pair = compare(header("a") + OK, header("a", "Two") + OK);
  assert.deepEqual(pair.differences, [{ field: "cpu", a: "One", b: "Two", waived: false }]);
});

Deno.test("Go's other units are metrics, with the direction of a Unit line", () => {
  const run = read(
    "BenchmarkA 5 10 ns/op 2.5 MB/s 3 hits/op 16 B/op 1 allocs/op NaN time\n" +
      "BenchmarkB 5 7 hits/op\nUnit hits/op assume=exact better=higher\n",
  );
  near(run.measure("BenchmarkA", "throughput"), 2.5e6);
  near(run.measure("BenchmarkA", "bytes_allocated"), 16);
  near(run.measure("BenchmarkA", "allocations"), 1);
  assert.equal(run.measure("BenchmarkA", "counter.time").failure, "it is NaN");
  const hits = run.names.map((lane) => run.measure(lane, "hits/op"));
  assert.deepEqual(hits.map(({ better, headline }) => [better, headline]), [
    ["higher", false],
    ["higher", true],
  ]);
});

Deno.test("Go results are found among logs, prose and -v announcements", () => {
  const run = read(
    `Benchmarks of today\nBenchmark notes\n${header("a")}BenchmarkPrint is starting\n` +
      "BenchmarkPrint-2 \thello 1\npkg: not this\n       5\t 8 ns/op\n" +
      "--- BENCH: BenchmarkPrint-2\n    a_test.go:4: 5 9 ns/op\n" +
      `BenchmarkOk\n${OK}BenchmarkEmpty\nBenchmarkSkip\n--- SKIP: BenchmarkSkip\nPASS\n`,
  );
  assert.deepEqual(run.names, ["a.BenchmarkPrint-2", "a.BenchmarkOk-2"]);
  near(run.measure("a.BenchmarkPrint-2"), 8e-9);
  assert.deepEqual(run.skipped.map(({ subject }) => subject), [
    "a.BenchmarkEmpty",
    "a.BenchmarkSkip",
  ]);
});

Deno.test("every way in which go test fails is named", () => {
  const said = "go test reported FAIL", start = header("a") + OK;
  for (
    const [text, failures] of [
      [`--- FAIL: BenchmarkFirst\n${start}FAIL\nFAIL\ta\t0.1s\nFAIL\n`, {
        "a.BenchmarkFirst": said,
      }],
      [`${start}BenchmarkOk-2 \t--- FAIL: BenchmarkOk-2\nPASS\n`, { "a.BenchmarkOk-2": said }],
      [`${start}BenchmarkP \tpanic: boom\n\nFAIL\ta\t0.1s\n`, { "a.BenchmarkP": "panic: boom" }],
      [`${start}panic: boom\n`, { a: "panic: boom" }],
      [`${start}BenchmarkP \texit status 2\nFAIL\ta\t0.1s\n`, { "a.BenchmarkP": said }],
      [`FAIL\tb [build failed]\n${start}PASS\nok  \ta\t1s\nFAIL\n`, { b: "build failed" }],
      [`${start}FAIL\n`, { a: said }],
    ]
  ) {
    assert.deepEqual(read(text).failures, failures);
    assert.equal(compare(text, text).verdict, "INCOMPARABLE");
  }
});

Deno.test("a cut or garbled Go result is a failure that names its line", () => {
  for (
    const line of [
      "BenchmarkOk-2 \t 5\t -nan ns/op\n",
      "BenchmarkOk-2 \t 5\t 1,5 ns/op\n",
      "BenchmarkOk-2 \t 5\t -3 ns/op\n",
      "BenchmarkOk-2 \t 5x\t 10 ns/op\n",
      "BenchmarkOk-2 \t 5\t 10 ns/op 16\n",
      "BenchmarkOk-2 \t 5\t 10 ns/o\n",
      "BenchmarkNew-2 \t 5\t 10 ns/o",
      "BenchmarkOk-2 \t 5\t 10",
      `BenchmarkOk-2 \t 5\n${OK}`,
      `BenchmarkOk-2 \t\n${OK}`,
      `BenchmarkO\n${OK}`,
      "BenchmarkO",
      `log${OK}`,
      `Benchmark ${OK}`,
    ]
  ) {
    assert.match(Object.values(read(OK + line).failures).join(), /line 2: /);
    assert.equal(compare(OK + line, OK + line).verdict, "INCOMPARABLE");
    assert.throws(() => read(OK + line, 1), /line 2: /);
  }
});

Deno.test("Go results from different conditions are not pooled in silence", () => {
  refuses(header("a") + OK + header("a", "Two") + OK, /line 10: .* had another cpu on line 5/);
  const { remarks } = read(`commit: 1\n${OK}commit: 2\n${OK}`);
  assert.match([...remarks.warnings].join(), /"commit:"/);
  const swapped = (x, y) => `${header("a", x)}${OK}PASS\n${header("b", y)}${OK}PASS\n`;
  assert.equal(compare(swapped("One", "Two"), swapped("Two", "One")).verdict, "INCOMPARABLE");
});

Deno.test("a Go log that stops before its end has failed", () => {
  const start = header("a") + OK, whole = `${start}PASS\n`;
  for (const text of [start, start + whole, whole + header("b"), `${whole}goos: linux\n`]) {
    assert.match(read(text).failures["(the whole run)"], /cut short/, text);
    assert.deepEqual(read(text, 1).failures, {});
  }
  for (const text of [whole, OK, `${start}ok  \ta\t1s\n`]) {
    assert.deepEqual(read(text).failures, {});
  }
  const exited = read(`${header("a")}BenchmarkOk\n${OK}BenchmarkB\nok  \ta\t1s\n`);
  assert.deepEqual(Object.keys(exited.failures), ["a.BenchmarkB"]);
});

Deno.test("Go's failures are found under colours, a CI log's times and printed text", () => {
  const text = `${header("a")}${OK}--- FAIL: BenchmarkB\nPASS\n`;
  for (
    const saved of [
      text.replace(/.+/g, "\x1b[1;31m$&\x1b[0m"),
      text.replace(/.+/g, "2026-01-02T03:04:05.6789012Z $&"),
      text.replace("---", "seed=---"),
    ]
  ) {
    assert.deepEqual(read(saved).failures, { "a.BenchmarkB": "go test reported FAIL" });
    near(read(saved).measure("a.BenchmarkOk-2"), 10e-9);
  }
});

Deno.test("what a Go benchmark prints with no line end is not part of its result", () => {
  const run = read(
    `seed 42${header("a")}seed 42 BenchmarkP-2 \tseed 42       20\t  10 ns/op\n` +
      "BenchmarkP-2 \tseed 421000000000\t  20 ns/op\nBenchmarkP-2 \tx\ny=   5\t 60 ns/op\nPASS\n",
  );
  near(run.measure("a.BenchmarkP-2"), 30e-9, 3);
  assert.deepEqual([run.failures, run.field("os")], [{}, "linux"]);
});

Deno.test("a late b.Skip is a skip, unless other repetitions gave a result", () => {
  const late = "BenchmarkS-2 \t       0\t     NaN ns/op\t 0 B/op\n";
  const run = read(OK + late + late);
  assert.deepEqual([run.names, run.failures], [["BenchmarkOk-2"], {}]);
  assert.deepEqual(run.skipped, [{ subject: "BenchmarkS-2", reason: "skipped" }]);
  assert.match(read(`BenchmarkS-2 \t 5\t 1 ns/op\n${late}`).failures["BenchmarkS-2"], /skipped/);
});

Deno.test("Go's configuration lines are declared, and GOMAXPROCS is a field", () => {
  const run = read(`go: downloading x v1\ndataset: small\n${OK}`);
  assert.deepEqual(run.declared(), { dataset: "small" });
  assert.deepEqual(compare(OK, OK.replace("-2", "")).differences, [
    { field: "gomaxprocs", a: "2", b: "1", waived: false },
  ]);
  assert.equal(compare(OK, OK + OK.replace("-2", "-4")).verdict, "CONSISTENT");
});

Deno.test("Go's format needs neither a header nor a time", () => {
  const size = (bytes) => `BenchmarkImage 1 ${bytes} code-bytes\n`;
  assert.equal(compare(size(200), size(300)).rows[0].verdict, "DIVERGENT");
});

Deno.test("go test -json is read package by package", () => {
  const out = (Package, Output) => JSON.stringify({ Action: "output", Package, Output });
  const end = (Package, Action = "pass") => JSON.stringify({ Action, Package });
  const events = [
    out("a", header("a")),
    out("a", "BenchmarkOk-2 \t"),
    out("b", header("b") + OK),
    out("a", " 5\t 30 ns/op\n"),
    out("a", "\n"),
    out("b", "PASS\n"),
    end("b"),
    out("a", "PASS\n"),
  ];
  const failures = (...more) => read([...events, ...more].join("\n")).failures;
  const run = read([...events, end("a")].join("\n"));
  near(run.measure("a.BenchmarkOk-2"), 30e-9);
  near(run.measure("b.BenchmarkOk-2"), 10e-9);
  assert.deepEqual(run.failures, {});
  assert.deepEqual(failures(), { "(the whole run)": "the events of a stop before its end" });
  assert.deepEqual(Object.values(failures(end("a", "fail"))), ["go test reported FAIL"]);
  assert.deepEqual(failures(end("a"), "# c", "FAIL\tc [build failed]"), { c: "build failed" });
});

Deno.test("Go text is read from UTF-16, and with a byte order mark", () => {
  const text = "\ufeffBenchmarkA 1 5 ns/op\r\n";
  const utf16 = new Uint8Array(Uint16Array.from(text, (unit) => unit.charCodeAt(0)).buffer);
  for (const bytes of [utf16, new TextEncoder().encode(text)]) {
    assert.equal(crosscheck(bytes, "BenchmarkA 1 5 ns/op").verdict, "CONSISTENT");
    assert.equal(crosscheck(bytes, "BenchmarkA 1 6 ns/op").verdict, "DIVERGENT");
  }
});

Deno.test("a Go log that is cut anywhere before its PASS never agrees with the whole", () => {
  const whole = `${header("a")}${OK}BenchmarkB-2 \tx  5\t 10 ns/op\t 16 B/op\n${OK}PASS\n`;
  assert.equal(crosscheck(whole, whole).verdict, "CONSISTENT");
  for (let length = 0; length < whole.length - 1; length++) {
    assert.notEqual(crosscheck(whole, whole.slice(0, length)).verdict, "CONSISTENT", `${length}`);
  }
});

Deno.test("runs under two values of GOMAXPROCS meet once that is waived", () => {
  const other = OK.replace("-2", "-16");
  assert.equal(compare(OK, other).rows[0].reason, "gomaxprocs differs");
  assert.equal(compare(OK, other, { waive: ["gomaxprocs"] }).verdict, "CONSISTENT");
});
