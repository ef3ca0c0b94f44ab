import assert from "node:assert/strict";
import { findDrift, findSteps } from "../../../core/history/steps.ts";
import { timeIn } from "../../../core/history/time.ts";
import { rankScore } from "../../../core/stats/ranks.ts";
import { noisy } from "../../support/history.ts";

const stepsIn = (values) => findSteps(values).map(({ at }) => at);

for (
  const [what, values, steps] of [
    ["noise", noisy(500, () => 10, 0.2), []],
    ["a step", noisy(60, (at) => at < 25 ? 10 : 12), [25]],
    ["a step three runs ago", noisy(40, (at) => at < 37 ? 10 : 12), [37]],
    ["a slowdown that was mended", noisy(2000, (at) => at >= 900 && at < 906 ? 20 : 10), [
      900,
      906,
    ]],
    [
      "spikes of one and of two runs",
      noisy(90, (at) => [20, 50, 51, 89].includes(at) ? 90 : 10),
      [],
    ],
    ["a count that never varies", Array(30).fill(7), []],
    ["a count that grows once", [...Array(20).fill(100), ...Array(5).fill(104)], [20]],
    ["a change of 1%", [...Array(20).fill(100), ...Array(20).fill(101)], []],
    ["a coarse clock", noisy(200, () => 2.3, 0.2).map(Math.round), []],
    ["a count that leaves zero", [...Array(12).fill(0), ...Array(12).fill(3)], [12]],
    ["negative values", noisy(40, (at) => at < 20 ? -5 : -8), [20]],
    ["values near the largest double", noisy(40, (at) => at < 20 ? 1e307 : 2e307), [20]],
    ["too few runs", [1, 1, 1, 9, 9], []],
  ]
) Deno.test(`the steps in ${what}`, () => assert.deepEqual(stepsIn(values), steps));

Deno.test("a slow decay is drift, and no staircase", () => {
  for (const seed of [1, 2, 3, 4, 5]) {
    const values = noisy(200, (at) => 10 * 1.001 ** at, 0.03, seed),
      [before, after] = findDrift(values);
    assert.deepEqual(stepsIn(values), [], `seed ${seed}`);
    assert.ok(Math.abs(after / before - 1.001 ** 150) < 0.02, `seed ${seed}`);
    assert.equal(findDrift(noisy(200, () => 10, 0.1, seed)), undefined);
  }
});

Deno.test("the range of a step in noise nearly always holds it", () => {
  const found = Array.from(
    { length: 40 },
    (_, seed) => findSteps(noisy(80, (at) => at < 40 ? 10 : 11.5, 0.15, seed)),
  );
  const holding = found.filter(([step, more]) =>
    !more && step?.earliest <= 40 && 40 <= step.latest
  );
  assert.ok(holding.length >= 36, `${holding.length} of 40`);
});

Deno.test("the rank score is Mann and Whitney's, with a tie as half a win", () => {
  // U is 7.5 of 9 pairs, whose mean is 4.5 and whose variance is 9 × 7 / 12.
  assert.equal(rankScore([1, 2, 4], [2, 5, 6]), 3 / Math.sqrt(5.25));
});

Deno.test("a time means the same in every zone, and an ambiguous date is none", () => {
  const written = [
    "2026-03-04 12:00",
    "2026/03/04T14:00:00+0200",
    "2026-03-04T07:00-05",
    "1772625600",
    "1772625600000",
  ];
  assert.deepEqual(new Set(written.map(timeIn)), new Set(["2026-03-04T12:00:00.000Z"]));
  assert.deepEqual(["03/04/2026", "2026-13-01", "12"].map(timeIn), [
    undefined,
    undefined,
    undefined,
  ]);
});
