import assert from "node:assert/strict";
import {
  bundle,
  crosscheck,
  explain,
  historyAdd,
  historyChanges,
  historyImport,
  seal,
  verify,
} from "../../mod.ts";
import { accepted, edit, ENCODINGS, refused } from "../support/chains.ts";
import { historyOf, night, noisy } from "../support/history.ts";
import { IMG } from "../support/reports.ts";
import { recording } from "../support/speed.ts";

const REGRESSION = { gate: "regression" };
const FASTER = historyOf({
  parse: noisy(20, (at) => at < 10 ? 130 : 100),
  print: noisy(20, () => 5),
});

const added = (history, run, options = {}) =>
  accepted(historyAdd(run, { history, ...options })).text;
const changesIn = (history, options) => accepted(historyChanges(history, options)).changes;
const onCpu = (cpu, ms) => `goos: linux\ncpu: ${cpu}\nBenchmarkX-2 10 ${ms} ns/op\nPASS\n`;

Deno.test("a step has its run, both levels, its direction and its commits, worst first", () => {
  const history = historyOf({
    gain: noisy(30, (at) => at < 9 ? 30 : 10, 0),
    small: noisy(30, (at) => at < 12 ? 10 : 11, 0),
    large: noisy(30, (at) => at < 20 ? 10 : 15, 0),
  });
  const [first, ...rest] = changesIn(history);
  assert.deepEqual(first, {
    ...{ lane: "large", metric: "time_ms", unit: "s", conditions: {}, run: 20, commit: "c20" },
    ...{
      before: 0.01,
      after: 0.015,
      worse: true,
      range: { from: 19, to: 20, good: "c19", bad: "c20" },
    },
  });
  assert.deepEqual(rest.map(({ lane, worse }) => [lane, worse]), [["small", true], [
    "gain",
    false,
  ]]);
  const policy = { ignore: [{ lane: "large" }], directions: [{ lane: "gain", better: "higher" }] };
  assert.deepEqual(changesIn(history, { policy }).map(({ lane }) => lane), ["gain", "small"]);
});

Deno.test("a new run is held to the level since the last step, and the receipt names that window", () => {
  const slower = night({ parse: 110, print: 5 }), result = crosscheck(FASTER, slower, REGRESSION);
  assert.deepEqual([result.verdict, result.passed], ["DIVERGENT", false]);
  assert.deepEqual(JSON.parse(result.text).inputs[0].windows, [
    { lane: "parse", metric: "time_ms", first: 10, last: 19 },
    { lane: "print", metric: "time_ms", first: 0, last: 19 },
  ]);
  accepted(verify(result.text));
  accepted(verify(bundle(FASTER, slower, REGRESSION).text));
  assert.ok(crosscheck(FASTER, night({ parse: 101, print: 5 }), REGRESSION).passed);
});

Deno.test("a lone spike hides no later slowdown, and a run's own samples do not narrow the noise", () => {
  const spiked = historyOf({ parse: noisy(30, (at) => at === 25 ? 900 : 100) });
  assert.equal(crosscheck(spiked, night({ parse: 120 })).verdict, "DIVERGENT");
  const wide = historyOf({ parse: noisy(40, () => 100, 0.3) });
  assert.equal(
    crosscheck(wide, `name,time_ms\n${"parse,118\nparse,118.1\n".repeat(20)}`).verdict,
    "INCOMPARABLE",
  );
});

Deno.test("too few runs, a lost lane and nothing in common pass no gate, but a retired lane does", () => {
  const cause = (history, run) => {
    const result = crosscheck(history, night(run), REGRESSION);
    return result.passed || explain(result).cause;
  };
  assert.match(cause(historyOf({ parse: [1, 1] }), { parse: 1 }), /too few runs: 2 runs/);
  assert.match(cause(FASTER, { parse: 100 }), /B lacks print/);
  assert.match(cause(FASTER, { other: 1 }), /no lane is on both sides/);
  assert.equal(cause(added(FASTER, night({ parse: 100 })), { parse: 100.5 }), true);
  assert.match(crosscheck(night({ parse: 1 }), FASTER).reason, /a history .* comes before it/);
});

Deno.test("each processor has its own series, unless that is waived", () => {
  let history;
  noisy(24, (at) => at % 2 ? 200 : at < 12 ? 100 : 130).forEach((ms, at) => {
    history = added(history, onCpu(at % 2 ? "old" : "new", ms), { commit: `c${at}` });
  });
  assert.deepEqual(changesIn(history).map(({ run, conditions }) => [run, conditions]), [[12, {
    cpu: "new",
  }]]);
  assert.deepEqual(changesIn(history, { waive: ["cpu"] }), []);
  const verdict = (cpu, ms) => crosscheck(history, onCpu(cpu, ms)).verdict;
  assert.deepEqual([verdict("old", 200), verdict("new", 200), verdict("third", 200)], [
    "CONSISTENT",
    "DIVERGENT",
    "INCOMPARABLE",
  ]);
});

Deno.test("a file counts once for a commit, a failed run is kept, and a bundle adds its verdict", () => {
  const run = night({ parse: 100, print: "NaN" }), once = added(FASTER, run, { commit: "a" });
  const again = (commit) => accepted(historyAdd(run, { history: once, commit })).added;
  assert.deepEqual([again("a"), again("b")], [0, 1]);
  assert.match(
    accepted(historyChanges(once)).render("text"),
    /Failed runs\n.*\n +print +1 +a +line 3 has "NaN"/,
  );
  const made = bundle(
    ...[["A", 1], ["B", 2]].map(([side, time]) => recording(side, { x: Array(12).fill(time) })),
  );
  const { values, bundle: held } = JSON.parse(added(undefined, made.text));
  assert.deepEqual([values, held], [[2], { verdict: "DIVERGENT", passed: false, hash: made.hash }]);
  refused(historyAdd(edit(made.text, '"DIVERGENT"', '"CONSISTENT"')), /hash/);
});

