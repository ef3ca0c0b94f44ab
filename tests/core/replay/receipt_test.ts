import assert from "node:assert/strict";
import * as fc from "fast-check";
import { sealPayloads } from "../../../core/chain/seal.ts";
import { parse } from "../../../core/json/encoding.ts";
import { without } from "../../../core/json/value.ts";
import { digest, fileText } from "../../../core/json/writer.ts";
import { bundle, crosscheck, explain, render, verify } from "../../../mod.ts";
import { runs } from "../../support/arbitraries.ts";
import { example } from "../../support/mod.ts";
import {
  portAndOriginal,
  recording,
  refused,
  returned,
  threw,
  TIMED_OUT,
  trial,
} from "../../support/replay.ts";

const ONE = trial("[1]", returned("1")), TWO = trial("[1]", returned("2"));
const BASE = { role: "base" }, HEAD = { role: "head" };
const absent = (kind) => ({ absent: { kind, reason: "why" } });
const side = (trials, subject, side) => recording("a.py", trials, { subject, side });
const both = (trials, subject) => [side(trials, subject), side(trials, subject)];

/** The sides, their verdict, and whether `--gate regression` passes them. */
const STATUSES = [
  ["agreed", both([ONE]), "CONSISTENT", true],
  ["diverged", [side([ONE]), side([TWO])], "DIVERGENT", false],
  ["unconfirmed", [side([ONE]), side([{ ...TWO, reruns: undefined }])], "INCOMPARABLE", false],
  [
    "diverged",
    [side([ONE, ONE]), side([TWO, { ...ONE, reruns: [TWO.outcome] }])],
    "DIVERGENT",
    false,
  ],
  [
    "unstable",
    [side([ONE, ONE]), side([ONE, { ...ONE, reruns: [TWO.outcome] }])],
    "INCOMPARABLE",
    false,
  ],
  ["unanswered", both([]), "INCOMPARABLE", false],
  ["unanswered", both([trial("[1]", threw("TypeError"))]), "INCOMPARABLE", false],
  ["unanswered", [...both([ONE]), side([trial("[1]", refused("no"))])], "INCOMPARABLE", false],
  ["unreached", both([ONE], { reach: { changed: 2, unreached: [4] } }), "INCOMPARABLE", false],
  [
    "intended",
    [ONE, TWO].map((it) => side([it], { settings: { intended: true } })),
    "INCOMPARABLE",
    true,
  ],
  [
    "rejected",
    both([{ ...ONE, holds: false }], { settings: { invariant: "i" } }),
    "INCOMPARABLE",
    false,
  ],
  ["absent", [side([ONE]), side([], absent("missing"))], "INCOMPARABLE", false],
  ["absent", [side([], absent("not loading"), BASE), side([], {}, HEAD)], "INCOMPARABLE", false],
  ["absent", both([ONE, trial("[2]", { kind: "unavailable", reason: "" })]), "INCOMPARABLE", false],
  ["gone", [side([], {}, BASE), side([], absent("missing"), HEAD)], "DIVERGENT", false],
  ["new", [side([], absent("missing"), BASE), side([], {}, HEAD)], "INCOMPARABLE", true],
  [
    "no longer loads",
    [side([], absent("not loading"), HEAD), side([], {}, BASE)],
    "DIVERGENT",
    false,
  ],
  ["unmatched", [side([ONE]), side([ONE, { ...ONE, input: "[2]" }])], "INCOMPARABLE", false],
  ["unmatched", [side([ONE]), side([ONE], { name: "g" })], "INCOMPARABLE", false],
  ["unmatched", [side([ONE]), side([ONE], { settings: { tolerance: 1 } })], "INCOMPARABLE", false],
];

Deno.test("each status has its verdict and its gate, in a receipt and a bundle that verify", () => {
  for (const [status, sides, verdict, lenient] of STATUSES) {
    const strict = crosscheck(sides), gated = crosscheck(sides, { gate: "regression" });
    assert.deepEqual(
      [JSON.parse(strict.text).functions?.[0].status, strict.verdict, strict.passed, gated.passed],
      [status, verdict, verdict === "CONSISTENT", lenient],
    );
    for (const { text } of [gated, bundle(sides, { gate: "regression" })]) {
      assert.equal(verify(text).verdict, verdict, status);
      assert.equal(explain(text).cause, explain(gated).cause);
    }
  }
});

