import assert from "node:assert/strict";
import * as fc from "fast-check";
import { crosscheck, seal } from "../../../mod.ts";
import { numberText, runs } from "../../support/arbitraries.ts";
import { accepted, context, measured } from "../../support/chains.ts";
import { python, testWithPython } from "../../support/mod.ts";

const huge = fc.tuple(fc.bigInt(-(2n ** 60n), 2n ** 60n), fc.bigInt(0n, 960n))
  .map(([value, shift]) => (value << shift) + 1n);
const number = fc.oneof(numberText, huge.map(String));
const close = fc.tuple(
  fc.oneof(huge, fc.bigInt(2n ** 51n, 2n ** 54n), fc.bigInt(-9n, 9n)),
  fc.bigInt(-3n, 3n),
  fc.constantFrom("", ".0", ".5"),
).map(([value, step, fraction]) => [`${value}`, `${value + step}${fraction}`]);

testWithPython("each delta equals the one from Python's Fraction", async () => {
  const pairs = await fc.sample(fc.oneof(fc.tuple(number, number), close), runs(3000));
  const expected = JSON.parse(
    await python(
      `
import json, sys
from fractions import Fraction as F
def delta(a, b):
    scale = max(abs(a), abs(b), 1e-12)
    if isinstance(a, float) and isinstance(b, float): return abs(a / scale - b / scale)
    return float(abs(F(a) - F(b)) / F(scale))
print(json.dumps([delta(*map(json.loads, pair)) for pair in json.load(sys.stdin)]))`,
      JSON.stringify(pairs),
    ),
  );
  const [a, b] = [0, 1].map((side) => {
    const metrics = pairs.map((pair, index) => `"m${index}":${pair[side]}`);
    const results = `[{"state":"MEASURED","lane":"x","metrics":{${metrics}}}]`;
    return accepted(seal(`{"context":${JSON.stringify(context())},"results":${results}}`)).text;
  });
  const { deltas } = JSON.parse(crosscheck(a, b).text).lanes[0];
  pairs.forEach((pair, index) => assert.equal(deltas[`m${index}`], expected[index], `${pair}`));
});

Deno.test("swapping the sides keeps the verdict and every delta", async () => {
  const value = fc.constantFrom(0, 1, 100, 101, 100.5, -100, 1e-13, 2n ** 64n, 1.7e308, -1.7e308);
  const metrics = fc.dictionary(fc.constantFrom("p", "q"), value, { minKeys: 1 });
  const lanes = fc.dictionary(fc.constantFrom("x", "y"), metrics);
  const seen = new Set();
  await fc.assert(
    fc.property(lanes, lanes, fc.constantFrom(0, 0.01, 1), (left, right, tolerance) => {
      const a = measured(left), b = measured(right, context("b"));
      const [forth, back] = [[a, b], [b, a]]
        .map((sides) => JSON.parse(crosscheck(...sides, { tolerance }).text));
      assert.deepEqual([forth.verdict, forth.lanes], [back.verdict, back.lanes]);
      seen.add(forth.verdict);
    }),
    runs(300),
  );
  assert.deepEqual([...seen].sort(), ["CONSISTENT", "DIVERGENT", "INCOMPARABLE"]);
});
