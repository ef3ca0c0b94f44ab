import assert from "node:assert/strict";
import * as fc from "fast-check";
import * as library from "../../../mod.ts";
import { jsonText, mutation, runs } from "../../support/arbitraries.ts";
import { accepted, array, chain, KINDS, receipt, refused } from "../../support/chains.ts";
import { example, utf8 } from "../../support/mod.ts";

const { canonical, crosscheck, explain, seal, verifyChain } = library;

Deno.test("changing any one value or key of a sealed chain is INVALID", async () => {
  const token = /"(?:[^"\\]|\\.)*"|-?\d[\d.e+-]*|true|false|null/g;
  const changed = (old) => {
    if (old.startsWith('"')) return `"~~${old.slice(1)}`;
    return /^-?\d+$/.test(old) ? `${BigInt(old) + 1n}` : "0";
  };
  await fc.assert(
    fc.property(fc.array(jsonText, { minLength: 1, maxLength: 3 }), (values) => {
      const { text } = accepted(seal(`[${values.map((value) => `{"v":${value}}`)}]`));
      accepted(verifyChain(text));
      for (const { 0: old, index } of text.matchAll(token)) {
        const edited = text.slice(0, index) + changed(old) + text.slice(index + old.length);
        assert.equal(verifyChain(edited).valid, false, edited);
        assert.equal(crosscheck(text, edited).verdict, "INVALID", edited);
      }
    }),
    runs(30),
  );
});

Deno.test("verifyChain() refuses a change to any digit of any hash", () => {
  for (const kind of KINDS) {
    const { lines } = chain(["1", "2", "3"], kind);
    lines.forEach((line, index) => {
      for (const { 0: hash, index: start } of line.matchAll(/[0-9a-f]{64}/g)) {
        for (let at = start; at < start + hash.length; at++) {
          const edited = line.slice(0, at) + (line[at] === "0" ? "1" : "0") + line.slice(at + 1);
          refused(verifyChain(array(lines.with(index, edited))), `at receipt ${index}`);
        }
      }
    });
  }
});

Deno.test("mutated documents give a result from every function, never an exception", async () => {
  const names = ["a", "b", "native-chain", "lean-receipt", "payload"], b = example("b");
  const documents = [...names.map(example), crosscheck(example("a"), b).text].map(utf8);
  await fc.assert(
    fc.property(fc.constantFrom(...documents), mutation, (document, mutate) => {
      const bytes = mutate(document), before = bytes.slice();
      for (const name of ["verify", "verifyChain", "canonical", "adapt", "seal"]) {
        const result = library[name](bytes);
        assert.ok(result.valid || result.reason.length > 0, name);
      }
      for (const result of [crosscheck(bytes, b), library.validateLeanBuildReceipt(bytes)]) {
        assert.equal(explain(result).verdict, result.verdict);
      }
      assert.deepEqual(bytes, before);
    }),
    runs(400),
  );
});

Deno.test("the streaming and value readers accept the same mutated texts, with one hash", async () => {
  const seen = { true: 0, false: 0 };
  await fc.assert(
    fc.property(jsonText, mutation, (text, mutate) => {
      const bytes = mutate(utf8(text));
      const around = (before, after) =>
        Uint8Array.from([...utf8(before), ...bytes, ...utf8(after)]);
      const value = canonical(around("[[", "]]"));
      const parts = receipt("[[@]]", value.text ?? "null").text.split("@");
      const streamed = verifyChain(around(...parts));
      seen[value.valid]++;
      if (value.valid) accepted(streamed);
      else refused(streamed, /^malformed JSON/);
    }),
    runs(4000),
  );
  assert.ok(seen.true > 300 && seen.false > 300, JSON.stringify(seen));
});

Deno.test("both readers refuse what strict JSON forbids, at the same position", () => {
  const numbers = ["01", "1.", ".5", "+1", "1e", "-", "1e999", "NaN", "-Infinity", "-nan", "0x1"];
  const strings = ['"\\x"', '"\\u12"', '"\t"', '"\0"', "'a'"];
  const shapes = ["[1,]", '{"a":1,}', "{a:1}", "[1 2]", "tru", "falsy", "/**/1", "\u00a01"];
  const twice = ['{"a":1,"a":1}', '{"b":1,"a":2,"b":3}', '{"a":1,"\\u0061":2}'];
  const broken = [[0xff], [0xc0, 0x80], [0xed, 0xa0, 0x80], [0xe2, 0x82]];
  const [before, after] = receipt("@").text.split("@").map(utf8);
  for (
    const value of [
      ...[...numbers, ...strings, ...shapes, ...twice].map(utf8),
      ...broken.map((bytes) => [0x22, ...bytes, 0x22]),
    ]
  ) {
    const bytes = Uint8Array.from([...before, ...value, ...after]);
    const { reason } = refused(canonical(bytes), /^malformed JSON at line 1, column \d+/);
    assert.equal(verifyChain(bytes).reason, reason);
  }
});
