import assert from "node:assert/strict";
import { canonical, crosscheck, validateLeanBuildReceipt, verify, verifyChain } from "../../mod.ts";
import { accepted, receipt, refused, sha } from "../support/chains.ts";
import { vectors } from "../support/mod.ts";

/** Checks each line of a vector file, and names the line that fails. */
function each(name, count, check) {
  const lines = vectors(name);
  assert.equal(lines.length, count);
  lines.forEach((line, index) => {
    try {
      check(line);
    } catch (cause) {
      throw new Error(`${name}.jsonl line ${index + 1}: ${line.name ?? line.input}`, { cause });
    }
  });
}

Deno.test("canonical() gives the three forms of every vector", () => {
  each("canonical", 232, (line) => {
    for (const form of ["compact-ascii", "compact-utf8", "spaced-ascii"]) {
      const text = line[form.replace("-", "_")], result = canonical(line.input, form);
      if (text === null) refused(result, /surrogate/);
      else assert.deepEqual(result, { valid: true, text, hash: sha(text) });
    }
  });
});

Deno.test("verifyChain() hashes every canonical vector in each kind of chain", () => {
  each("canonical", 232, ({ input, compact_ascii: ascii, compact_utf8: utf8 }) => {
    for (const [kind, form] of [["envelope", ascii], ["plane", ascii], ["stdlib", utf8]]) {
      const { text, hash } = receipt(input, form ?? ascii, kind), result = verifyChain(text);
      if (form === null) refused(result, /surrogate/);
      else assert.deepEqual([accepted(result).kind, result.terminal], [kind, hash]);
    }
  });
});

Deno.test("crosscheck() gives the verdict and dual receipt of every vector", () => {
  each("crosscheck", 141, ({ a, b, tolerance, verdict, report }) => {
    const result = crosscheck(a, b, { tolerance });
    assert.equal(result.verdict, verdict);
    if (report === null) {
      assert.deepEqual(JSON.parse(result.text), { verdict, reason: result.reason });
      assert.equal(result.hash, undefined);
      return;
    }
    assert.equal(canonical(result.text).text, report);
    assert.equal(result.hash, JSON.parse(report).dual_receipt);
    assert.equal(accepted(verify(report)).verdict, verdict);
  });
});

Deno.test("validateLeanBuildReceipt() gives the verdict of every vector, naming a refused field", () => {
  each("lean", 51, ({ name, receipt, verdict }) => {
    const result = validateLeanBuildReceipt(receipt);
    assert.equal(result.verdict, verdict);
    assert.equal(verify(receipt).valid, verdict !== "INVALID");
    if (verdict === "INVALID") refused(result, name.replace("refused: ", ""));
  });
});
