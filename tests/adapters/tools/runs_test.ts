/** Several runs a side, and JSON among log lines. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { bundle, crosscheck, explain, seal, verify } from "../../../mod.ts";
import { cli, put, withTempDir } from "../../support/mod.ts";
import { receiptOf } from "../../support/tables.ts";

const result = (command, time, code = 0) => ({
  command,
  times: [time - 0.001, time + 0.001],
  exit_codes: [0, code],
});
const run = (time, code) => JSON.stringify({ results: [result("x", time, code)] }, null, 2) + "\n";
const runs = (...times) => times.map((time) => run(time)).join("");

Deno.test("each of several runs is one sample, so drift is not taken for a change", () => {
  assert.equal(crosscheck(run(1), run(1.3)).verdict, "DIVERGENT");
  const [row] = receiptOf([runs(1, 1.4, 0.9), runs(1.3, 1, 1.3)]).pairs[0].rows;
  assert.deepEqual([row.reason, row.a.n, row.a.value.toFixed(3)], [
    "too noisy to tell",
    3,
    "1.100",
  ]);
  const baseline = runs(1, 1.1, 0.9, 1, 1.05, 0.95);
  assert.deepEqual(
    [0.8, 1.1, 2].map((time) => crosscheck(baseline, run(time), { gate: "regression" }).passed),
    [true, false, false],
  );
  const said = (...sides) => /one process a side/.test(explain(crosscheck(sides)).notes.join());
  assert.deepEqual([said(run(1), run(1)), said(baseline, baseline)], [true, false]);
});

Deno.test("one failed or damaged run among several is never passed over", () => {
  assert.match(explain(crosscheck(runs(1, 1), run(1) + run(1, 2))).cause, /failed in B: run 2/);
  assert.equal(crosscheck(runs(1, 1), runs(1, 1).slice(0, -20)).verdict, "INVALID");
  assert.match(crosscheck(runs(1, 1), run(1) + '{"other": 1}').reason, /run 2/);
});

Deno.test("a folder of a tool's files is several runs, and bundles and seals as one side", () =>
  withTempDir(async (dir) => {
    for (const side of ["a", "b"]) {
      Deno.mkdirSync(join(dir, side));
      for (const n of [1, 2, 3]) {
        put(dir, `${side}/${n}.json`, run((side === "a" ? 1 : 2) + n / 1000));
      }
    }
    const ran = (...args) => cli(args, { cwd: dir, allow: ["-RW"] });
    assert.match((await ran("crosscheck", "a", "b")).stdout, /2\.00× slower.*3 runs, each/s);
    await ran("adapt", "a", "--out", "a.json");
    await ran("bundle", "a.json", "b", "--out", "bundle.json");
    assert.match((await ran("verify", "bundle.json")).stdout, /^VALID.*DIVERGENT/);
    put(dir, "b/4.json", run(2).slice(0, 40));
    assert.match((await ran("crosscheck", "a", "b")).stdout, /^INVALID.*4\.json/);
  }));

Deno.test("a folder's chain may be in the order of its names or of their numbers", () =>
  withTempDir(async (dir) => {
    const receipts = JSON.parse(seal([{ n: 1 }, { n: 2 }, { n: 3 }]).text);
    for (const [names, code] of [["2 9 10", 0], ["10 2 9", 0], ["9 10 2", 5]]) {
      Deno.mkdirSync(join(dir, names));
      names.split(" ").forEach((name, at) =>
        put(dir, `${names}/log-${name}.json`, JSON.stringify(receipts[at]))
      );
      assert.equal((await cli(["verify", join(dir, names)])).code, code, names);
    }
  }));

Deno.test("the commands of one hyperfine file are compared with each other", () =>
  withTempDir(async (dir) => {
    const path = put(
      dir,
      "both.json",
      JSON.stringify({ results: [result("old", 2), result("new", 1)] }),
    );
    const { code, stdout } = await cli(["crosscheck", path, "--gate", "worse"]);
    assert.deepEqual([code, /old vs new is 2\.00× faster/.test(stdout)], [0, true]);
  }));

Deno.test("log lines around JSON are skipped and named, but damaged JSON is not", () => {
  const logged = crosscheck(run(1), `[INFO] go\n{'loss': 1}\n${run(1)}done, bye\n`);
  assert.equal(logged.verdict, "CONSISTENT");
  assert.match(explain(logged).warnings.join(), /B: Skipped 3 lines around the JSON/);
  assert.equal(crosscheck(run(1), `go\n${run(1)}{"results": [`).verdict, "INVALID");
});

Deno.test("a refusal calls only a chain a chain, and two tools' files are called that", () => {
  for (const text of ["", "[1, 2]", '{"a": 1}\n{"a": 2}\n', '{"loss": 1}']) {
    assert.doesNotMatch(crosscheck(text, text).reason, /chain A|malformed chain/);
  }
  assert.match(crosscheck('{"loss": 1}', run(1)).hint, /--as json/);
  const { cause } = explain(crosscheck(run(1), "BenchmarkA 1 100 ns/op\nPASS\n"));
  assert.match(cause, /different tools, hyperfine and go-bench/);
});

Deno.test("any JSON of numbers is read among log lines too, but damaged evidence is not", () => {
  const options = { as: "json" }, logged = (loss) => `Training…\n{"loss": ${loss}}\n`;
  const made = bundle(logged(1), logged(2), options);
  assert.deepEqual([made.verdict, verify(made.text).valid], ["DIVERGENT", true]);
  const { text } = seal({ loss: 1 });
  for (
    const damaged of [
      text.replace('"loss": 1', '"loss": 2'),
      `log\n${text}`,
      text.replace('"loss"', '"loss": 2, "loss"'),
    ]
  ) {
    assert.equal(crosscheck(damaged, damaged, options).verdict, "INVALID");
  }
});

const folder = (files) => JSON.stringify({ crosscheck_folder: files });
const timed = (...commands) => JSON.stringify({ results: commands.map((each) => result(each, 1)) });

Deno.test("files with no lane in common are one run, and keep their own samples", () => {
  const side = folder({ "x.json": timed("x"), "y.json": timed("y") });
  assert.deepEqual(receiptOf([side, timed("x", "y")]).pairs[0].rows.map(({ a }) => a.n), [2, 2]);
  assert.deepEqual(explain(crosscheck(side, timed("x", "y"))).warnings, []);
});

Deno.test("a lane that some runs lack is never among all that agree", () => {
  const whole = timed("x", "y").repeat(3), cut = timed("x", "y").repeat(2) + timed("x");
  const { cause, warnings } = explain(crosscheck(whole, cut));
  assert.doesNotMatch(cause, /^All/);
  assert.deepEqual(warnings, ["Missing from some runs of B: y."]);
  for (const options of [{ gate: "regression" }, { requireAll: true }]) {
    assert.equal(crosscheck(whole, cut, options).passed, false);
    assert.equal(crosscheck(cut, whole, options).passed, true);
  }
});

Deno.test("an empty file, a stray file and a bare header are called that", () => {
  const said = (text) => crosscheck(run(1), text);
  assert.match(
    said(folder({ "1.json": run(1), "2.json": "" })).reason,
    /2\.json: the file is empty/,
  );
  assert.match(said(folder({ "1.json": run(1), "run.log": "done" })).hint, /Move out/);
  assert.match(said("test,time_ms\n").reason, /header with no rows/);
});

Deno.test("one row with too many cells fails the run, and the others are still compared", () => {
  for (const [header, row] of [["lane,metric,value", "time,"], ["name,seconds,rss_mb", "1,"]]) {
    const table = (last) => `${header}\na,${row}1\nb,${row}2\nc,${row}${last}\n`;
    const { verdict, cause, rows } = explain(crosscheck(table("3"), table("3,5")));
    assert.equal(verdict, "INCOMPARABLE");
    assert.match(cause, /line 4 was not read: it has 4 cells for 3 columns/);
    assert.ok(rows.some(({ lane, verdict }) => lane === "b" && verdict === "CONSISTENT"));
  }
});

Deno.test("a time below zero is no gain in any tool's file", () => {
  const file = (value) => JSON.stringify([{ name: "x", unit: "ms", value }]);
  const options = { policy: { gate: "worse", directions: [{ better: "lower" }] } };
  assert.deepEqual([1, -1].map((value) => crosscheck(file(5), file(value), options).passed), [
    true,
    false,
  ]);
});

Deno.test("a count of shots is a condition of a wide table, not a metric", () => {
  const sides = [5, 0].map((shots) => `task,few_shot,acc\nsums,${shots},0.5\n`);
  assert.match(explain(crosscheck(sides)).cause, /^few_shot.* differs/);
  assert.equal(crosscheck(sides, { waive: ["few_shot"] }).verdict, "CONSISTENT");
});

Deno.test("a folder of plain JSON is refused with the option that reads it", () =>
  withTempDir(async (dir) => {
    for (const seed of [1, 2]) put(dir, `${seed}.json`, '{"loss": 1.5}');
    assert.match((await cli([dir, dir])).stdout, /^INVALID.*--as json/);
    assert.equal((await cli([dir, dir, "--as", "json"])).code, 0);
  }));
