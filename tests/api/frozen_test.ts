/** Files as version 0.1.0 stored them. They are never regenerated: later versions must open them. */
import assert from "node:assert/strict";
import {
  crosscheck,
  explain,
  historyAdd,
  seal,
  validateLeanBuildReceipt,
  verify,
} from "../../mod.ts";
import { parse } from "../../core/json/encoding.ts";
import { readAcceptance } from "../../core/replay/change.ts";
import { readCorpus } from "../../observers/behaviour/corpus/file.ts";
import { ROOT } from "../support/mod.ts";
import { accepted } from "../support/chains.ts";

function frozen(name, extension = "json") {
  return Deno.readFileSync(new URL(`../frozen/${name}.synthetic.${extension}`, import.meta.url));
}

/** The hashes were computed with CPython's `json` and `hashlib`. */
const SAMPLES = {
  "envelope-chain": {
    kind: "envelope",
    hash: "197bb48f37e613f01f9473376a1f744861879cbab1409211af0f62effd8218ad",
  },
  "http-chain": {
    kind: "envelope",
    hash: "3363f72d53393d4496a8f30570b9b50f95ad7f4f664b91e88dc25784a8551294",
  },
  "dual-receipt": {
    kind: "dual-receipt",
    hash: "acab8a40d7d69e2970064579dd66c54ac97feff8df00d10c83c8f9f633fa1c99",
  },
  "bundle": {
    kind: "bundle",
    hash: "4c30324f94566b5701b031d7601c4015a9d264e5759e382911f94761f172b3df",
  },
  "tool-envelope": {
    kind: "envelope",
    hash: "b4550efeb71fccca9ad61671bedc0f294a4caebc1434cb3469dd73b59fa235e4",
  },
  "report": {
    kind: "report",
    hash: "7f067ba76bc1149039314dab2e0949bec923385d971b4449a7160f42047027f2",
  },
  "report-bundle": {
    kind: "bundle",
    hash: "b8d1fb39c8b4ba07bdd2e5c41539f73579915e5ab1cdc7a1995f3f0867f8ee34",
  },
  "adapted-envelope": {
    kind: "envelope",
    hash: "1f8144878510ae0769f79359f6a598f2a295beed7fc847f5698787e2d602b7ad",
  },
  "history-bundle": {
    kind: "bundle",
    hash: "38d08f5064648166a1bd178b30037210463f5eb3501e45b92fff360e9b1c594a",
  },
  "check-bundle": {
    kind: "bundle",
    hash: "a8bca42a7bfc2264b0ac920c8d91b89eeac1b0fce72a4991a14d7168f7f606eb",
  },
  "replay-steps-bundle": {
    kind: "bundle",
    hash: "9934d393c94dfddc6c2fbed14180097dc3db7b5335e0c201d78b1bd914695b02",
  },
  "lean-receipt": {
    kind: "lean-receipt",
    hash: "cc79506ed96019b6b989d1fd7fca6a4094245a141d214fbe513994a1e4022f9f",
  },
};

for (const [name, { kind, hash }] of Object.entries(SAMPLES)) {
  Deno.test(`verify() opens the frozen ${name}`, () => {
    const result = accepted(verify(frozen(name)));
    assert.deepEqual([result.kind, result.hash], [kind, hash]);
  });
}

Deno.test("the frozen chains still give the frozen dual receipt", () => {
  const { verdict, hash } = crosscheck(frozen("envelope-chain"), frozen("http-chain"));
  assert.deepEqual([verdict, hash], ["CONSISTENT", SAMPLES["dual-receipt"].hash]);
});

Deno.test("the frozen files and policy still give the frozen report", () => {
  const { verdict, hash } = crosscheck(frozen("tool-envelope"), frozen("timings", "csv"), {
    policy: frozen("policy"),
  });
  assert.deepEqual([verdict, hash], ["DIVERGENT", SAMPLES.report.hash]);
});

Deno.test("seal() extends the frozen chain", () => {
  const { text } = accepted(seal({ v: 1 }, { append: frozen("envelope-chain") }));
  assert.equal(accepted(verify(text)).length, 3);
  assert.equal(JSON.parse(text)[2].prev_hash, SAMPLES["envelope-chain"].hash);
});

Deno.test("validateLeanBuildReceipt() opens the frozen Lean receipt", () => {
  const { verdict, hash } = validateLeanBuildReceipt(frozen("lean-receipt"));
  assert.deepEqual([verdict, hash], ["CONSISTENT", SAMPLES["lean-receipt"].hash]);
});

Deno.test("what only edition 1 gives still verifies, with a warning of what today's rules give", () => {
  for (
    const [name, hash, today] of [
      [
        "corrected-bundle",
        "c3269a1ecbce67ae4c41798983903a94c112b00a11acfd444356c7d2db462bd3",
        /gives INCOMPARABLE, which fails/,
      ],
      [
        "corrected-report",
        "487c1657993680e3da91141343fcb059792479f4d1679d7af373f676b0283fb2",
        /INCOMPARABLE/,
      ],
    ]
  ) {
    const { verdict, notes } = accepted(verify(frozen(name), { expect: hash }));
    assert.equal(verdict, "CONSISTENT");
    assert.match(notes[0], /^Warning: .*edition 1/);
    assert.match(notes[0], today);
    assert.match(explain(frozen(name)).warnings[0], /edition 1/);
  }
});

Deno.test("a bundle of edition 2, with every member that it added to a policy, verifies", () => {
  const expect = "ecc9f6571041364abf7957cbb6584f7555f6fd877893896244c6ca410e7266a5";
  // Its one row is so noisy that `regression` passes it only under edition 2.
  const [warning] = accepted(verify(frozen("edition-2-bundle"), { expect })).notes;
  assert.match(warning, /edition 2 .* Today its evidence gives INCOMPARABLE, which fails/);
});

Deno.test("historyAdd() extends the frozen history", () => {
  const terminal = "4a698385841e36c56ec34c2bd7dd569b65e3abd5162bbedd753e02afd843b0b7";
  const { text } = accepted(
    historyAdd("name,time_ms\nparse,12\n", { history: frozen("history", "jsonl") }),
  );
  assert.deepEqual(accepted(verify(text, { extends: terminal })).extends, {
    terminal,
    length: 12,
    added: 1,
  });
});

Deno.test("the frozen corpus of steps, and the frozen file of accepted differences, are read", () => {
  accepted(
    verify(frozen("replay-corpus-2", "jsonl"), {
      expect: "8673892bce5cb55ffdd7814dc4790eac473c96f46010ad33494e6a094fd5713f",
    }),
  );
  assert.match(
    readCorpus(`${ROOT}/tests/frozen/replay-corpus-2.synthetic.jsonl`).entries[0].input,
    /"method":"add"/,
  );
  assert.equal(readAcceptance(parse(frozen("accepted")).accepted[0], "").subject, "f.py:fee");
});

Deno.test("a witness imports the project's own class, although Python has one of that name", () => {
  assert.doesNotMatch(explain(frozen("replay-steps-bundle")).sections[0].code, /collections/);
});
