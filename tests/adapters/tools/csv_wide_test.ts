import assert from "node:assert/strict";
import { readRun, toolFile } from "../../../adapters/tools/file.ts";
import { csv } from "../../../adapters/tools/tables/csv.ts";
import { Remarks } from "../../../core/measure/remarks.ts";
import { crosscheck } from "../../../mod.ts";
import { compare, read } from "../../support/scores.ts";

const lines = (...rows: string[]) => [...rows, ""].join("\n");
const notes = (run) => [...run.remarks.notes].join("\n");
const underEdition1 = (text: string) => readRun(csv, toolFile(text, 1), new Remarks());

Deno.test("a wide table has a metric a column, and says how it was read", () => {
  const run = read(
    "csv",
    lines(
      "Algorithm,ArraySize,Time(ns),peak_rss_mb,tokens_per_s,val_loss,Swaps,date",
      "merge,100,1500,2,30,0.5,7,2024-01-01",
      "merge,200,3500,4,20,0.25,9,2024-01-01",
    ),
  );
  const found = (metric) => {
    const { unit, better } = run.measure("merge/arraysize=200", metric);
    return [run.value("merge/arraysize=200", metric), unit, better];
  };
  assert.deepEqual(["time", "peak_rss_mb", "tokens_per_s", "val_loss", "Swaps"].map(found), [
    [3.5e-6, "s", "lower"],
    [4e6, "B", "lower"],
    [20, "", "higher"],
    [0.25, "", "lower"],
    [9, "", undefined],
  ]);
  assert.match(
    notes(run),
    /names: Algorithm; conditions: ArraySize; metrics: Time.*; not used: date/,
  );
});

Deno.test("a column named score does not hide the other metrics", () => {
  const side = (ms) => lines("scenario,median_ms,score", `x,${ms},0`);
  assert.equal(compare(side(400), side(800)).verdict, "DIVERGENT");
  assert.deepEqual(Object.keys(underEdition1(side(400)).lanes.get("x")), ["value"]);
});

Deno.test("each spread finds its mean, in its own unit and multiple", () => {
  const run = read(
    "csv",
    lines("name,f1_mean,time_ms,f1_std,2*time_stdev (us),runs", "x,0.5,4,0.25,1000,9"),
  );
  assert.deepEqual(run.measure("x", "f1_mean").spread, { n: 9, stddev: 0.25 });
  assert.deepEqual(run.measure("x", "time_ms").spread, { n: 9, stddev: 0.0005 });
});

Deno.test("a wide spread that has no count is warned of", () => {
  for (
    const text of [
      "name,mean,stddev\nx,10,8\n",
      "name,time\nx,10 ± 8 ms\n",
      "lane,value,sd\nx,10,8\n",
    ]
  ) {
    assert.match([...read("csv", text).remarks.warnings].join(), /x has a spread of 80%/, text);
  }
});

Deno.test("a failed, missing or cut cell of a wide table never passes", () => {
  const good = lines("name,loss,time_ms,state", "x,1,2,ok");
  for (
    const row of ["x,FAILED,2,ok", "x,1,crashed,ok", "x,NaN,2,ok", "x,1,,ok", "x,1", "x,1,2,Killed"]
  ) {
    const bad = lines("name,loss,time_ms,state", row);
    assert.equal(compare(good, bad).verdict, "INCOMPARABLE", row);
    assert.equal(compare(bad, bad).verdict, "INCOMPARABLE", row);
  }
});

Deno.test("a state is a status once it tells of a failure, and otherwise a condition", () => {
  const side = (column, cell) => lines(`lane,metric,value,${column}`, `x,time,1,${cell}`);
  for (
    const [column, cell] of [["state", "FAILED"], ["run_result", "timed out"], ["oom", "True"], [
      "rc",
      "137",
    ]]
  ) {
    assert.match(read("csv", side(column, cell)).measure("x", "time").failure, /^line 2 has the/);
    assert.equal(underEdition1(side(column, cell)).lanes.get("x").time.failure, undefined);
  }
  assert.equal(read("csv", side("state", "warm")).field("state", "x"), "warm");
});

Deno.test("an ambiguous table is refused with a policy that reads it", () => {
  for (
    const [text, lanes] of [
      [lines("density,latency", "0.1,5", "0.2,7"), ["all/density=0.1", "all/density=0.2"]],
      [lines("name,widgets", "x,5"), ["x"]],
      [lines("id,style,correct", "1,a,1", "2,a,0", "1,b,1", "2,b,1"), [
        "all/style=a",
        "all/style=b",
      ]],
    ]
  ) {
    const { verdict, cause } = compare(text, text);
    assert.equal(verdict, "INVALID");
    const policy = JSON.parse(/\{.*\}/.exec(cause)[0]);
    assert.deepEqual(compare(text, text, { policy }).rows.map(({ lane }) => lane).sort(), lanes);
  }
});

