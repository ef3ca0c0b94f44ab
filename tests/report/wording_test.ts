/** What a report says must be what the evidence shows. */
import assert from "node:assert/strict";
import { bundle, compareLeanBuilds, crosscheck, explain, ingestReview, render } from "../../mod.ts";
import { fileText } from "../../core/json/writer.ts";
import { workflowCommand } from "../../report/annotations.ts";
import { night } from "../support/history.ts";
import { example } from "../support/mod.ts";
import { finding, PACK, reply } from "../support/review.ts";

Deno.test("with three sides, a lane that one lacks is counted once, and is not only in A", () => {
  const both = night({ x: 1, y: 1 }),
    { cause, notCompared, warnings } = explain(crosscheck([both, `${both}\n`, night({ x: 1 })]));
  assert.deepEqual(notCompared, [{ subject: "y", reason: "not in C" }]);
  assert.match(cause, /1 other lane or metric was not compared/);
  assert.deepEqual(warnings, ["Missing from C, but in A: y."]);
});

Deno.test("a rise that agrees is shown against the rise that is allowed", () => {
  const text = render(crosscheck(night({ x: 100 }), night({ x: 105.2 })), "text");
  assert.match(
    text,
    /agrees within \+5\.26%; at most, .* \+5\.2% [^]* \+5\.2% +\+5\.26% +CONSISTENT/,
  );
});

Deno.test("where A is the odd one out, the headline's number is the table's", () => {
  const text = render(
    crosscheck([120, 100, 100.1].map((score) => `name,acc\nx,${score}\n`)),
    "text",
  );
  assert.match(text, /A is the odd one out.* -16\.7% from A to B[^]* A–B .* -16\.7% /);
});

Deno.test("a stored receipt says first that it verified, and plots an unsigned delta both ways", () => {
  const html = render(crosscheck(example("a"), example("b"), { tolerance: 0 }).text, "html");
  assert.ok(html.indexOf("was verified") < html.indexOf("<table"));
  assert.equal(
    /<svg class="plot DIVERGENT".*?<\/svg><\/svg>/.exec(html)[0].match(/class="mark"/g).length,
    2,
  );
});

Deno.test("files of two tools, two bundles and the wrong Lean target each get a next step", () => {
  const cause = (result) => explain(result).cause, made = bundle(example("a"), example("b")).text;
  assert.match(
    cause(crosscheck(night({ x: 1 }), "BenchmarkY 9 1 ns/op\n")),
    /two files of one tool.*--lane x --lane BenchmarkY/,
  );
  assert.match(cause(crosscheck(made, made)), /run verify.*history add/);
  for (const member of ["artifact_sha256", "reference_statement_sha256"]) {
    const right = example("lean-target"),
      target = right.replaceAll(JSON.parse(right)[member], "0".repeat(64));
    assert.match(
      cause(compareLeanBuilds(target, example("lean-a"), example("lean-b"))),
      /another target\. Give the one/,
    );
  }
});

Deno.test("two Lean records with the same sorry differ from the target, and not from each other", () => {
  const [a, b] = ["lean-a", "lean-b"].map((name) => {
    const record = JSON.parse(example(name));
    return JSON.stringify({
      ...record,
      sorries_in_final_chain: 1,
      observed_axioms: [...record.observed_axioms, "sorryAx"],
    });
  });
  const { verdict, cause } = explain(compareLeanBuilds(example("lean-target"), a, b));
  assert.deepEqual([
    verdict,
    /disagree/.test(cause),
    /same axioms, but not those that the target/.test(cause),
  ], ["DIVERGENT", false, true]);
});

Deno.test("a review tells how far the intent is covered, its counts, and what it cost", () => {
  const told = (text, options) => ingestReview(text, fileText(PACK), options);
  const saying = (intent) => JSON.stringify({ pack: PACK.hash, intent, findings: [] });
  const outcome = (text) => [told(text).advisory, JSON.parse(told(text).text).intent];
  assert.deepEqual(
    [saying("covered"), saying("partial"), reply(), reply([finding({ category: "spec_mismatch" })])]
      .map(outcome),
    [["pass_candidate", "covered"], ["concerns", "partial"], ["pass_candidate", undefined], [
      "concerns",
      "partial",
    ]],
  );
  const result = told(reply([finding(), finding()]), {
    latencySec: 2.5,
    inputTokens: 900,
    outputTokens: 40,
  });
  assert.deepEqual(JSON.parse(result.text).reviewer, {
    via: "ingest",
    tokens: { input: 900, output: 40 },
    ms: 2500,
  });
  assert.match(render(result, "text"), /Of 1 finding, 1 on a line of the diff.* 1 repeat merged/);
});

Deno.test("an annotation is one workflow command, whatever its text", () => {
  const line = workflowCommand({
    path: "a,b:c.py",
    line: 3,
    fails: true,
    message: "5%\n::stop-commands::x",
    witness: ["f()"],
  });
  assert.match(line, /^::error title=crosscheck,file=a%2Cb%3Ac.py,line=3::5%25[^\n]*%0Af\(\)\n$/);
});
