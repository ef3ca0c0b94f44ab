/** What a table observed must never name its lanes. All the files are synthetic. */
import assert from "node:assert/strict";
import { readRun, toolFile } from "../../../adapters/tools/file.ts";
import { csv } from "../../../adapters/tools/tables/csv.ts";
import { Remarks } from "../../../core/measure/remarks.ts";
import { compare, read } from "../../support/scores.ts";

const lines = (...rows) => [...rows, ""].join("\n");
const table = (header, cells, row) => lines(header, ...cells.split(" ").map(row));
const judged = (a, b, options = {}) =>
  compare(a, b, options).rows.map(({ lane, metric, verdict }) => `${lane} ${metric} ${verdict}`);

Deno.test("grades in words are scores", () => {
  for (const cells of ["C I P C", "Correct incorrect PARTIALLY_CORRECT correct"]) {
    const text = table("id,judge_grade,time", cells, (cell, id) => `${id},${cell},1.5`);
    assert.equal(read("csv", text).value("all", "judge_grade"), 0.625);
    assert.equal(readRun(csv, toolFile(text, 2), new Remarks()).lanes.has("all"), false);
  }
  const long = table("task,id,score", "C C I C", (cell, id) => `sums,${id},${cell}`);
  assert.equal(read("csv", long).value("sums", "score"), 0.75);
});

Deno.test("grades that are no numbers are asked about, where nothing else is a score", () => {
  const text = table("id,grade,similarity", "A A B", (cell, id) => `${id},${cell},0.5`);
  assert.match(compare(text, text).cause, /grade may hold grades.*"ignore":\["grade"\]/);
});

Deno.test("rows that move between the values of a column never pass", () => {
  for (
    const [header, row] of [
      ["name,mood,time", (cell) => `a,${cell},1`],
      ["lane,metric,value,mood", (cell) => `a,time,1,${cell}`],
      ["id,mood,time", (cell, id) => `${id},${cell},1`],
    ]
  ) {
    const [a, b] = ["up up up down", "up down down down"].map((cells) => table(header, cells, row));
    assert.match(compare(a, b).cause, /^rows.mood differs, 1 × down, 3 × up/, header);
    assert.equal(compare(a, a).verdict, "CONSISTENT", header);
    const policy = { columns: { conditions: ["mood"] } };
    assert.equal(compare(a, b, { policy }).verdict, "CONSISTENT", header);
  }
});

Deno.test("a sweep may gain repetitions and values, or lose a row", () => {
  const side = (cells) => table("name,impl,time", cells, (cell) => `a,${cell},1`);
  for (const other of ["x x x y y y", "x x y y z z", "x x y", "x y z"]) {
    assert.equal(compare(side("x x y y"), side(other)).verdict, "CONSISTENT", other);
  }
});

Deno.test("the thread behind a row tells samples apart", () => {
  for (const header of ["name,threadName,time", "name,worker,time", "lane,pid,value"]) {
    const text = table(header, "1 2 3", (n) => `home,pool-${n},${n}`);
    const { lanes } = read("csv", text);
    assert.deepEqual([...lanes.keys()], ["home"], header);
    assert.equal(Object.values(lanes.get("home"))[0].spread.n, 3);
  }
});

Deno.test("a log's changing columns are asked about, and the suggested policy reads it", () => {
  const header = "ts,elapsed,label,agent,active_threads";
  const text = table(header, "1 2 3", (n) => `170000000000${n},10${n},home,Users 1-${n},${n}`);
  const policy = JSON.parse(/\{.*\}/.exec(compare(text, text).cause)[0]);
  assert.deepEqual(judged(text, text, { policy }), ["home elapsed CONSISTENT"]);
  const sweep = table("timestamp,name,impl,time", "x y", (cell, at) => `${at},a,${cell},1`);
  assert.deepEqual([...read("csv", sweep).lanes.keys()], ["a/impl=x", "a/impl=y"]);
});

Deno.test("a wrong answer scores 0, and an answer that was never had fails", () => {
  const side = (score, column, bad) =>
    read(
      "csv",
      lines(`task_id,${score},${column}`, "a,1,", `b,0,${bad}`).replace(
        "a,1,",
        column === "error" ? "a,1," : "a,1,passed",
      ),
    ).measure("all", score);
  for (
    const wrong of [
      ["passed", "result", "timed out"],
      ["passed", "error", "NameError: x"],
      ["correct", "status", "Wrong Answer"],
      ["correct", "error", "AssertionError"],
    ]
  ) assert.deepEqual([side(...wrong).failure, side(...wrong).value], [undefined, 0.5], `${wrong}`);
  for (const failed of [["passed", "error", "RateLimitError"], ["correct", "status", "crashed"]]) {
    assert.match(side(...failed).failure, /^line 3 has the/);
  }
});

Deno.test("each filter of an item log is a lane", () => {
  const item = (filter, doc_id, exact_match) => JSON.stringify({ doc_id, filter, exact_match });
  const run = read(
    "jsonl",
    lines(item("x", 0, 1), item("x", 1, 0), item("y", 0, 1), item("y", 1, 1)),
  );
  assert.deepEqual(["x", "y"].map((own) => run.value(`all/filter=${own}`, "exact_match")), [
    0.5,
    1,
  ]);
});

Deno.test("answers without ids are items, and ids that are words are names", () => {
  const answers = read("csv", lines("pred,correct", "cat,true", "dog,false"));
  assert.deepEqual([...answers.measure("all", "correct").byItem], [["1", 1], ["2", 0]]);
  assert.deepEqual([...read("csv", lines("id,value", "cpu,2", "disk,900")).lanes.keys()], [
    "cpu",
    "disk",
  ]);
});

Deno.test("headings meet however they are spelled, and names in cells do not", () => {
  assert.deepEqual(judged(lines("name,Time (ms)", "a,1"), lines("Name,time_us", "a,2000")), [
    "a time DIVERGENT",
  ]);
  const sized = (heading, ...sizes) =>
    lines(`name,${heading},time`, ...sizes.map((n) => `a,${n},1`));
  assert.equal(compare(sized("batchSize", 1), sized("batch_size", 64)).verdict, "INCOMPARABLE");
  assert.equal(compare(sized("batchSize", 1, 2), sized("batch_size", 1, 2)).verdict, "CONSISTENT");
  assert.deepEqual(judged(lines("name,time", "ls -r,1"), lines("name,time", "ls -R,1")), []);
  const items = (heading, id) => lines(`id,${heading}`, "1,1", `${id},0`);
  assert.equal(compare(items("correct", 2), items("Correct", 3)).verdict, "INCOMPARABLE");
});

Deno.test("percentiles may head a table, and are times beside a time", () => {
  const run = read("csv", lines("Route,Mean Latency,50%,90%,99.9%", "/a,10,9,14,20"));
  const { kind, better } = run.measure("/a", "99.9%");
  assert.deepEqual([run.value("/a", "99.9%"), kind, better], [20, "timing", "lower"]);
  const headless = lines("north,50%,90%", "south,40%,80%");
  assert.equal(compare(headless, headless).verdict, "INVALID");
});