Deno.test("what was left unchecked passes no gate, and a change with no function only the loose one", () => {
  const unchecked = [{ subject: "lib.rs", reason: "it cannot be run" }];
  const empty = (side) => recording("a.py", [], { side, functions: [] });
  const outcome = (sides) =>
    [crosscheck(sides).verdict, crosscheck(sides, { gate: "regression" }).passed].join();
  assert.equal(
    outcome([side([ONE]), recording("a.py", [ONE], { unchecked })]),
    "INCOMPARABLE,false",
  );
  assert.equal(outcome([empty(BASE), empty(HEAD)]), "INCOMPARABLE,true");
  assert.equal(outcome([empty(), empty()]), "INCOMPARABLE,false");
});

Deno.test("a tolerance decides anew, and a bundle keeps it", () => {
  const sides = ["1.0", "1.001"].map((value) => side([trial("[1]", returned(value))]));
  assert.equal(crosscheck(sides).verdict, "DIVERGENT");
  assert.equal(verify(bundle(sides, { tolerance: "1%" }).text).verdict, "CONSISTENT");
  assert.equal(JSON.parse(crosscheck(sides, { tolerance: "1%" }).text).tolerance, 0.01);
});

Deno.test("a recording that is cut short, edited or resealed without a case is INVALID", () => {
  const [a, b] = portAndOriginal(), lines = b.trim().split("\n");
  const payloads = lines.map((line) => without(parse(line), "prev_hash", "chain_hash"));
  const resealed = (list) => fileText(sealPayloads(list).receipts);
  assert.equal(crosscheck(a, resealed(payloads)).verdict, "DIVERGENT");
  const bad = [
    ...[1, 2, 3].map((kept) => [lines.slice(0, kept).join("\n"), /cut short/]),
    [b.replace("[0,1,3]", "[0,1,3.5]"), /tampered/],
    [resealed(payloads.toSpliced(2, 1)), /end.trials is 8, but counting gives 0/],
    [resealed([...payloads, payloads[2]]), /after the end/],
    [resealed(payloads.with(0, { ...payloads[0], extra: 1 })), /unknown member "extra"/],
  ];
  for (const [text, reason] of bad) {
    assert.match(crosscheck(a, text).reason, reason);
    assert.match(verify(text).reason, reason);
  }
});

Deno.test("a recording is refused against something else, or under a policy", () => {
  const [a, b] = portAndOriginal();
  assert.match(crosscheck(example("a"), b).reason, /B is a recording of replay, and side A is not/);
  assert.match(crosscheck(a, example("before.csv")).reason, /and side B is not/);
  assert.match(crosscheck(a, b, { policy: {} }).reason, /does not apply to recordings/);
});

Deno.test("a receipt that contradicts itself is refused, although its hash is right", () => {
  const edits = [
    (receipt) => receipt.verdict = "CONSISTENT",
    (receipt) => receipt.passed = true,
    (receipt) => receipt.tolerance = 0.5,
    (receipt) => receipt.inputs.pop(),
    (receipt) => receipt.functions.pop(),
    (receipt) => receipt.extra = 1,
    (_, f) => f.status = "agreed",
    (_, f) => f.cases++,
    (_, f) => f.answered[0] = 99,
    (_, f) => f.witnesses = [],
    (_, f) => f.gaps = [],
    (_, f) => f.settings.compare = "exact",
    (_, f) => f.witnesses[0].supported = [0],
    (_, f) => f.witnesses[0].extra = 1,
    (_, f) => f.witnesses[0].sides[0] = f.witnesses[0].sides[1],
    (_, f) => delete f.witnesses[0].sides[0].reruns,
  ];
  const valid = (edit) => {
    const receipt = without(parse(crosscheck(portAndOriginal()).text), "hash");
    edit(receipt, receipt.functions[0]);
    return verify(fileText({ ...receipt, hash: digest(receipt) })).valid;
  };
  assert.equal(valid(() => {}), true);
  for (const edit of edits) assert.equal(valid(edit), false, `${edit}`);
});

