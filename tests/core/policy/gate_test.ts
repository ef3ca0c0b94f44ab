import assert from "node:assert/strict";
import { crosscheck, explain, render } from "../../../mod.ts";
import { context, measured } from "../../support/chains.ts";
import { form, withServer } from "../../support/listening.ts";
import { cli, put, withTempDir } from "../../support/mod.ts";
import { around, csv, times } from "../../support/tables.ts";

const policy = '{"gate": "worse"}', SLOW = times({ x: 100 }), FAST = times({ x: 50 });

function outcome(...sides) {
  const { verdict, passed } = crosscheck(sides, { policy });
  return [verdict, passed];
}

Deno.test("the gate worse passes a change for the better, and the verdict stays symmetric", () => {
  assert.deepEqual(outcome(SLOW, FAST), ["DIVERGENT", true]);
  assert.deepEqual(outcome(FAST, SLOW), ["DIVERGENT", false]);
  assert.equal(crosscheck(SLOW, FAST).passed, false);
  assert.deepEqual(outcome(times({ x: 100, y: 50 }), times({ x: 50, y: 100 })), [
    "DIVERGENT",
    false,
  ]);
});

Deno.test("each metric has its own direction, and one without any cannot be better", () => {
  const sides = [100, 50].map((value) =>
    csv(["x", "rate", value, "ops/s"], ["x", "time", value, "ns/op"])
  );
  const changes = explain(crosscheck(sides)).rows.map(({ metric, change }) => [metric, change]);
  assert.deepEqual(Object.fromEntries(changes), { rate: "worse", time: "better" });
  const [a, b] = [1, 2].map((widgets) => measured({ x: { widgets } }));
  for (const pair of [[a, b], [b, a]]) assert.deepEqual(outcome(...pair), ["DIVERGENT", false]);
});

Deno.test("the gate worse passes a noisy row only if its interval rules out a loss", () => {
  const base = times({ x: around(100, 3) }), faster = times({ x: around(95, 3) });
  assert.deepEqual(outcome(base, faster), ["INCOMPARABLE", true]);
  assert.deepEqual(outcome(faster, base), ["INCOMPARABLE", false]);
  assert.deepEqual(outcome(base, times({ x: around(95, 40) })), ["INCOMPARABLE", false]);
});

Deno.test("the gate worse does not pass a gain on another machine, or nothing in common", () => {
  const machine = { ...context().machine, cpu: "arm64" };
  const [contextA, contextB] = [context(), context("b", { machine })].map((each) =>
    JSON.stringify(each)
  );
  assert.equal(crosscheck(SLOW, FAST, { policy, contextA, contextB }).passed, false);
  assert.deepEqual(outcome(SLOW, times({ y: 1 })), ["INCOMPARABLE", false]);
});

Deno.test("the gate worse holds every side against the first", () => {
  assert.deepEqual(outcome(SLOW, FAST, times({ x: 75 })), ["DIVERGENT", true]);
  assert.deepEqual(outcome(times({ x: 75 }), FAST, SLOW), ["DIVERGENT", false]);
});

Deno.test("JUnit fails only the rows that the gate fails", () => {
  const totals = (...sides) =>
    /tests="\d+" failures="\d+" errors="\d+"/.exec(
      render(crosscheck(sides, { policy }), "junit"),
    )[0];
  assert.equal(totals(SLOW, FAST), 'tests="2" failures="0" errors="0"');
  assert.equal(totals(SLOW, FAST, times({ x: 75 })), 'tests="4" failures="0" errors="0"');
  assert.equal(
    totals(times({ x: 100, y: 50 }), times({ x: 50, y: 100 })),
    'tests="3" failures="2" errors="0"',
  );
});

Deno.test("the exit code follows the gate, and the text keeps the verdict", () =>
  withTempDir(async (dir) => {
    const [slow, fast, path] = [SLOW, FAST, policy].map((text, n) => put(dir, `${n}.txt`, text));
    for (const [sides, code, clause] of [[[slow, fast], 0, "passes"], [[fast, slow], 3, "fails"]]) {
      const ran = await cli(["crosscheck", ...sides, "--policy", path]);
      assert.equal(ran.code, code, ran.stderr);
      assert.match(ran.stdout, new RegExp(`^DIVERGENT.*gate\\s+${clause}`, "s"));
    }
  }));

Deno.test("the server's gate follows the policy's", () =>
  withServer({}, async (server) => {
    for (const route of ["crosscheck", "bundle"]) {
      for (const [a, b, status] of [[SLOW, FAST, 200], [FAST, SLOW, 422]]) {
        const got = await server.post(`/v1/${route}?gate=1`, form({ a, b, policy }));
        assert.equal(got.status, status, got.text);
        assert.match(got.text, /"verdict": "DIVERGENT"/);
      }
    }
  }));
