import assert from "node:assert/strict";
import { canonical, crosscheck, verify, verifyChain } from "../../../mod.ts";
import { accepted, context, edit, measured, refused, sha, ZEROS } from "../../support/chains.ts";

const A = measured({ x: { p: 100, q: 1 } }), B = measured({ x: { p: 50, q: 1 } }, context("b"));
const DUAL = crosscheck(A, B);

Deno.test("verify() accepts a dual receipt, and says that the chains were not seen", () => {
  const { kind, hash, verdict, notes } = accepted(verify(DUAL.text));
  assert.deepEqual([kind, hash, verdict], ["dual-receipt", DUAL.hash, "DIVERGENT"]);
  assert.match(notes.join(), /chains were not seen/);
  assert.equal(verifyChain(DUAL.text).valid, false);
});

Deno.test("verify() pins a dual receipt to an expected hash", () => {
  assert.equal(verify(DUAL.text, { expect: DUAL.hash.toUpperCase() }).pinned, true);
  refused(verify(DUAL.text, { expect: ZEROS }), "not the expected");
  for (const expect of ["", DUAL.hash.slice(0, 12)]) {
    refused(verify(DUAL.text, { expect }), "64 hex digits");
  }
});

Deno.test("verify() refuses an edited dual receipt", () => {
  const result = refused(
    verify(edit(DUAL.text, "DIVERGENT", "CONSISTENT")),
    /^it was changed after it was written: dual_receipt/,
  );
  assert.equal(result.kind, "dual-receipt");
});

Deno.test("verify() refuses a rehashed dual receipt that does not follow from its deltas", () => {
  const body = edit(canonical(DUAL.text).text, /"dual_receipt":"\w+",/, "");
  const rehashed = (text) => `{"dual_receipt":"${sha(text)}",${text.slice(1)}`;
  assert.equal(verify(rehashed(body)).hash, DUAL.hash);
  for (
    const [from, to, field] of [
      [/"DIVERGENT"\}$/, '"CONSISTENT"}', "verdict"],
      [/DIVERGENT/g, "CONSISTENT", "verdict"],
      ['"tolerance":0.01', '"tolerance":0.9', "verdict"],
      ['"tolerance":0.01', '"tolerance":-1', "tolerance"],
      ['"max_rel_delta":0.5', '"max_rel_delta":0.1', "max_rel_delta"],
      ['"worst_metric":"p"', '"worst_metric":"q"', "worst_metric"],
      ['"metrics_compared":2', '"metrics_compared":3', "metrics_compared"],
      ['"p":0.5', '"p":-0.5', "deltas.p"],
      ["UNSIGNED_HONEST", "SIGNED", "honesty"],
      [/(?<="a_terminal":")\w/, "", "a_terminal"],
      [/\}$/, ',"z":1}', "z is 1"],
    ]
  ) refused(verify(rehashed(edit(body, from, to))), field);
});

Deno.test("verify() refuses a document of no known kind", () => {
  assert.equal(refused(verify('{"schema":"other","hash":"x"}'), "known kind").kind, "unknown");
});

Deno.test("crosscheck() keeps the spelling of the tolerance, and reads a percentage", () => {
  const text = (tolerance) => canonical(crosscheck(A, B, { tolerance }).text).text;
  assert.match(text("0"), /"tolerance":0,/);
  assert.match(text("0.0"), /"tolerance":0\.0,/);
  assert.match(text("0.7%"), /"tolerance":0\.007,/);
});
