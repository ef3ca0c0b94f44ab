import assert from "node:assert/strict";
import { crosscheck, explain } from "../../../mod.ts";
import { context, measured } from "../../support/chains.ts";

Deno.test("a lane's field is held against the other side's field of the whole run", () => {
  const run = JSON.stringify({
    results: { arc_easy: { acc: 0.6, acc_stderr: 0.01 } },
    versions: { arc_easy: 0 },
    config: { model: "hf", model_args: "pretrained=one/model", num_fewshot: 0, limit: null },
  });
  const table = (model) => `lane,metric,value,model\narc_easy,acc,0.6,${model}\n`;
  assert.equal(crosscheck(run, table("one/model")).verdict, "CONSISTENT");
  assert.match(explain(crosscheck(run, table("other/model"))).cause, /^model of arc_easy differs/);
});

const SCORE = "lane,metric,value\nx,score,1\n";

Deno.test("a file meets an envelope only under an equal context", () => {
  const chain = measured({ x: { score: 1 } }),
    given = (changes) => ({ contextB: JSON.stringify(context("b", changes)) });
  assert.match(explain(crosscheck(chain, SCORE)).cause, /^context differs/);
  assert.equal(crosscheck(chain, SCORE, given({})).verdict, "CONSISTENT");
  assert.match(
    explain(crosscheck(chain, SCORE, given({ model_revision: "other" }))).cause,
    /^context.model_revision differs/,
  );
  for (const field of ["model", "machine.cpu"]) {
    const policy = { waive: ["context"], require_fields: [field] };
    assert.equal(crosscheck(chain, SCORE, { policy }).verdict, "INCOMPARABLE");
  }
});

Deno.test("under a policy, a chain's result in an unknown state is a failure", () => {
  const withState = (state) => measured({ x: { score: 1 } }, context("b"), [{ lane: "y", state }]);
  const verdict = (state) =>
    crosscheck(measured({ x: { score: 1 } }), withState(state), { policy: {} }).verdict;
  assert.deepEqual([verdict("ERROR"), verdict("BLOCKED")], ["INCOMPARABLE", "CONSISTENT"]);
});

Deno.test("a policy states which direction is better", () => {
  const gate = (better) =>
    crosscheck(SCORE, SCORE.replace("1\n", "2\n"), {
      policy: { gate: "worse", directions: [{ metric: "score", better }] },
    }).passed;
  assert.deepEqual([gate("higher"), gate("lower")], [true, false]);
});

Deno.test("an absolute tolerance holds for samples around zero", () => {
  const around = "lane,metric,value\nx,drift,0.001\nx,drift,-0.001\n";
  assert.equal(
    crosscheck(around, around, { policy: { tolerances: [{ absolute: 1 }] } }).verdict,
    "CONSISTENT",
  );
});

Deno.test("a Windows-1252 file reads as its UTF-8 twin", () => {
  const saved = Uint8Array.from(
    "lane,metric,value\nx\x80\x96\xe9,score,1\n",
    (unit) => unit.charCodeAt(0),
  );
  assert.equal(explain(crosscheck(saved, SCORE.replace("x,", "x€–é,"))).rows[0].lane, "x€–é");
});
