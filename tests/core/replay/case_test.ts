import assert from "node:assert/strict";
import { judgeCase } from "../../../core/replay/case.ts";
import { additions, entriesInForce } from "../../../core/replay/corpus.ts";
import { refused, returned, threw, TIMED_OUT, trial } from "../../support/replay.ts";

const ONE = returned("1"), TWO = returned("2"), CRASHED = { kind: "crashed", reason: "signal 9" };
const PYTHON = { language: "python", versions: { oracle: "1" } };
const CHANGE = [{ ...PYTHON, role: "base" }, { ...PYTHON, role: "head" }];
const INVARIANT = { settings: { invariant: "check.py:holds" } };

/** Each side is an outcome, or an outcome with the rest of its trial. */
function judged(given, { settings = {}, sides = given.map(() => PYTHON), ...shared } = {}) {
  const trials = given.map((side) => {
    const [outcome, more] = [side].flat();
    return trial("[[2,1]]", outcome, { ...shared, ...more });
  });
  return judgeCase(trials, { settings, sides });
}

const holds = (outcome, holds = true) => [outcome, { holds }];
const differs = (kind, more) => ({ status: "differs", kind, confirmed: true, ...more });
const UNDECIDED = { status: "undecided" };

const CASES = {
  "two suspects have no supported side": [[ONE, TWO], {}, differs("value", { supported: [] })],
  "a hang that goes on to fill memory is still a hang": [
    [ONE, [TIMED_OUT, { reruns: [CRASHED], patience: 5 }]],
    {},
    differs("hangs"),
  ],
  "but not if the other side was slow too": [
    [[ONE, { slow: true }], [TIMED_OUT, { reruns: [CRASHED], patience: 5 }]],
    {},
    UNDECIDED,
  ],
  "a change that needs less stack is no divergence": [
    [threw("RecursionError"), ONE],
    { sides: CHANGE },
    UNDECIDED,
  ],
  "one that needs more is": [[ONE, threw("RecursionError")], { sides: CHANGE }, differs("throws")],
  "a majority is supported": [[ONE, TWO, ONE], {}, differs("value", { supported: [0, 2] })],
  "a tie is no majority": [[ONE, TWO, ONE, TWO], {}, differs("value", { supported: [] })],
  "a refusal is not a vote": [[ONE, TWO, refused("no")], {}, differs("value", { supported: [] })],
  "a refusal is no divergence": [[ONE, refused("no")], {}, UNDECIDED],
  "two refusals are no agreement": [[refused("no"), refused("no")], {}, UNDECIDED],
  "two crashes are no agreement": [[CRASHED, CRASHED], {}, UNDECIDED],
  "a crash against an answer diverges": [[ONE, CRASHED], {}, differs("crashes")],
  "a witness needs a rerun of both sides": [[ONE, [TWO, { reruns: [] }]], {}, { confirmed: false }],
  "a side may disagree with itself": [[ONE, [TWO, { reruns: [ONE] }]], {}, {
    status: "unstable",
    sides: [1],
  }],
  "printed output is behaviour": [[ONE, returned("1", { printed: "x" })], {}, differs("printed")],
  "so are changed arguments": [[ONE, returned("1", { args: [[1, 2]] })], {}, differs("arguments")],
  "messages are not": [[threw("E", "a"), threw("E", "b")], {}, { status: "agreed", threw: true }],
  "other exceptions on a generated case are a note": [[threw("E"), threw("F")], {}, UNDECIDED],
  "on a given case they diverge": [[threw("E"), threw("F")], { origin: "given" }, differs("error")],
  "between languages any exception is as any other": [[threw("E"), threw("F")], {
    origin: "given",
    sides: [PYTHON, { language: "javascript" }],
  }, { status: "agreed" }],
  "head may throw": [[ONE, threw("E")], { sides: CHANGE }, differs("throws")],
  "head may accept": [[threw("E"), ONE], { sides: CHANGE }, differs("accepts")],
  "a time-out needs a much longer limit": [[ONE, [TIMED_OUT, { patience: 2 }]], {}, {
    confirmed: false,
  }],
  "with which it diverges": [[ONE, [TIMED_OUT, { patience: 5 }]], {}, differs("hangs")],
  "unless the other side is slow": [[ONE, TIMED_OUT], { patience: 9, slow: true }, UNDECIDED],
  "or ran out of memory on a generated case": [
    [threw("RangeError", "Invalid array length"), [TIMED_OUT, { patience: 5 }]],
    {},
    UNDECIDED,
  ],
  "which rejecting the case is not": [
    [threw("RangeError", "n is too large"), [TIMED_OUT, { patience: 5 }]],
    {},
    differs("hangs"),
  ],
  "a rerun that answers is no hang": [[ONE, [TIMED_OUT, { reruns: [ONE] }]], {}, {
    status: "agreed",
  }],
  "an invariant accepts any form": [[holds(ONE), holds(TWO)], INVARIANT, {
    status: "agreed",
    rung: "invariant",
  }],
  "it outvotes a majority": [
    [holds(ONE, false), holds(TWO), holds(ONE, false)],
    INVARIANT,
    differs("value", { supported: [1], rung: "invariant" }),
  ],
  "without its word nothing refutes": [[holds(ONE), TWO], INVARIANT, UNDECIDED],
  "but equal values confirm": [[holds(ONE), ONE], INVARIANT, { status: "agreed", rung: "exact" }],
  "one wrong answer on both sides is rejected": [
    [holds(ONE, false), holds(ONE, false)],
    INVARIANT,
    { status: "rejected" },
  ],
  "an intended repair agrees": [[holds(ONE, false), holds(TWO)], {
    settings: { ...INVARIANT.settings, intended: true },
    sides: CHANGE,
  }, { status: "agreed" }],
  "the corpus holds both sides to its expectation": [
    [ONE, ONE],
    { pin: { expected: TWO, versions: { oracle: "1" } } },
    differs("unexpected"),
  ],
  "outside its versions it is skipped": [[ONE, ONE], {
    pin: { expected: ONE, versions: { oracle: "2" } },
  }, { status: "skipped" }],
};

for (const [name, [sides, options, expected]] of Object.entries(CASES)) {
  Deno.test(`judging a case: ${name}`, () => {
    assert.partialDeepStrictEqual(judged(sides, options), expected);
    if (expected.supported) assert.deepEqual(judged(sides, options).supported, expected.supported);
  });
}

Deno.test("the corpus takes a witness once, and a changed expectation as a new entry", () => {
  const entry = (expected, oracle = "1") => (
    { function: "f", input: "[1]", from: "seed 7", protects: "x", expected, versions: { oracle } }
  );
  assert.equal(additions([], [entry(ONE), entry(ONE)]).length, 1);
  assert.equal(additions([entry(ONE)], [{ ...entry(ONE), from: "seed 8" }, entry()]).length, 0);
  assert.equal(additions([entry(ONE)], [entry(TWO), entry(ONE, "2")]).length, 2);
  const all = [entry(ONE), entry(TWO), entry(ONE, "2")];
  assert.deepEqual(entriesInForce(all, "f", [PYTHON]), [entry(TWO)]);
  assert.deepEqual(entriesInForce(all, "g", [PYTHON]), []);
});