Deno.test("what would damage a history, or is none, is refused by its cause", () => {
  const run = night({ parse: 100 }), add = (history, file = run) => historyAdd(file, { history });
  refused(add(edit(FASTER, '"c3"', '"c4"')), /payload tampered at receipt 3/);
  refused(add(FASTER.slice(0, -40)), /line 20/);
  refused(add(FASTER.slice(0, 200)), /line 1/);
  for (const other of [run, "{}", seal({ note: 1 }).text]) {
    refused(add(other), /it is not a history/);
  }
  refused(add(FASTER, night({ other: 1 })), /no metric in common/);
  accepted(historyAdd(night({ other: 1 }), { history: FASTER, newMetrics: true }));
  refused(add(run, FASTER), /it is a history/);
  refused(seal({ note: 1 }, { append: FASTER }), /receipt 20/);
  refused(historyAdd(run, { time: "yesterday" }), /is not a time/);
});

Deno.test("a history gives the same changes however it was saved", () => {
  for (const encode of [...Object.values(ENCODINGS), (text) => text.replaceAll("\n", "\r\n")]) {
    const [saved, clean] = [encode(FASTER), FASTER].map((it) => added(it, night({ parse: 100 })));
    assert.deepEqual(changesIn(saved), changesIn(clean));
  }
});

Deno.test("data.js is imported with its directions, once, and without its authors", () => {
  const runs = noisy(12, (at) => at < 6 ? 10 : 20).map((value, at) => ({
    commit: { id: `c${at}`, author: { email: "someone@example.org" } },
    ...{
      date: 1.7e12 + at,
      tool: "customBiggerIsBetter",
      benches: [{ name: "x", value, unit: "widgets" }],
    },
  }));
  const data = (some) =>
    `window.BENCHMARK_DATA = ${JSON.stringify({ entries: { Suite: some } })};\n`;
  const late = accepted(historyImport(data(runs.slice(8)))).text;
  const { text, added } = accepted(historyImport(data(runs), { history: late }));
  // The older runs come later in the file, and still before the others in time.
  assert.deepEqual([added, changesIn(text).map(({ commit, worse }) => [commit, worse])], [8, [[
    "c6",
    false,
  ]]]);
  assert.doesNotMatch(text, /someone/);
});

Deno.test("imported runs join those that are added, and a run is held to no series by chance", () => {
  const suite = (name, level) =>
    noisy(8, () => level).map((value, at) => (
      { commit: { id: `c${at}` }, date: 1.7e12 + at, benches: [{ name, value, unit: "ms" }] }
    ));
  const imported = (entries) => accepted(historyImport(JSON.stringify({ entries }))).text;
  const run = (value) => JSON.stringify([{ name: "x", value, unit: "ms" }]);
  const apart = added(imported({ go: suite("x", 100), rust: suite("y", 5) }), run(100));
  assert.equal(crosscheck(apart, run(100.1), REGRESSION).passed, true);
  const doubtful = crosscheck(
    imported({ linux: suite("x", 100), windows: suite("x", 200) }),
    run(150),
    REGRESSION,
  );
  assert.deepEqual(
    [doubtful.passed, /a series for each environment/.test(explain(doubtful).cause)],
    [
      false,
      true,
    ],
  );
  refused(
    historyImport("commit,name,time_s\na,x,1\nb,x,2", { history: apart, newMetrics: true }),
    /have no dates/,
  );
});

Deno.test("a metric that is spelled otherwise goes on the series that compare holds it to", () => {
  const table = accepted(historyImport("commit,name,time_ms\na,x,10\nb,x,10.1")).text;
  const history = added(table, "lane,metric,value,unit\nx,time,0.01,s");
  assert.equal(crosscheck(history, "name,Time (us)\nx,10050", REGRESSION).passed, true);
});

Deno.test("a table is imported in the order of its dates, in any usual layout", () => {
  const values = (table) =>
    accepted(historyImport(table)).text.trim().split("\n").map((line) => JSON.parse(line).values);
  for (
    const table of [
      "commit,time_s\na,1\nb,2.5",
      "SHA;Date;name;time (s)\r\nb;2026-01-02;x;2,5\r\na;2026-01-01;x;1,0\r\n",
      "lane,metric,value,unit,commit\nx,time,500,ms,a\nx,time,1500,ms,a\nx,time,2500,ms,b",
      '{"commit":"a","name":"x","time":1}\n{"commit":"b","name":"x","time":2.5}',
    ]
  ) assert.deepEqual(values(table), [[1], [2.5]], table);
  refused(historyImport("commit,date,time_s\na,03/04/2026,1"), /is not a time/);
  refused(historyImport("commit,name,time_s\na,x,1\n,x,2"), /line 3 has no commit/);
  refused(historyImport(night({ x: 1 })), /no past runs/);
});

Deno.test("names stay text in the page of a history, and JUnit has no failure", () => {
  const found = accepted(historyChanges(historyOf({ [IMG]: noisy(12, (at) => at < 6 ? 1 : 2) })));
  assert.doesNotMatch(found.render("html"), /<img/);
  assert.equal(found.render("html").match(/class="step DIVERGENT"/g).length, 1);
  assert.match(found.render("junit"), /failures="0" errors="0"[^]*run: 6/);
});
