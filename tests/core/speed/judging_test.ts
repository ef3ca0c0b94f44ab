import assert from "node:assert/strict";
import { parse } from "../../../core/json/encoding.ts";
import { without } from "../../../core/json/value.ts";
import { digest, fileText } from "../../../core/json/writer.ts";
import { bundle, crosscheck, explain, verify } from "../../../mod.ts";
import { chainOf, payloads, recording } from "../../support/speed.ts";

/** A machine whose speed swings fourfold, which only pairing can see through. */
const swing = (rounds, factor = (_) => 1) =>
  Array.from({ length: rounds }, (_, at) => (1 + at * 7 % 4) * factor(at));
const sides = (a, b) => [recording("A", { x: a }), recording("B", { x: b })];
const rowOf = (result) => JSON.parse(result.text).pairs[0].rows[0];
const textOf = (result) => JSON.stringify(explain(result));
const REGRESSION = { gate: "regression" };

Deno.test("the sides of one session are paired, and those of two are not", () => {
  const [a, b] = sides(swing(12), swing(12, () => 1.25)), paired = crosscheck(a, b, REGRESSION);
  assert.deepEqual([paired.verdict, paired.passed], ["DIVERGENT", false]);
  assert.equal(rowOf(paired).delta.toFixed(9), "0.200000000");
  assert.match(textOf(paired), /1\.25× slower/);
  assert.equal(crosscheck(b, a, REGRESSION).passed, true);
  const other = recording("B", { x: swing(12, () => 1.25) }, { session: "cd".repeat(32) });
  const apart = crosscheck(a, other);
  assert.deepEqual([apart.verdict, rowOf(apart).paired], ["INCOMPARABLE", undefined]);
  assert.match(textOf(apart), /did not take turns/);
  assert.equal(rowOf(crosscheck(a, a)).paired, undefined);
});

Deno.test("a tolerance is a share of the larger value, and a policy's scale reaches the rounds", () => {
  const [a, b] = sides(swing(12), swing(12, () => 1.25));
  assert.equal(crosscheck(a, b, { tolerance: 0.21 }).verdict, "CONSISTENT");
  assert.equal(crosscheck(a, b, { tolerance: 0.19 }).verdict, "DIVERGENT");
  assert.equal(
    crosscheck(a, b, { policy: { sides: { B: { scale: 0.8 } } } }).verdict,
    "CONSISTENT",
  );
});

Deno.test("regression says what is not ruled out, and passes neither much noise nor too few rounds", () => {
  const noisy = crosscheck(sides(swing(12), swing(12, (at) => at % 2 ? 1.5 : 0.7)), REGRESSION);
  assert.deepEqual([noisy.verdict, noisy.passed], ["INCOMPARABLE", false]);
  assert.match(textOf(noisy), /a slowdown of up to 1\.50× is not ruled out/);
  for (const rounds of [1, 8]) {
    const few = crosscheck(sides(swing(rounds), swing(rounds, () => 10)), REGRESSION);
    assert.deepEqual([few.verdict, few.passed], ["INCOMPARABLE", false]);
    assert.match(textOf(few), /too few rounds to tell; it takes 9/);
    assert.equal(verify(few.text).valid, true);
  }
});

Deno.test("a side that is slow in one round of five agrees, with a warning about the means", () => {
  const result = crosscheck(sides(swing(40), swing(40, (at) => at % 5 === 4 ? 4 : 1)));
  assert.equal(result.verdict, "CONSISTENT");
  assert.match(textOf(result), /The means tell another story.*x \/ time \(1\.60× slower\)/);
  assert.doesNotMatch(textOf(crosscheck(sides(swing(40), swing(40)))), /another story/);
});

Deno.test("a benchmark that is lost, always or once, passes no gate unless the policy says so", () => {
  const x = swing(12), a = recording("A", { x, y: x });
  for (const lanes of [{ x }, { x, y: x.with(3, null) }]) {
    const b = recording("B", lanes);
    for (const gate of ["any", "worse", "regression"]) {
      const result = crosscheck(a, b, { gate });
      assert.deepEqual([result.verdict, result.passed], ["INCOMPARABLE", false]);
      assert.equal(verify(result.text).valid, true);
    }
    assert.equal(crosscheck(a, b, { policy: { ignore: [{ lane: "y" }] } }).passed, true);
  }
  const renamed = recording("B", { x, z: x }), policy = { aliases: { lanes: { y: "z" } } };
  assert.equal(crosscheck(a, renamed, { policy }).passed, true);
});

Deno.test("a bundle and a lone report verify, and a report whose rounds do not add up does not", () => {
  const both = sides(swing(12), swing(12, (at) => 1.2 + at / 100)), { text } = crosscheck(both);
  assert.equal(verify(bundle(both).text).verdict, "DIVERGENT");
  assert.equal(verify(text).verdict, "DIVERGENT");
  const edits = [
    (row) => row.paired.rounds = 13,
    (row) => row.paired.plain[0] = 0.01,
    (row) => row.paired.widened = undefined,
    (row) => row.paired.plain = "wide",
    (row) => row.paired = undefined,
    (row) => row.delta = 0.01,
    (row) => row.b.n = 13,
  ];
  for (const edit of edits) {
    const report = without(parse(text), "hash");
    edit(report.pairs[0].rows[0]);
    assert.equal(verify(fileText({ ...report, hash: digest(report) })).valid, false, `${edit}`);
  }
});

Deno.test("a recording that breaks its format is INVALID, with the cause", () => {
  const good = payloads("A", { x: [1, 2, 3] });
  const cases = [
    [good.slice(0, -1), /cut short after 3 rounds/],
    [good.toSpliced(2, 1), /receipt 2: round is 3/],
    [good.toSpliced(3, 1), /rounds is 3, but counting them gives 2/],
    [[...good, good[1]], /follows the end/],
    [good.with(1, { ...good[1], values: [] }), /values must be 1 value/],
    [good.with(1, { ...good[1], values: ["1"] }), /values\[0\] must be a number/],
    [good.with(0, { ...good[0], side: "C" }), /side must be "A" or "B"/],
  ];
  for (const [broken, cause] of cases) assert.match(verify(chainOf(broken)).reason, cause);
});

Deno.test("two sides that tell their one session differently are INVALID", () => {
  const [a, b] = ["A", "B"].map((side) => payloads(side, { x: swing(12) })), last = b.at(-1);
  const spliced = [
    b.with(0, { ...b[0], seed: 2 }),
    b.with(0, { ...b[0], method: "cpu" }),
    b.with(1, { ...b[1], order: "AB" }),
    b.with(-1, { ...last, end: "failed" }),
    payloads("B", { x: swing(11) }),
  ];
  for (const other of spliced) {
    const { verdict, reason } = crosscheck(chainOf(a), chainOf(other), REGRESSION);
    assert.equal(verdict, "INVALID");
    assert.match(reason, /chain B: it is of the same session as A/);
  }
  const stray = b.with(-1, { ...last, failures: [{ lane: "y", metric: "time", reason: "NaN" }] });
  assert.match(verify(chainOf(stray)).reason, /a failure names y . time/);
});
