import assert from "node:assert/strict";
import { atTheEdge, MACHINES, replayed } from "../../../bench/speed_simulation.ts";
import { judgeIntervals, SequentialTest } from "../../../core/stats/sequential.ts";

for (const machine of MACHINES) {
  Deno.test(`over recorded ${machine} noise, identical code passes and 30% slower is caught`, () => {
    const { alarms, caught } = replayed(machine, 300);
    assert.ok(alarms <= 0.02 && caught >= 0.95, JSON.stringify({ alarms, caught }));
  });
}

Deno.test("with drift, bursts and a look after every round, each wrong verdict is rare", () => {
  const { CONSISTENT, DIVERGENT } = atTheEdge(300, 100);
  assert.ok(CONSISTENT <= 0.05 && DIVERGENT <= 0.05, JSON.stringify({ CONSISTENT, DIVERGENT }));
  assert.ok(CONSISTENT + DIVERGENT > 0, "a test that never decides would pass too");
});

Deno.test("over every sequence of 14 coin throws, the true median is ruled out as seldom as is due", () => {
  const test = new SequentialTest(1), rounds = 14;
  let wrong = 0;
  for (let throws = 0; throws < 2 ** rounds; throws++) {
    const deltas = Array.from({ length: rounds }, (_, at) => throws >> at & 1 ? 1 : -1);
    wrong += Number(test.summarise(deltas).plain[0] > 0);
  }
  const due = 0.025 * rounds / (rounds + 50) * 2 ** rounds;
  assert.ok(wrong <= due && wrong > due / 2, `${wrong} against ${due}`);
});

Deno.test("too few rounds give no interval, and more metrics need more", () => {
  // The least n with 2^-n <= α × n / (n + 50), for α of 2.5%, 1% and 0.05%.
  const tests = [1, 5, 100].map((count) => new SequentialTest(count));
  assert.deepEqual(tests.map((test) => test.fewestRounds), [9, 10, 14]);
  assert.deepEqual(tests[0].summarise([4, 1, 2, 9]), { rounds: 4, median: 3 });
  assert.deepEqual(tests[0].summarise([5, 1, 9, 2, 8, 3, 7, 4, 6]).plain, [1, 9]);
});

Deno.test("a verdict that later rounds contradict is withdrawn", () => {
  const deltas = [...Array(12).fill(0.3), ...Array(40).fill(0)];
  const { plain, widened } = new SequentialTest(1).summarise(deltas);
  assert.notEqual(judgeIntervals(plain, widened, 0.05)[0], "DIVERGENT");
});

Deno.test("a divergence must survive the correction for many metrics", () => {
  assert.deepEqual(judgeIntervals([0.06, 0.2], [0.04, 0.3], 0.05), ["INCOMPARABLE", [0.04, 0.3]]);
  assert.deepEqual(judgeIntervals([-0.3, -0.2], [-0.4, -0.1], 0.05), ["DIVERGENT", [-0.4, -0.1]]);
  assert.deepEqual(judgeIntervals([-0.05, 0.05], [-1, 1], 0.05), ["CONSISTENT", [-0.05, 0.05]]);
});
