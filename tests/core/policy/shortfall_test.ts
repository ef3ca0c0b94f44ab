/** What fails the gate, or is warned of, although every row that was compared agrees. */
import assert from "node:assert/strict";
import { bundle, crosscheck, explain, render, verify } from "../../../mod.ts";
import { accepted, context, measured } from "../../support/chains.ts";
import { form, withServer } from "../../support/listening.ts";
import { around, csv, times } from "../../support/tables.ts";

const lanes = (names) => times(Object.fromEntries([...names].map((name) => [name, 1])));
const chain = (names) => measured(Object.fromEntries([...names].map((name) => [name, { m: 1 }])));

/** Its verdict and gate, once its bundle and its receipt have verified. */
function outcome(sides, options) {
  const { verdict, passed, text } = crosscheck(sides, options);
  for (const stored of [text, accepted(bundle(sides, options)).text]) {
    assert.doesNotMatch(accepted(verify(stored)).notes.join(), /edition/);
  }
  return [verdict, passed];
}

Deno.test("the gate fails when less than half of the smaller side was compared", () => {
  for (const side of [lanes, chain]) {
    assert.deepEqual(outcome([side("abcd"), side("abxy")]), ["CONSISTENT", true]);
    assert.deepEqual(outcome([side("abcdefgh"), side("a")]), ["CONSISTENT", true]);
    const sides = [side("abc"), side("axyz")];
    assert.deepEqual(outcome(sides), ["CONSISTENT", false]);
    assert.match(render(crosscheck(sides), "text"), /^NOT PASSED: only 1 of .* 3 lanes/);
    assert.match(render(crosscheck(sides), "junit"), /errors="1"/);
  }
  const metrics = [{ a: 1, b: 1, c: 1 }, { a: 1, x: 1, y: 1 }].map((each) =>
    measured({ lane: each })
  );
  for (const options of [{}, { gate: "worse" }]) {
    assert.deepEqual(outcome(metrics, options), ["CONSISTENT", false]);
  }
});

Deno.test("a failed lane or an unknown state fails two chains, and a skipped one does not", () => {
  const [a, ...others] = ["SKIPPED", "BLOCKED", "FAILED", "measured"].map((state) =>
    measured({ x: { m: 1 } }, context(), [{ lane: "dense", state }])
  );
  assert.deepEqual(others.map((b) => crosscheck(a, b).passed), [true, false, false]);
  assert.match(explain(crosscheck(a, others[1])).cause, /^lane dense is FAILED in B/);
  assert.match(crosscheck(a, others[1]).text, /"schema": "szl.crosscheck.v2"/);
});

Deno.test("what is missing, or looks alike, is warned of, and then not all agree", () => {
  for (const side of [lanes, chain]) {
    const { cause, warnings } = explain(crosscheck(side("abcd"), side("abcD")));
    assert.doesNotMatch(cause, /\ball\b/i);
    assert.match(warnings.join("\n"), /look like one thing.*d against D.*\nMissing from B.*: d\./);
  }
  assert.match(explain(crosscheck(lanes("ab"), lanes("ab"))).cause, /^All 2/);
});

Deno.test("a metric that is left out by default is warned of only past its tolerance and noise", () => {
  const log = (bytes) =>
    bytes.map((each) => `BenchmarkA 1 100 ns/op ${each} B/op\n`).join("") + "PASS\n";
  const warned = (a, b, policy) =>
    /Left out/.test(explain(crosscheck(log(a), log(b), { policy })).warnings.join());
  assert.equal(warned([0, 0], [64, 64]), true);
  assert.equal(warned([100, 100], [101, 101]), false);
  assert.equal(warned([10, 190], [50, 250]), false);
  assert.equal(warned([0, 0], [64, 64], { ignore: [{ metric: "bytes*" }] }), false);
});

Deno.test("no change is claimed between sides whose conditions differ", () => {
  const log = (cpu, bytes) => `cpu: ${cpu}\nBenchmarkA 1 100 ns/op ${bytes} B/op\nPASS\n`;
  const warnings = (options) => explain(crosscheck(log("x", 0), log("y", 64), options)).warnings;
  assert.doesNotMatch(warnings({}).join(), /Left out/);
  assert.match(warnings({ waive: ["cpu"] }).join(), /Left out/);
});

Deno.test("requireAll demands every lane of A, and none of B", () => {
  const options = { requireAll: true };
  for (const side of [lanes, chain]) {
    assert.deepEqual(outcome([side("abc"), side("ab")], options), ["INCOMPARABLE", false]);
    assert.deepEqual(outcome([side("ab"), side("abc")], options), ["CONSISTENT", true]);
  }
});

