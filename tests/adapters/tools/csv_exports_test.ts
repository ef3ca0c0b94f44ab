import assert from "node:assert/strict";
import { sharedPath, testWithShared } from "../../support/mod.ts";
import { read } from "../../support/scores.ts";

const near = (found, expected, share = 1e-3) =>
  assert.ok(Math.abs(found / expected - 1) < share, `${found} is not ${expected}`);
const jmh = (...rows) =>
  [
    '"Benchmark","Mode","Threads","Samples","Score","Score Error (99.9%)","Unit","Param: size"',
    ...rows,
  ].join("\r\n");

Deno.test("JMH's CSV gives the deviation behind its error, in either locale", () => {
  for (const numbers of ["1000.000000,8.610000", '"1000,000000","8,610000"']) {
    const run = read(
      "jmh-csv",
      jmh(
        `"B.a","thrpt",1,5,${numbers},"ops/s",1`,
        '"B.a:·gc.alloc.rate.norm","thrpt",1,5,24,NaN,"B/op",1',
      ),
    );
    const lane = "B.a [mode=thrpt, size=1]", { spread } = run.measure(lane, "throughput");
    assert.deepEqual(
      [run.value(lane, "throughput"), run.value(lane, "bytes_allocated"), spread.n],
      [1000, 24, 5],
    );
    // Tables give 8.610 for Student's t at 99.9% with 4 degrees of freedom.
    near(spread.stddev, Math.sqrt(5));
  }
});

Deno.test("JMH's CSV fails where it is cut, or a score was rounded away", () => {
  for (const row of ['"B.b","avgt",1,5,12', '"B.b","thrpt",1,5,0.000000,0.000000,"ops/ns",1']) {
    assert.equal(read("jmh-csv", jmh('"B.a","avgt",1,1,2.5,NaN,"ns/op",1', row)).failed.size, 1);
  }
});

Deno.test("hyperfine's CSV names its lanes as its JSON does, and says what it lacks", () => {
  const run = read(
    "hyperfine-csv",
    "command,mean,stddev,median,user,system,min,max,parameter_n\nsleep 1,1.5,0.75,1,0.25,0.5,1,2,1\n",
  );
  assert.deepEqual(["time", "cpu_time"].map((name) => run.value("sleep 1 [n=1]", name)), [
    1.5,
    0.75,
  ]);
  assert.match(
    [...run.remarks.warnings, ...run.remarks.notes].join(),
    /spread of 50%.*no exit codes/,
  );
});

Deno.test("BenchmarkDotNet's CSV has parameters, thousands, binary sizes and failures", () => {
  const run = read(
    "benchmarkdotnet-csv",
    [
      "Method,Job,Runtime,WarmupCount,N,Mean,Error,StdDev,Ratio,Allocated",
      'A,Job-X,.NET 8.0,Default,10,"1,234.5 μs",1.07 μs,1.00 μs,1.00,2 KB',
      "B,Job-X,.NET 8.0,Default,10,NA,NA,NA,?,NA\n",
    ].join("\n"),
  );
  near(run.value("A [N=10]", "time"), 1.2345e-3, 1e-12);
  assert.equal(run.value("A [N=10]", "bytes_allocated"), 2048);
  assert.deepEqual([...run.failed], [["B [N=10]", 'its Mean is "NA"']]);
});

testWithShared("BenchmarkDotNet's public CSVs give their means and counts", () => {
  for (const [name, seconds, n] of [["before", 3.045e-3, 3], ["after", 2.076e-3, 15]]) {
    const run = read(
      "benchmarkdotnet-csv",
      Deno.readTextFileSync(sharedPath(`tools/benchmarkdotnet/${name}.csv`)),
    );
    near(run.value("LintTracerSettings", "time"), seconds, 1e-12);
    assert.equal(run.measure("LintTracerSettings", "time").spread.n, n);
  }
});
