// The files are synthetic, in the shapes that Inspect's logs and promptfoo 0.126 have.
import assert from "node:assert/strict";
import { compare, near, read } from "../../support/timings.ts";

const verdict = (a, b, options?) => compare(a, b, options).verdict;

function log(grades: string, value: number, spec = {}) {
  const metrics = { accuracy: { value }, stderr: { value: value / 3 } };
  return {
    status: "success",
    eval: { task: "toy", model: "m", dataset: { name: "d" }, task_args: { key: "hush" }, ...spec },
    results: { total_samples: 4, completed_samples: 4, scores: [{ name: "match", metrics }] },
    // Two samples, each in two epochs.
    samples: [...grades].map((value, at) => ({ id: at % 2, scores: { match: { value } } })),
  };
}

Deno.test("Inspect's samples are items, where they bear out its figure", () => {
  const run = read(log("CICP", 0.625));
  assert.deepEqual(run.metrics("toy/match"), ["acc"]);
  assert.deepEqual([...run.measure("toy/match", "acc").byItem], [["0", 1], ["1", 0.25]]);
  const reduced = read(log("CICP", 0.75)).measure("toy/match", "acc");
  assert.deepEqual([reduced.value, reduced.byItem, reduced.stderr], [0.75, undefined, 0.25]);
  assert.equal(verdict(log("CCCC", 1), log("CICI", 0.5)), "DIVERGENT");
});

Deno.test("Inspect's logs need one model, data set and task, and show no argument", () => {
  const good = log("CCCC", 1);
  assert.equal(verdict(good, good), "CONSISTENT");
  const changes = [
    { model: "n" },
    { dataset: { name: "e" } },
    { task_args: { key: "other" } },
    { model_generate_config: { temperature: 1 } },
  ];
  for (const spec of changes) {
    const pair = compare(good, log("CCCC", 1, spec));
    assert.equal(pair.verdict, "INCOMPARABLE");
    assert.doesNotMatch(JSON.stringify(pair), /hush/);
  }
});

Deno.test("an Inspect run that lost a sample has failed, whatever its score", () => {
  const good = log("CCCC", 1);
  const [score] = good.results.scores;
  const failures = [
    { status: "cancelled" },
    { status: "error", results: null },
    { invalidated: true },
    { samples: [...good.samples, { id: 2, error: { message: "timeout" } }] },
    { results: { ...good.results, completed_samples: 3 } },
    { results: { scores: [{ ...score, unscored_samples: 1 }] } },
  ];
  for (const rest of failures) {
    const run = read({ ...good, ...rest });
    assert.deepEqual([run.names, run.failed.size], [[], 1], JSON.stringify(rest));
  }
});

const row = (testIdx, success, rest = {}) => ({
  testIdx,
  promptIdx: 0,
  provider: { id: "toy", label: "" },
  testCase: { vars: { x: testIdx } },
  success,
  score: Number(success),
  ...success ? {} : { error: "Expected 4", gradingResult: { pass: false } },
  ...rest,
});
const evaluation = (results, raw = "say {{x}}") => ({
  evalId: "e",
  results: { prompts: [{ raw, label: raw }, { raw: "tell", label: "terse" }], results, stats: {} },
});

Deno.test("promptfoo's wrong answers are scores, and an edited prompt meets the old one", () => {
  const rows = [row(0, true, { promptIdx: 1 }), row(0, true), row(1, false, { failureReason: 1 })];
  const run = read(evaluation(rows));
  assert.deepEqual(run.names, ["toy / prompt 1", "toy / terse"]);
  near(run.measure("toy / prompt 1", "pass_rate"), 0.5);
  near(
    read(rows.map((one) => JSON.stringify(one)).join("\n")).measure("toy / prompt 1", "score"),
    0.5,
  );
  const after = (last) => evaluation(rows.with(2, last), "ask {{x}}");
  assert.equal(verdict(evaluation(rows), evaluation(rows.toReversed())), "CONSISTENT");
  assert.equal(verdict(evaluation(rows), after(row(1, true))), "DIVERGENT");
  const otherTest = row(1, false, { testCase: { vars: { x: 9 } } });
  assert.equal(verdict(evaluation(rows), after(otherTest)), "INCOMPARABLE");
});

Deno.test("an error of promptfoo's provider or grader is no score", () => {
  const errors = [
    { failureReason: 2 },
    { gradingResult: null },
    {
      failureReason: 1,
      gradingResult: { componentResults: [{ metadata: { graderError: true } }] },
    },
  ];
  for (const rest of errors) {
    assert.deepEqual(read(evaluation([row(0, true), row(1, false, rest)])).failures, {
      "toy / prompt 1": "1 of 2 tests ended in an error",
    });
  }
  const cut = { results: { results: [row(0, true)], stats: { successes: 2 } } };
  assert.equal(verdict(cut, cut), "INCOMPARABLE");
});
