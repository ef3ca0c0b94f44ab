import assert from "node:assert/strict";
import { crosscheck, explain } from "../../mod.ts";
import { context, edit, measured } from "../support/chains.ts";

const A = measured({ x: { same: 5, near: 1000, up: 50, down: 100 } });
const B = measured({ x: { same: 5, near: 995, up: 100, down: 75 } }, context("b"));

Deno.test("explain() gives both values and the delta of each metric, worst first", () => {
  const result = crosscheck(A, B), why = explain(result, { names: ["a.json", "b.json"] });
  assert.deepEqual(why.rows.map((row) => [row.metric, row.a, row.b, row.delta, row.verdict]), [
    ["up", 50, 100, 0.5, "DIVERGENT"],
    ["down", 100, 75, -0.25, "DIVERGENT"],
    ["near", 1000, 995, -0.005, "CONSISTENT"],
    ["same", 5, 5, 0, "CONSISTENT"],
  ]);
  assert.match(why.cause, /^up in x is 2\.00× higher in B than in A, .*1%/);
  assert.deepEqual(why.sides.map((side) => side.name), ["a.json", "b.json"]);
  assert.deepEqual([why.hash, why.warnings, why.notCompared], [result.hash, [], []]);
  assert.match(why.notes.join(), /unpinned/);
});

Deno.test("explain() may leave out agreeing metrics, but never a divergent one", () => {
  for (const [maxAgreeing, kept] of [[1, ["up", "down", "near"]], [0, ["up", "down"]]]) {
    const { rows, agreeingOmitted } = explain(crosscheck(A, B), { maxAgreeing });
    assert.deepEqual([rows.map((row) => row.metric), agreeingOmitted], [kept, 4 - kept.length]);
  }
});

Deno.test("explain() gives the cause of agreement when no agreeing metric is listed", () => {
  const why = explain(crosscheck(A, B, { tolerance: "50%" }), { maxAgreeing: 0 });
  assert.deepEqual([why.verdict, why.rows.length + why.agreeingOmitted], ["CONSISTENT", 4]);
  assert.match(why.cause, /4 shared metrics/);
});

Deno.test("explain() names each context field that differs, with both values", () => {
  const other = context("b", { model_revision: "model-2", parameters: { top_k: 10, seed: 7 } });
  const why = explain(crosscheck(A, measured({ x: { same: 5 } }, other)));
  assert.deepEqual([why.verdict, why.rows], ["INCOMPARABLE", []]);
  assert.deepEqual(why.differences.toSorted((x, y) => x.field < y.field ? -1 : 1), [
    { field: "model_revision", a: '"model-1"', b: '"model-2"' },
    { field: "parameters.seed", a: "absent", b: "7" },
  ]);
  assert.match(why.cause, /model_revision/);
});

Deno.test("explain() names what was on one side only or not MEASURED", () => {
  const failed = { state: "FAILED", lane: "crashed", reason: "out of memory" };
  const a = measured({ x: { both: 1, left: 1 } }, context(), [failed]);
  const b = measured({ x: { both: 1 }, right: { m: 1 } }, context("b"));
  const lines = explain(crosscheck(a, b)).notCompared.map((it) => `${it.subject}: ${it.reason}`);
  assert.equal(lines.length, 3);
  for (const pattern of [/crashed: FAILED in A.*out of memory/, /left: .*A/, /right: .*B/]) {
    assert.match(lines.join("\n"), pattern);
  }
});

Deno.test("explain() warns of one chain or one commit on both sides", () => {
  assert.match(explain(crosscheck(A, A)).warnings.join(), /same chain/);
  const again = measured({ x: { same: 5 } });
  assert.match(explain(crosscheck(A, again)).warnings.join(), /same commit, a{40}/);
});

Deno.test("explain() gives integers past 2^53 exactly", () => {
  const [a, b] = [1n, 0n].map((step) => measured({ x: { n: 2n ** 53n + step } }));
  const [row] = explain(crosscheck(a, b, { tolerance: 0 })).rows;
  assert.deepEqual([row.verdict, row.delta < 0], ["DIVERGENT", true]);
  assert.match(row.note, /9007199254740993 and 9007199254740992/);
});

Deno.test("explain() gives the side and receipt of an INVALID verdict, and no rows", () => {
  const why = explain(crosscheck(A, edit(B, '"near": 995', '"near": 996')));
  assert.deepEqual([why.verdict, why.rows, why.hash], ["INVALID", [], undefined]);
  assert.match(why.cause, /chain B: payload tampered at receipt 0/);
});

Deno.test("explain() throws for a copy of a result", () => {
  assert.throws(() => explain({ ...crosscheck(A, B) }), TypeError);
});
