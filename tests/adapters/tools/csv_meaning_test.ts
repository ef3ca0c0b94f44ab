import assert from "node:assert/strict";
import { crosscheck } from "../../../mod.ts";
import { compare, read } from "../../support/scores.ts";

const table = (columns: string, ...rows: string[]) =>
  [`lane,metric,value,${columns}`, ...rows, ""].join("\n");

Deno.test("csv passes only a status that is known to be good", () => {
  for (
    const [column, good, bad] of [
      ["status", ["ok", "PASSED"], [
        "invalid",
        "cancelled",
        "false",
        "not ok",
        "SIGSEGV",
        "DNF",
        "",
      ]],
      ["error", [""], ["CUDA out of memory", "1"]],
      ["success", ["TRUE", "1"], ["false", "0", ""]],
      ["ok", ["yes"], ["no"]],
      ["failed", ["false", "0", ""], ["true", "3"]],
      ["Exit Code", ["0"], ["139", "-1", ""]],
    ] as [string, string[], string[]][]
  ) {
    const side = (cell: string) => table(column, `x,time,1,${cell}`, `y,time,1,${good[0]}`);
    for (const cell of good) assert.equal(compare(side(cell), side(good[0])).verdict, "CONSISTENT");
    for (const cell of bad) {
      assert.equal(compare(side(cell), side(cell)).verdict, "INCOMPARABLE", `${column} ${cell}`);
      assert.match(read("csv", side(cell)).measure("x", "time").failure!, /^line 2 has the /);
    }
  }
});

Deno.test("csv fails a metric by any status column of any of its rows", () => {
  const run = read("csv", table("status,error", "x,time,1,ok,", "x,time,1,ok,boom"));
  assert.deepEqual([...run.lanes.keys()], ["x"]);
  assert.equal(run.measure("x", "time").failure, 'line 3 has the error "boom"');
});

Deno.test("csv lists a skipped row, and takes no value from it", () => {
  const text = table("status,ok,exit_code", "x,time,0,Skipped,false,", "y,time,1,ok,true,0");
  const { verdict, rows, notCompared } = compare(text, text);
  assert.deepEqual([verdict, rows.map((row) => row.lane)], ["CONSISTENT", ["y"]]);
  assert.match(JSON.stringify(notCompared), /x \/ time.*skipped on line 2/);
  const only = table("status", "x,time,0,skipped");
  assert.notEqual(compare(only, only).verdict, "CONSISTENT");
  const crashed = read("csv", table("status,exit_code", "x,time,0,skipped,139"));
  assert.match(crashed.measure("x", "time").failure!, /exit_code "139"/);
});

Deno.test("csv gives a direction only to a name that it knows", () => {
  for (
    const [metric, unit, kind, better] of [
      ["errors", "errors/s", "timing"],
      ["errors_per_sec", "", "timing"],
      ["uptime", "hours", "timing"],
      ["idle_time", "s", "timing"],
      ["free_memory", "MB", "timing"],
      ["throughput", "ns/op", "timing"],
      ["rate", "errors/s", "timing"],
      ["rate", "ops/s", "timing", "higher"],
      ["fps", "", "timing", "higher"],
      ["tokens/s", "", "timing", "higher"],
      ["cycles", "", "timing", "lower"],
      ["p99", "ms", "timing", "lower"],
      ["p99_latency", "", "timing", "lower"],
      ["WallTime", "s", "timing", "lower"],
      ["loss", "", "score", "lower"],
      ["acc", "%", "score", "higher"],
      ["z", "", "score"],
    ]
  ) {
    const found = read("csv", table("unit", `x,${metric},1,${unit}`)).measure("x", metric);
    assert.deepEqual([found.kind, found.better], [kind, better], `${metric} in ${unit}`);
  }
  const bare = (unit: string) =>
    read("csv", `lane,value\nx,5 ${unit}\n`).measure("x", "value").better;
  assert.deepEqual([bare("ms"), bare("MB")], ["lower", undefined]);
});