Deno.test("of thousands of differences, the receipt keeps the smallest of each kind", () => {
  const inputs = Array.from({ length: 3000 }, (_, at) => 2999 - at);
  const other = (n) => n % 10 === 3 ? threw("E") : returned(n % 10 === 4 ? "null" : `${n + 1}`);
  const { text } = crosscheck(
    [(n) => returned(`${n}`), other].map((f) => side(inputs.map((n) => trial(`[${n}]`, f(n))))),
  );
  const [{ witnesses, counts }] = JSON.parse(text).functions;
  assert.deepEqual(witnesses.map(({ input }) => input), ["[0]", "[4]", "[3]"]);
  assert.equal(counts.diverged, 3000);
  assert.ok(text.length < 10_000);
});

const outcome = fc.constantFrom(
  ...["1", "1.0", "1.0000000000001", "2", "[1,2]", "[2,1]", "[0.5,1.5]", "null", '"a"']
    .map((json) => returned(json)),
  returned('{"$":"tuple","v":[1,2]}'),
  returned('{"$":"date","v":"2020-01-01"}'),
  returned("1", { printed: "x" }),
  returned("1", { args: [2] }),
  threw("E"),
  threw("F"),
  refused("no"),
  TIMED_OUT,
  { kind: "crashed", reason: "signal 9" },
);
const rarely = (arbitrary) => fc.oneof({ weight: 8, arbitrary: fc.constant() }, arbitrary);
const did = fc.record({
  outcome,
  rerun: rarely(outcome),
  once: rarely(fc.constant(true)),
  slow: rarely(fc.constant(true)),
  holds: fc.constantFrom(true, false, undefined),
});
const comparison = fc.record({
  names: fc.array(fc.constantFrom("a.py", "b.ts"), { minLength: 2, maxLength: 3 }),
  roles: fc.constantFrom([], [BASE, HEAD]),
  settings: fc.record({
    compare: fc.constantFrom("exact", "tolerance", "unordered", "enclosure"),
    tolerance: fc.constantFrom(0, 0.5),
    invariant: fc.constant("i"),
    intended: fc.boolean(),
  }, { requiredKeys: [] }),
  cases: fc.array(
    fc.record({
      origin: fc.constantFrom("given", "generated"),
      pin: rarely(fc.record({ expected: outcome, versions: rarely(fc.constant({ x: "1" })) })),
      sides: fc.tuple(did, did, did),
    }),
    { minLength: 1, maxLength: 3 },
  ),
});

Deno.test("swapping the sides keeps the verdict and the counts, and every receipt verifies", async () => {
  const seen = new Set();
  await fc.assert(
    fc.property(comparison, ({ names, roles, settings, cases }) => {
      const sides = names.map((name, at) => {
        const trials = cases.map(({ sides, ...shared }, index) => {
          const { outcome, rerun = outcome, once, slow, holds } = sides[at];
          return trial(`[${index}]`, outcome, {
            ...shared,
            reruns: once ? undefined : [rerun],
            patience: 5,
            slow,
            holds: outcome.kind === "returned" ? holds : undefined,
          });
        });
        return recording(name, trials, { side: roles[at], subject: { settings } });
      });
      const [first, swapped] = [sides, sides.toReversed()].map((order) => {
        const result = crosscheck(order, { gate: "regression" });
        assert.equal(verify(result.text).reason, undefined);
        assert.doesNotMatch(render(result, "text"), /undefined|NaN|\\u0000/);
        const [{ counts, status }] = JSON.parse(result.text).functions;
        return { verdict: result.verdict, passed: result.passed, counts, status };
      });
      assert.deepEqual(swapped, first);
      seen.add(first.verdict);
    }),
    runs(600),
  );
  assert.equal(seen.size, 3);
});
