import assert from "node:assert/strict";
import { crosscheck, verify } from "../../../mod.ts";
import { recording, returned, trial } from "../../support/replay.ts";

function receiptOf(values, tests = [], gate = "any") {
  const { text } = crosscheck(
    ...["base", "head"].map((role, at) =>
      recording("a.py", [trial("[1]", returned(values[at]))], {
        side: { role },
        tests: tests[at] && { command: "test", runs: tests[at] },
      })
    ),
    { gate },
  );
  assert.equal(verify(text).valid, true);
  return JSON.parse(text);
}

const PASSED = { failed: [] },
  failing = (...failed) => ({ problem: "it exited with code 1", failed });

for (
  const [what, base, head, verdict] of [
    ["pass", [PASSED], [PASSED], "CONSISTENT"],
    ["failed before too", [failing("a")], [failing("a")], "CONSISTENT"],
    ["now fail", [failing("a")], [failing("a", "b"), failing("a", "b")], "DIVERGENT"],
    ["now fail, unnamed", [PASSED], [failing(), failing()], "DIVERGENT"],
    ["fail once", [PASSED], [failing("a"), PASSED], "INCOMPARABLE"],
    ["are flaky at base", [PASSED, failing("a")], [failing("a"), failing("a")], "CONSISTENT"],
    ["fail on both sides, unnamed", [failing()], [failing()], "INCOMPARABLE"],
    ["ran on one side", undefined, [PASSED], "INCOMPARABLE"],
  ]
) {
  Deno.test(`tests that ${what} leave an agreeing change ${verdict}`, () => {
    assert.equal(receiptOf(["1", "1"], [base, head]).verdict, verdict);
    assert.equal(
      receiptOf(["1", "1"], [base, head], "regression").passed,
      verdict === "CONSISTENT",
    );
  });
}

Deno.test("private fields count, unless head lays them out otherwise", () => {
  const statusOf = (...fields) =>
    receiptOf(fields.map((v) => JSON.stringify({ $: "object", class: "C", v }))).functions[0]
      .status;
  assert.equal(statusOf({ _a: 1 }, { _a: 2 }), "diverged");
  assert.equal(statusOf({ _a: 1 }, { _b: 1 }), "unanswered");
  assert.equal(statusOf({ _a: [1] }, { _a: { $: "set", v: [1] } }), "unanswered");
  assert.equal(statusOf({ _a: [1] }, { _a: null }), "diverged");
  assert.equal(statusOf({ a: 1 }, { b: 1 }), "diverged");
  assert.equal(statusOf({ _a: 1, open: 1 }, { _b: 1, open: 2 }), "diverged");
});
