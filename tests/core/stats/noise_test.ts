import assert from "node:assert/strict";
import { criticalValues } from "../../../core/stats/student.ts";
import { crosscheck, explain } from "../../../mod.ts";
import { python, testWithPython } from "../../support/mod.ts";
import { around, csv, near, receiptOf, times } from "../../support/tables.ts";

const sides = (a, b) => [times({ x: a }), times({ x: b })];
const rowOf = (a, b, options) => receiptOf(sides(a, b), options).pairs[0].rows[0];
const shown = (a, b) => explain(crosscheck(sides(a, b))).rows[0];

/** Student's t by Simpson's rule on its density, after the substitution t = √ν tan θ. */
const STUDENT = `
import json, math, statistics, sys
def critical(alpha, v):
    k = 2 * math.exp(math.lgamma((v + 1) / 2) - math.lgamma(v / 2)) / math.sqrt(math.pi)
    def tail(start, n=2000):
        h = (math.pi / 2 - start) / n
        weight = lambda i: 1 if i in (0, n) else 4 if i % 2 else 2
        return k * h / 3 * sum(weight(i) * math.cos(start + i * h) ** (v - 1) for i in range(n + 1))
    low, high = 0, math.pi / 2
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (middle, high) if tail(middle) > alpha else (low, middle)
    return math.sqrt(v) * math.tan(low)
`;

testWithPython("critical values of t match numerical integration", async () => {
  const cases = [0.05, 0.0005, 5e-7].flatMap((alpha) =>
    [1, 2, 3, 4, 9, 58, 999].map((freedom) => [alpha, freedom])
  );
  const expected = JSON.parse(
    await python(
      `${STUDENT}print([critical(*case) for case in json.load(sys.stdin)])`,
      JSON.stringify(cases),
    ),
  );
  cases.forEach(([alpha, freedom], index) =>
    near(criticalValues(alpha)(freedom) / expected[index], 1, 1e-6)
  );
});

testWithPython("a row's interval is Welch's, and is corrected where it lies outside", async () => {
  const lanes = {
    agrees: [[100, 101, 99.5, 100.2, 100.9], [101, 100.1, 102.5, 100.4, 101.7], 0.05],
    diverges: [[100, 101, 99, 100.5], [150, 153, 148, 151], 0.05 / 4],
    noisy: [[100, 130, 85], [104, 99, 101, 103, 98, 102], 0.05],
    short: [[100, 100.1, 99.9], [100, 102, 98, 101, 99, 100.5], 0.05],
  };
  const expected = JSON.parse(
    await python(
      `${STUDENT}
def share(own, other):
    v, w = statistics.variance(own), statistics.variance(other)
    return (v + max(0, w - v) * max(0, 1 - len(own) / len(other))) / len(own)
def interval(a, b, alpha):
    x, y, p, q = share(a, b), share(b, a), statistics.mean(a), statistics.mean(b)
    freedom = math.floor((x + y) ** 2 / (x * x / (len(a) - 1) + y * y / (len(b) - 1)))
    half = critical(alpha, freedom) * math.sqrt(x + y)
    return [(q - p - half) / max(p, q), (q - p + half) / max(p, q)]
print([interval(*lane) for lane in json.load(sys.stdin).values()])`,
      JSON.stringify(lanes),
    ),
  );
  const files = [0, 1].map((side) =>
    csv(...Object.entries(lanes).map(([lane, both]) => [lane, "time", both[side], "s"]))
  );
  const { rows } = receiptOf(files).pairs[0];
  assert.deepEqual(rows.map((row) => row.verdict), [
    "CONSISTENT",
    "DIVERGENT",
    "INCOMPARABLE",
    "CONSISTENT",
  ]);
  rows.forEach(({ interval }, index) =>
    interval.forEach((end, at) => near(end, expected[index][at], 1e-7))
  );
});

