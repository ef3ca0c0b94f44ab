/** Evidence that release 1d97e14 stored, under rules that edition 3 corrects. */
import assert from "node:assert/strict";
import { crosscheck, explain, ingestReview, verify } from "../../mod.ts";
import { digest } from "../../core/json/writer.ts";
import { parse } from "../../core/json/encoding.ts";
import { accepted, refused } from "../support/chains.ts";
import { recording, threw, trial } from "../support/replay.ts";
import { finding, reply, review } from "../support/review.ts";

function frozen(name) {
  const path = `../frozen/edition-2-${name}.synthetic.json`;
  return Deno.readTextFileSync(new URL(path, import.meta.url));
}

/** The hashes were computed with CPython's `json` and `hashlib`. */
const HASHES = {
  "replay-bundle": "6df5d1a3bcff000ffb74e742ce824a11ecdbbdb98a8528d9b90ced7f69bdec4b",
  "review-bundle": "cdd994bf82a19864eeb6be2590009f297cd9bf4a90bb0ff54dcf1942afb04776",
  "review": "06ae03bc7325ac6ce562da6407038c5405fa5a10024db437da7387bad6f1e83e",
};

Deno.test("a replay that a corrected rule would fail still verifies, with a warning", () => {
  const text = frozen("replay-bundle"), { hash, verdict, notes } = accepted(verify(text));
  assert.deepEqual([hash, verdict], [HASHES["replay-bundle"], "CONSISTENT"]);
  assert.match(notes[0], /edition 2 .* Today its evidence gives INCOMPARABLE, which fails/);
  const sides = JSON.parse(text).sides.map((side) => JSON.stringify(side));
  assert.equal(crosscheck(sides).passed, false);
});

Deno.test("a review that a corrected rule would pass still verifies, with a warning", () => {
  for (const name of ["review", "review-bundle"]) {
    const { hash, advisory, notes } = accepted(verify(frozen(name)));
    assert.deepEqual([hash, advisory], [HASHES[name], "concerns"]);
    assert.match(notes[0], /edition 2 .* gives "pass_candidate"/);
    assert.match(explain(frozen(name)).warnings[0], /edition 2/);
  }
  const { receipt, sides: [pack] } = JSON.parse(frozen("review-bundle"));
  assert.equal(ingestReview(receipt.reply, JSON.stringify(pack)).advisory, "pass_candidate");
});

Deno.test("a document that no edition gives is INVALID, even with a fresh hash", () => {
  const { hash: _, ...body } = { ...parse(frozen("review")), advisory: "inconclusive" };
  refused(verify(JSON.stringify({ ...body, hash: digest(body) })), /advisory is "inconclusive"/);
});

Deno.test("an undefined name on one side is a difference, even on a generated input", () => {
  const verdictOf = (...errors) =>
    JSON.parse(
      crosscheck(errors.map((error, at) => recording(`${at}.py`, [trial("[1]", threw(error))])))
        .text,
    ).functions[0].status;
  assert.equal(verdictOf("ValueError", "NameError"), "diverged");
  assert.equal(verdictOf("UnboundLocalError", "TypeError"), "diverged");
  assert.equal(verdictOf("ValueError", "TypeError"), "unanswered");
});

Deno.test("text before a lone </think> is thinking, but a finding may mention the tag", () => {
  const draft = reply([finding()]), clean = reply();
  for (const end of ["\n</think>\n\n", " No.</think>\n", "</think>"]) {
    assert.equal(review(draft + end + clean).advisory, "pass_candidate");
  }
  assert.equal(review(`${clean}\n</think>\n`).advisory, "inconclusive");
  const quoted = `${draft}\n\`\`\`\n</think>\n\`\`\`\n${clean}`;
  assert.equal(review(quoted).advisory, "concerns");
  const mention = reply([finding({ summary: "It leaves </think> in the answer." })]);
  assert.equal(review(mention).findings.length, 1);
});
