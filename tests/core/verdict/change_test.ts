import assert from "node:assert/strict";
import { crosscheck, explain, render } from "../../../mod.ts";
import { csv, receiptOf, times } from "../../support/tables.ts";

const cause = (sides, options) => explain(crosscheck(sides, options)).cause;

Deno.test("the first line says the change against A", () => {
  const of = (metric, unit, ...values) =>
    cause(values.map((value) => csv(["x", metric, value, unit])));
  assert.match(of("time", "ms", 100, 140), /is 1\.40× slower in B than in A/);
  assert.match(of("time", "ms", 1000, 100), /is 10\.0× faster in B/);
  assert.match(of("throughput", "ops/s", 100, 50), /is 2\.00× slower in B/);
  assert.match(of("acc", "", 0.5, 0.5205), /changes by \+4\.1% from A to B/);
  assert.match(of("widgets", "", -12, 12), /goes from -12 in A to 12 in B/);
});

Deno.test("a tolerance may be a ratio, and a wide one is shown as one", () => {
  const verdict = (b) =>
    crosscheck(times({ x: 100 }), times({ x: b }), { tolerance: "1.2x" }).verdict;
  assert.deepEqual([83, 84, 119, 121].map(verdict), [
    "DIVERGENT",
    "CONSISTENT",
    "CONSISTENT",
    "DIVERGENT",
  ]);
  assert.equal(
    crosscheck(times({ x: 1 }), times({ x: 1 }), { tolerance: "0.5x" }).verdict,
    "INVALID",
  );
  assert.match(
    cause([times({ x: 100 }), times({ x: 205 })], { tolerance: "50%" }),
    /50% \(2\.00×\)/,
  );
  assert.match(
    cause([times({ x: 100 }), times({ x: 195 })], { tolerance: "50%" }),
    /within 2\.00×; at most, .* 1\.95× slower/,
  );
});

Deno.test("rows that fail the gate come first, are marked, and are named", () => {
  const result = crosscheck(times({ fast: 100, reg: 100 }), times({ fast: 25, reg: 144 }), {
    gate: "worse",
  });
  const { rows, cause, summary } = explain(result);
  assert.deepEqual(rows.map(({ lane, excused }) => [lane, excused]), [["reg", false], [
    "fast",
    true,
  ]]);
  assert.match(cause, /^time in reg is 1\.44× slower[^,]*, past the 5% tolerance; the gate fails/);
  assert.match(render(result, "text"), /reg .* FAILS/);
  // √(0.25 × 1.44) is 0.6.
  assert.match(summary, /Geometric mean: 1\.67× faster in B, over 2 timings/);
  assert.match(render(result, "junit"), /name="time" time="144"/);
});

Deno.test("three sides count metrics, not pairs, and name the odd one", () => {
  const sides = [1, 2, 2].map((value) => times({ x: value, y: value }));
  assert.match(
    cause(sides),
    /^A is the odd one out.* 2\.00× slower in B than in A.* 1 other metric diverges/,
  );
  const { warnings } = explain(crosscheck([1, 2, 1, 2].map((x) => times({ x }))));
  assert.deepEqual(warnings.map((text) => text.slice(0, 14)), ["A and C repeat", "B and D repeat"]);
});

Deno.test("rounding and scale are suggested only where they can be true", () => {
  const note = (a, b, unit) =>
    explain(crosscheck([a, b].map((value) => csv(["x", "widgets", value, unit])))).rows[0].note;
  assert.match(note("0.9", "0.851"), /rounding/);
  for (
    const [a, b, unit] of [["0.900", "0.851"], [[0.8, 1], [0.851, 0.851], ""], [5, 500], [
      0.5,
      50,
      "s",
    ]]
  ) {
    assert.doesNotMatch(note(a, b, unit) ?? "", /rounding|percentage/);
  }
});

Deno.test("an absolute tolerance larger than the values is warned of", () => {
  const warned = (absolute) =>
    explain(
      crosscheck(times({ x: 0.002 }), times({ x: 0.004 }), {
        policy: { tolerances: [{ absolute }] },
      }),
    ).warnings.length;
  assert.deepEqual([warned(5), warned(0.001)], [1, 0]);
});

Deno.test("a policy scales a side, and picks a lane of each", () => {
  const [share, percentage] = [0.5, 50].map((value) => csv(["x", "acc", value]));
  assert.equal(
    receiptOf([share, percentage], { policy: { sides: { B: { scale: 0.01 } } } }).verdict,
    "CONSISTENT",
  );
  const both = times({ old: 2, new: 1 }),
    result = crosscheck(both, both, { lanes: ["old", "new"] });
  assert.match(explain(result).cause, /^time in old vs new is 2\.00× faster/);
  assert.deepEqual(explain(result).warnings, []);
  assert.match(
    crosscheck(both, both, { lanes: ["old", "newer"] }).reason,
    /side B has no lane "newer"/,
  );
});