Deno.test("noise is taken neither for agreement nor for divergence", () => {
  for (const mean of [100, 112]) {
    const { verdict, reason } = rowOf(around(100, 20), around(mean, 20));
    assert.deepEqual([verdict, reason], ["INCOMPARABLE", "too noisy to tell"]);
  }
});

Deno.test("swapping the sides mirrors the interval and keeps the verdict", () => {
  for (const mean of [100, 104, 106, 130]) {
    const a = around(100, 1, 4), b = around(mean, 2, 12), forth = rowOf(a, b), back = rowOf(b, a);
    assert.deepEqual([back.verdict, back.interval], [
      forth.verdict,
      forth.interval.map((end) => -end).reverse(),
    ]);
  }
});

Deno.test("a marginal divergence does not survive a hundred other tests", () => {
  const rest = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [n, around(100, 1)]));
  const [a, b] = [around(100, 3), around(109, 3)];
  assert.equal(rowOf(a, b).verdict, "DIVERGENT");
  assert.equal(
    receiptOf([times({ ...rest, x: a }), times({ ...rest, x: b })]).verdict,
    "INCOMPARABLE",
  );
});

/** The note of a row in which each sample is a run of its own. */
function ofRuns(...samples) {
  const run = (time) =>
    JSON.stringify({ results: [{ command: "x", times: [time], exit_codes: [0] }] });
  return explain(crosscheck(samples.map((side) => side.map(run).join("\n")))).rows[0].note;
}

Deno.test("the count of samples that a noisy row asks for settles it, and half does not", () => {
  for (const [mean, verdict] of [[101, "CONSISTENT"], [110, "DIVERGENT"]]) {
    const pair = (n) => [around(100, 10, n), around(mean, 10, n)];
    const asked = Number(/too noisy to tell; about (\d+) runs/.exec(ofRuns(...pair(10)))[1]);
    assert.equal(rowOf(...pair(2 * Math.ceil(asked / 2))).verdict, verdict);
    assert.equal(rowOf(...pair(2 * Math.ceil(asked / 4))).verdict, "INCOMPARABLE");
  }
  assert.match(ofRuns(around(100, 10), around(95, 10)), /no practical count/);
  // More samples from one process would only make its noise look certain.
  assert.doesNotMatch(shown(around(100, 10), around(101, 10)).note, /settle/);
});

Deno.test("a single value is as noisy as the other side's samples, and is marked", () => {
  const { verdict, n, interval } = shown(100, around(101, 50));
  assert.deepEqual([verdict, n], ["INCOMPARABLE", [1, 10]]);
  // t(9) = 2.2622, and the standard deviation is 50 × √(10/9).
  near(interval[1], (1 + 2.2622 * 50 * Math.sqrt(10 / 9 * 1.1)) / 101, 1e-4);
  assert.equal(shown(100, around(101, 0.5)).verdict, "CONSISTENT");
  assert.match(explain(crosscheck(sides(100, 101))).notes.join("\n"), /n = 1/);
});

Deno.test("samples without spread, zeros and extreme values give finite rows", () => {
  assert.equal(rowOf([0.1, 0.1, 0.1], [0.1, 0.1], { tolerance: 0 }).verdict, "CONSISTENT");
  assert.deepEqual(rowOf([0, 0], [0, 0]).interval, [0, 0]);
  assert.deepEqual(rowOf([0, 0], [3, 3]).interval, [1, 1]);
  for (const size of [1, 1e150, 1e308]) {
    assert.equal(rowOf([-size, size], [-size, size]).verdict, "INCOMPARABLE");
  }
});

Deno.test("a divergence hints at a slip of scale or at rounding, and otherwise at nothing", () => {
  const note = (a, b) =>
    explain(crosscheck([a, b].map((value) => csv(["x", "widgets", value])))).rows[0].note;
  assert.match(note(0.661, 66.2), /100× apart/);
  assert.match(note(5000, 5.01), /1000× apart/);
  assert.match(note(0.3, 0.3412), /rounding/);
  for (const [a, b] of [[0.3, 0.3612], [100, 140], [1, 30]]) assert.equal(note(a, b), undefined);
});
