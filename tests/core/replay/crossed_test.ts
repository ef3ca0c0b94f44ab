import assert from "node:assert/strict";
import { findingOf } from "../../../core/replay/crossed.ts";
import { bundle, crosscheck, explain, verify } from "../../../mod.ts";
import { recording, refused, returned, threw, trial } from "../../support/replay.ts";

const RESULTS = { p: "passed", f: "failed", l: "lacked" };

/** Base's tests on base and on head, then head's on head and on base. */
function testOf(words, more) {
  const [base, baseOnHead, head, headOnBase] = words.split(" ")
    .map((word) => [...word].flatMap((letter) => RESULTS[letter] ?? []));
  return { name: "t", base, baseOnHead, head, headOnBase, ...more };
}

Deno.test("a test's four pairings decide what it shows", () => {
  const table = {
    "p p p p": "passes",
    "pp ff ff pp": "now fails",
    "- - ff l": "now fails",
    "pp ff - -": "no longer holds",
    "pp ff p ff": "no longer holds",
    "- - p ff": "announced",
    "- - p l": "passes",
    "- - ff f": "now fails",
    "f f f f": "fails on both",
    "pf ff ff pf": "unstable",
    "p f f p": "unstable",
    "p - - -": "no longer runs",
  };
  for (const [words, finding] of Object.entries(table)) {
    assert.equal(findingOf(testOf(words)), finding, words);
  }
});

const line = (key, more) => ({ path: "m.py", line: 1, in: "f", code: "x", key, ...more });
const ONE = returned("1"), TWO = returned("2");

/** The verdict and whether `regression` passes, for cases that are `[base, head, ran]`. */
function outcomeOf(lines, cases, { tests, accepted = [], unchecked } = {}) {
  const change = { lines, notes: [], accepted, tests: tests && { command: "t", passed: 1, tests } };
  const sides = ["base", "head"].map((role, at) =>
    recording(
      "m.py",
      cases.map((each, n) => trial(`[${n}]`, each[at], at ? { ran: each[2] } : {})),
      {
        side: { role },
        unchecked,
        ...at && { change },
      },
    )
  );
  const result = crosscheck(sides, { gate: "regression" });
  for (const { text } of [result, bundle(sides, { gate: "regression" })]) {
    assert.equal(verify(text).verdict, result.verdict);
    assert.equal(explain(text).cause, explain(result).cause);
  }
  return `${result.verdict} ${result.passed}`;
}

Deno.test("a change passes only if each line is checked, new or accepted", () => {
  const lines = [line("a"), line("b")],
    own = { ...threw("ValueError"), own: true },
    first = [ONE, ONE, [0]];
  assert.equal(outcomeOf(lines, [[ONE, ONE, [0, 1]]]), "CONSISTENT true");
  assert.equal(outcomeOf(lines, [first]), "INCOMPARABLE false");
  assert.equal(
    outcomeOf(lines, [first, [threw("TypeError"), threw("TypeError"), [1]]]),
    "INCOMPARABLE false",
  );
  assert.equal(outcomeOf(lines, [first, [own, own, [1]]]), "CONSISTENT true");
  assert.equal(
    outcomeOf(lines, [first], { tests: [testOf("p p p p", { ran: [1] })] }),
    "CONSISTENT true",
  );
  assert.equal(
    outcomeOf(lines, [first], { tests: [testOf("f f f f", { ran: [1] })] }),
    "INCOMPARABLE false",
  );
  assert.equal(
    outcomeOf(lines, [first], { tests: [testOf("- - p ff", { ran: [1] })] }),
    "DIVERGENT true",
  );
  assert.equal(outcomeOf([line("a"), line("b", { new: true })], [first]), "INCOMPARABLE true");
  const accepted = [{ kind: "unchecked", subject: "m.py:f: x #b" }];
  assert.equal(outcomeOf(lines, [first], { accepted }), "INCOMPARABLE true");
  const unchecked = [{ subject: "a.go", reason: "it is Go", key: "k", testable: true }];
  assert.equal(outcomeOf([], [], { unchecked }), "INCOMPARABLE false");
  assert.equal(outcomeOf([], [], { unchecked, tests: [] }), "INCOMPARABLE true");
});

Deno.test("an acceptance excuses only its own lines and sort", () => {
  const lines = [line("a"), line("b")], agreeing = [ONE, ONE, [0, 1]];
  const accepted = [{ kind: "difference", subject: "f", sort: "value", lines: ["m.py:f: x #a"] }];
  assert.equal(outcomeOf(lines, [agreeing, [ONE, TWO, [0]]], { accepted }), "DIVERGENT true");
  assert.equal(outcomeOf(lines, [agreeing, [ONE, TWO, [0, 1]]], { accepted }), "DIVERGENT false");
  assert.equal(
    outcomeOf(lines, [agreeing, [ONE, threw("KeyError"), [0]]], { accepted }),
    "DIVERGENT false",
  );
});

Deno.test("head differs if it refuses, or raises another class than the project did", () => {
  const own = { ...threw("ValueError"), own: true };
  for (const pair of [[ONE, refused("todo")], [own, threw("KeyError")]]) {
    assert.equal(outcomeOf([line("a")], [[...pair, [0]]]), "DIVERGENT false");
  }
  assert.equal(
    outcomeOf([line("a")], [[ONE, ONE, [0]], [threw("TypeError"), own, [0]]]),
    "CONSISTENT true",
  );
});