Deno.test("a policy's columns overrule what would be worked out", () => {
  const side = (size) => lines("name,size,time", `x,${size},1`);
  const verdict = (columns) => compare(side(1), side(2), { policy: { columns } }).verdict;
  assert.deepEqual(
    [{}, { metrics: ["size"] }, { ignore: ["size"] }, { metrics: ["sise"] }].map(verdict),
    ["INCOMPARABLE", "DIVERGENT", "CONSISTENT", "INVALID"],
  );
  const long = (host) => lines("lane,metric,value,unit,build", `x,time,1,s,${host}`);
  const { rows } = compare(long("p"), long("q"), { policy: { columns: { ignore: ["build"] } } });
  assert.deepEqual(rows.map(({ metric, verdict }) => [metric, verdict]), [["time", "CONSISTENT"]]);
});

Deno.test("items keep their scores by id, and their labels are not averaged", () => {
  for (
    const [tool, text, metric] of [
      ["csv", lines("id,pred,correct", "a,7,True", "b,3,False"), "correct"],
      ["csv", lines("id,label,pred", "a,7,7", "b,1,3"), "correct"],
      ["csv", lines("task_id,passed", "a,true", "b,false"), "passed"],
      ["csv", lines("doc_id,metric,value", "a,acc,1", "b,acc,0"), "acc"],
      [
        "jsonl",
        lines('{"id":"a","pred":1,"correct":true}', '{"id":"b","pred":0,"correct":false}'),
        "correct",
      ],
    ]
  ) {
    const run = read(tool, text), { byItem, spread, better } = run.measure("all", metric);
    assert.deepEqual([run.metrics("all"), [...byItem], spread, better], [
      [metric],
      [["a", 1], ["b", 0]],
      undefined,
      "higher",
    ], text);
  }
});

Deno.test("an id that only numbers rows makes no items", () => {
  for (
    const [text, metric] of [
      [lines("id,name,time", "1,x,1", "2,x,3"), "time"],
      [lines("id,name,time,success", "1,x,1,true", "2,x,3,true"), "time"],
      [lines("id,lane,metric,value", "1,x,time,1", "2,x,time,3"), "time"],
      [lines("id,lane,metric,value", "1,x,acc,1", "2,x,time,5", "3,x,acc,0", "4,x,time,5"), "acc"],
    ]
  ) assert.equal(read("csv", text).measure("x", metric).spread?.n, 2, text);
  assert.deepEqual([...read("csv", lines("id,model,acc", "1,p,0.5", "2,q,0.7")).lanes.keys()], [
    "p",
    "q",
  ]);
});

Deno.test("an item without a score fails the metric", () => {
  const text = lines('{"id":1,"correct":1}', '{"id":2,"correct":null}');
  assert.equal(read("jsonl", text).measure("all", "correct").failure, "line 2 has an empty value");
});

Deno.test("a whole number names one lane, however it was saved", () => {
  for (const size of ["1000", "1000.0", '"1,000"', "1 000"]) {
    const run = read("csv", lines("name,size,Mean,Error", `x,${size},1.5,0.1`, "x,5,2.5,0.1"));
    assert.deepEqual(run.metrics("x/size=1000"), ["Mean"]);
  }
});

Deno.test("a time below zero marks a failed run, and is never a gain", () => {
  const side = (ms) => lines("test,time_ms,time_diff_ms", `a,${ms},-3`),
    run = read("csv", side(-1));
  assert.match(run.measure("a", "time_ms").failure, /below zero/);
  assert.equal(run.value("a", "time_diff_ms"), -0.003);
  const json = '{"latency_ms": -1}';
  assert.equal(crosscheck(json, json, { as: "json" }).verdict, "INCOMPARABLE");
  assert.equal(compare(side(-1), side(-1)).verdict, "INCOMPARABLE");
});

Deno.test("an unnamed first column that mixes numbers and words names the rows", () => {
  const run = read("csv", lines(",precision,recall", "0,0.9,0.5", "1,0.7,1", "macro avg,0.8,0.75"));
  assert.deepEqual([...run.lanes.keys()], ["0", "1", "macro avg"]);
});

Deno.test("a bold value of a Markdown table is a value", () => {
  const text = lines("| Model | Acc | F1 |", "|---|---|---|", "| **a** | **0.75** | **0.5** |");
  assert.equal(read("csv", text).value("a", "acc"), 0.75);
});

Deno.test("a condition that varies on one side only does not part all the lanes", () => {
  const log = ["epoch,val_loss,lr", "1,0.8,0.01", "2,0.6,0.01"];
  assert.equal(compare(lines(...log), lines(...log, "3,0.5,0.001")).verdict, "CONSISTENT");
  const other = lines(...log.slice(0, 2), "2,0.6,0.001");
  assert.equal(compare(lines(...log), other).verdict, "INCOMPARABLE");
});

Deno.test("a date under a longer heading is no metric", () => {
  const side = (day) => lines("model,run_date,build_timestamp,acc", `a,2024010${day},17${day},0.5`);
  assert.equal(compare(side(1), side(9)).verdict, "CONSISTENT");
  assert.match(notes(read("csv", side(1))), /not used: run_date.*build_timestamp/);
});