Deno.test("the gate regression fails what is shown, failed or missing, and passes slight noise", () => {
  const options = { gate: "regression" }, base = times({ x: around(100, 1), y: 1 });
  const against = (b) => outcome([base, times(b)], options);
  assert.deepEqual(against({ x: around(130, 1), y: 1 }), ["DIVERGENT", false]);
  assert.deepEqual(against({ x: around(50, 1), y: 1 }), ["DIVERGENT", true]);
  assert.deepEqual(against({ x: around(110, 40), y: 1 }), ["INCOMPARABLE", false]);
  assert.deepEqual(against({ x: around(105, 10), y: 1 }), ["INCOMPARABLE", true]);
  assert.deepEqual(against({ x: around(100, 1) }), ["CONSISTENT", false]);
  assert.deepEqual(against({ x: around(100, 1), y: NaN }), ["INCOMPARABLE", false]);
  assert.deepEqual(against({ x: around(100, 1), y: 1, z: 1 }), ["CONSISTENT", true]);
  // 110 + t(9) × 40 / 3 is 140.2.
  const noisy = explain(crosscheck(base, times({ x: around(110, 40), y: 1 }), options));
  assert.match(noisy.rows[0].note, /slowdown of up to 1\.40× is not ruled out/);
  const lost = explain(crosscheck(base, times({ x: around(50, 1) }), options));
  assert.match(lost.cause, /^B lacks y, so the gate fails/);
});

Deno.test("a gain that looks like another scale does not pass", () => {
  const passes = (metric, a, b) =>
    crosscheck([a, b].map((value) => csv(["x", metric, value])), { gate: "worse" }).passed;
  assert.deepEqual([
    passes("ndcg@10", 0.68, 40.1),
    passes("acc", 0.9, 1.5),
    passes("time", 1500, 1.6),
  ], [false, false, false]);
  assert.deepEqual([passes("acc", 0.5, 0.9), passes("acc", 50, 90), passes("loss", 10, 0.5)], [
    true,
    true,
    true,
  ]);
});

Deno.test("the server takes a gate by name, in the query or as a field", () =>
  withServer({}, async (server) => {
    const [a, b] = [times({ x: 100 }), times({ x: 50 })];
    for (
      const [query, fields, status] of [
        ["gate=regression", { a, b }, 200],
        ["gate=regression", { a: b, b: a }, 422],
        ["gate=1", { a, b, gate: "worse" }, 200],
        ["gate=any", { a, b }, 422],
        ["gate=best", { a, b }, 400],
      ]
    ) {
      assert.equal(
        (await server.post(`/v1/crosscheck?${query}`, form(fields))).status,
        status,
        query,
      );
    }
  }));

Deno.test("a time that falls to 0 is no gain", () => {
  const side = (ms) => `test,time_ms\na,${ms}\n`, gate = { gate: "regression" };
  assert.deepEqual([5, 0].map((ms) => outcome([side(20), side(ms)], gate)[1]), [true, false]);
  assert.match(explain(crosscheck(side(20), side(0))).rows[0].note, /did it run/);
});

Deno.test("N/A is passed over only on every side, and only beside a value", () => {
  const side = (cells) => `model,acc,f1\na,0.5,0.5\nb,${cells}\n`;
  assert.deepEqual(outcome([side("0.9,N/A"), side("0.9,-")]), ["CONSISTENT", true]);
  const { notCompared } = explain(crosscheck(side("0.9,N/A"), side("0.9,-")));
  assert.deepEqual(notCompared.map(({ subject }) => subject), ["b / f1"]);
  const policy = '{"require": [{}]}';
  assert.equal(crosscheck(side("0.9,N/A"), side("0.9,-"), { policy }).passed, false);
  for (const pair of [["0.9,0.8", "0.9,N/A"], ["N/A,N/A", "N/A,N/A"], ["0.9,OOM", "0.9,OOM"]]) {
    assert.deepEqual(outcome(pair.map(side)), ["INCOMPARABLE", false]);
  }
});

Deno.test("a left-out time is warned of only where it matters beside the whole time", () => {
  const side = (user) =>
    JSON.stringify({ results: [{ command: "x", times: [1, 1.001, 0.999], user, system: 0 }] });
  const said = (user) =>
    /user_time/.test(explain(crosscheck(side(0.002), side(user))).warnings.join());
  assert.deepEqual([said(0.006), said(0.5)], [false, true]);
});

Deno.test("a run that was cut short is ignored only by its own name, never by a pattern", () => {
  const whole = "goos: linux\npkg: p\nBenchmarkA 1 100 ns/op\nPASS\n",
    sides = [whole, whole.slice(0, -5)];
  const ignoring = (lane) => outcome(sides, { policy: { ignore: [{ lane }] } });
  assert.deepEqual(ignoring("*whole*"), ["INCOMPARABLE", false]);
  assert.deepEqual(ignoring("(the whole run)"), ["CONSISTENT", true]);
});