Deno.test("the gate worse fails a csv metric of no known direction, until a policy states one", () => {
  const passed = (a: number, b: number, directions: object[] = []) => {
    const sides = [a, b].map((value) => table("unit", `x,errors,${value},errors/s`));
    return JSON.parse(crosscheck(sides, { policy: { gate: "worse", directions } }).text).passed;
  };
  const lower = [{ metric: "errors", better: "lower" }];
  assert.deepEqual([passed(1, 9), passed(9, 1), passed(1, 9, lower), passed(9, 1, lower)], [
    false,
    false,
    false,
    true,
  ]);
});

Deno.test("csv blocks timings on model and dataset, and unknown kinds on every column", () => {
  const verdict = (column: string, metric: string, options = {}) =>
    compare(table(column, `x,${metric},1,p`), table(column, `x,${metric},1,q`), options).verdict;
  for (const column of ["model", "dataset", "cpu", "gpu"]) {
    for (const metric of ["latency", "cycles", "p99", "fps", "widgets"]) {
      assert.equal(verdict(column, metric), "INCOMPARABLE", `${column} ${metric}`);
      assert.equal(verdict(column, metric, { waive: [column] }), "CONSISTENT");
    }
  }
  assert.equal(verdict("cpu", "acc"), "CONSISTENT");
  assert.equal(verdict("date", "widgets", { policy: { require_fields: ["cpu"] } }), "INCOMPARABLE");
});

Deno.test("csv passes a mean, a spread and a count to the noise test", () => {
  for (const columns of ["stddev,n", "SD,runs", "Std Dev,count", "stdev,samples"]) {
    const verdict = (a: string, b: string) =>
      compare(table(`unit,${columns}`, `x,time,${a}`), table(`unit,${columns}`, `x,time,${b}`))
        .verdict;
    assert.equal(verdict("1,s,5,3", "1.01,s,5,3"), "INCOMPARABLE", columns);
    assert.equal(verdict("1,s,0.01,30", "1010,ms,10,20"), "CONSISTENT", columns);
    assert.equal(verdict("1,s,0.01,30", "2,s,0.01,20"), "DIVERGENT", columns);
  }
});

Deno.test("csv reads a spread in its own unit and in the file's number format", () => {
  for (
    const [text, spread] of [
      [table("unit,stddev,n", "x,time,2,min,0.5,4"), { n: 4, stddev: 30 }],
      [table("unit,stddev (ms),n", "x,time,2,s,500,4"), { n: 4, stddev: 0.5 }],
      [table("stddev,n", "x,time,2000 ms,500,4"), { n: 4, stddev: 0.5 }],
      ["lane;metric;value;sd;n\nx;time;2,5;1,250;1.000\n", { n: 1000, stddev: 1.25 }],
      [table("stddev,n,runs", "x,time,2,1,1000,4"), { n: 4, stddev: 1 }],
      [table("stddev,n", "x,time,1,9,4", "x,time,2,9,4", "x,time,3,9,4"), { n: 3, stddev: 4.5 }],
      [table("stddev,n", "x,time,1,1,4", "x,time,2,1,4", "x,time,3,1,4"), { n: 3, stddev: 1 }],
      [table("stddev,n", "x,time,2,NaN,1"), undefined],
      [table("stddev,n", "x,time,2,,4"), undefined],
    ] as const
  ) {
    const found = read("csv", text).measure("x", "time");
    assert.deepEqual([found.spread, found.failure], [spread, undefined], text);
  }
  assert.match([...read("csv", table("stddev", "x,time,2,1")).remarks.notes].join(), /not used/);
});

Deno.test("csv fails or refuses a spread that it cannot use", () => {
  const of = (...rows: string[]) => read("csv", table("stddev,n", ...rows)).measure("x", "m");
  assert.equal(of("x,m,1,NaN,3").failure, 'line 2 has the stddev "NaN"');
  assert.equal(of("x,m,1,0,0").failure, 'line 2 has the n "0"');
  assert.throws(() => of("x,m,1,-1,3"), /line 2: "-1" is no stddev/);
  assert.throws(() => of("x,m,1,5%,3"), /line 2: the stddev is in "%"/);
  assert.throws(() => of("x,m,1,1,10", "x,m,9,1,100"), /line 3: n differs/);
});
