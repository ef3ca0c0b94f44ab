import assert from "node:assert/strict";
import { judgeCase } from "../../../core/replay/case.ts";
import { caseText, parseCase } from "../../../core/replay/steps.ts";
import { satisfies } from "../../../core/replay/versions.ts";
import { returned, threw } from "../../support/replay.ts";

Deno.test("a case has one text, and a single call keeps its short one", () => {
  const texts = {
    '{"steps": [{"args": [1]}]}': "[1]",
    '{"steps": [{"kwargs": {"a": 1}}]}': '{"args":[],"kwargs":{"a":1}}',
    '{"steps": [{"as": "c", "args": [], "call": "m.py:C"}, {"get": "n", "on": "c"}, {"wait": 5}]}':
      '{"steps":[{"call":"m.py:C","as":"c"},{"on":"c","get":"n"},{"wait":5}]}',
  };
  for (const [given, text] of Object.entries(texts)) assert.equal(caseText(parseCase(given)), text);
});

Deno.test("steps that cannot be run are refused with the reason", () => {
  const mistakes = {
    "[]": /from 1 to 200 steps/,
    '[{"on": "c"}]': /step 1 of input uses c, which no earlier step names/,
    '[{"args": [[{"$": "result", "v": "c"}]], "as": "c"}]': /uses c/,
    '[{"method": "add"}]': /needs on/,
    '[{"call": "C", "wait": 1}]': /one of call, on and wait/,
    '[{"call": "../m.py:C"}]': /a path inside the project/,
    '[{"call": "/m.py:C"}]': /a path inside the project/,
    '[{"as": "a; b"}]': /a name/,
    '[{"args": [{"$": "path", "v": "../a"}]}]': /a file's name/,
  };
  for (const [steps, message] of Object.entries(mistakes)) {
    assert.throws(() => parseCase(`{"steps": ${steps}}`), message, steps);
  }
});

Deno.test("a range of versions is compared by its numbers", () => {
  const inside = ["1.12", "1.12.0", "1.13.3", "1.100"],
    outside = ["1.9", "1.11.1", "2", "2.0.0rc1", "", undefined];
  for (const version of [...inside, ...outside]) {
    assert.equal(satisfies(version, ">=1.12,<2"), inside.includes(version), version);
  }
  assert.deepEqual(["1.2", "1.2.0", "!=1.2", "==1.2.0"].map((it) => satisfies("1.2", it)), [
    true,
    false,
    false,
    true,
  ]);
});

Deno.test("two scenarios are compared at the step where they part", () => {
  const object = (v) => ({ $: "object", class: "C", v });
  const one = returned("1"), after = (outcome, more) => ({ ...outcome, results: [0, 0], ...more });
  const early = { ...threw("E"), results: [0] },
    logged = { effects: [{ logged: "ERROR", text: "a" }] };
  const pairs = [
    [after(one), after(one), "agreed"],
    [after(one), after(one, { results: [0, 1] }), "value"],
    [after(threw("E")), early, "throws"],
    [early, after(threw("E")), "accepts"],
    [after(one, logged), after(one), "effects"],
    [
      after(one, { objects: { c: object({ n: 1 }) } }),
      after(one, { objects: { c: object({ n: 2 }) } }),
      "state",
    ],
    [
      after(one, { objects: { c: object({ n: 1 }) } }),
      after(one, { objects: { c: object({ n: 1, m: 2 }) } }),
      "agreed",
    ],
    [
      after(one, { objects: { c: object({ n: 1, m: 2 }) } }),
      after(one, { objects: { c: object({ n: 1 }) } }),
      "state",
    ],
    [after(one, { drew: 1 }), after(returned("2"), { drew: 1 }), "value"],
    [after(one, { drew: 1 }), after(returned("2"), { drew: 2 }), "undecided"],
  ];
  const sides = ["base", "head"].map((role) => ({ role, language: "python" }));
  for (const [at, [base, head, expected]] of pairs.entries()) {
    const trials = [base, head].map((outcome) => ({ input: "[]", origin: "generated", outcome }));
    const { kind, status } = judgeCase(trials, { settings: {}, sides });
    assert.equal(kind ?? status, expected, `pair ${at}`);
  }
});
