import assert from "node:assert/strict";
import { NOISES, simulate } from "../../../bench/simulation.ts";

for (const [name, noise] of Object.entries(NOISES)) {
  Deno.test(`the noise test errs in at most 5% of seeded runs: ${name}`, () => {
    for (const counts of [[10, 10], [30, 5], [5, 30]]) {
      const { falseConsistent, falseDivergent } = simulate(noise, counts, 1000);
      assert.ok(falseConsistent <= 0.05, `${counts}: ${falseConsistent} false CONSISTENT`);
      assert.ok(falseDivergent <= 0.05, `${counts}: ${falseDivergent} false DIVERGENT`);
    }
  });
}

Deno.test("the noise test does show that equal runs agree, given enough samples", () => {
  assert.ok(simulate(NOISES["exponential tail, 3%"], [30, 30], 200).power > 0.95);
});
