/** What `regression` lets through of a noisy row, and timings that were not measured. */
import assert from "node:assert/strict";
import { crosscheck, explain, verify } from "../../../mod.ts";
import { recording } from "../../support/speed.ts";

/** Twelve rounds in which A takes 1, and B each of `times` in turn. */
function rounds(times, options = {}) {
  const b = Array.from({ length: 12 }, (_, at) => times[at % times.length]);
  const sides = [recording("A", { x: b.map(() => 1) }), recording("B", { x: b })];
  return crosscheck(sides, { gate: "regression", ...options });
}

Deno.test("a noisy row passes only once 1.25×, or twice the tolerance, is ruled out", () => {
  assert.equal(rounds([0.9, 1, 1.24]).passed, true);
  assert.equal(rounds([0.2, 1, 1.01]).passed, true);
  const open = rounds([0.9, 1, 1.26]);
  assert.deepEqual([open.verdict, open.passed, verify(open.text).valid], [
    "INCOMPARABLE",
    false,
    true,
  ]);
  assert.match(explain(open).cause, /up to 1.26× is not ruled out; too little was checked/);
  // Twice 20% of the larger value is 1.67×.
  assert.equal(rounds([0.9, 1, 1.6], { tolerance: "20%" }).passed, true);
  assert.equal(rounds([0.9, 1, 1.7], { tolerance: "20%" }).passed, false);
});

Deno.test("a policy sets the bound", () => {
  const under = (noise_bound) => rounds([0.9, 1, 1.2], { policy: { noise_bound } });
  assert.deepEqual(["1.1x", "1.3x"].map((bound) => under(bound).passed), [false, true]);
  assert.equal(verify(under("1.1x").text).valid, true);
  assert.match(under("wide").reason, /policy.noise_bound/);
});

Deno.test("the bound holds for saved samples too, and in both directions where none is known", () => {
  const file = (metric, values) =>
    `lane,metric,value\n${values.map((it) => `x,${metric},${it}`).join("\n")}`;
  const passes = (metric, b) =>
    crosscheck(file(metric, [100, 101, 99]), file(metric, b), { gate: "regression" }).passed;
  assert.equal(passes("time", [96, 100, 104]), true);
  assert.equal(passes("time", [100, 200, 300]), false);
  assert.equal(passes("time", [60, 80, 90]), true);
  assert.equal(passes("widgets", [60, 80, 90]), false);
});

Deno.test("a timing that never moves fails, unless a coarse clock explains it", () => {
  const moving = [1, 1.001, 1.002, 1, 1.001, 1.002, 1, 1.001, 1.002];
  const passes = (value, more = {}) => {
    const lanes = { x: moving.map(() => value), ...more };
    return crosscheck(recording("A", lanes), recording("B", lanes)).passed;
  };
  assert.deepEqual([0.0104371, 0.0104, 0.01].map((it) => passes(it)), [false, false, true]);
  assert.deepEqual([0.0104371, 0.0104].map((it) => passes(it, { y: moving })), [false, true]);
});
