import assert from "node:assert/strict";
import { seal, verifyChain } from "../../mod.ts";
import { accepted, chain, edit, ENCODINGS, KINDS, refused, ZEROS } from "../support/chains.ts";
import { example } from "../support/mod.ts";

Deno.test("seal() keeps 1.0 in text and bytes, and takes an array or lines of payloads", () => {
  const { terminal } = chain(["1.0", '"\\u00e9"']), lines = '{"v":1.0}\r\n\r\n{"v":"é"}\r\n';
  const encoded = Object.values(ENCODINGS).map((encode) => encode(lines));
  for (const payload of ['[{"v":1.0},{"v":"é"}]', lines, ...encoded]) {
    const sealed = accepted(seal(payload));
    assert.deepEqual([sealed.terminal, sealed.length], [terminal, 2]);
    accepted(verifyChain(sealed.text, { expect: terminal }));
  }
});

Deno.test("seal() takes a plain object and leaves it as it was", () => {
  const payload = { v: { b: 2n ** 64n, a: [1, 0.00001], gone: undefined } };
  const before = structuredClone(payload), sealed = accepted(seal(payload));
  assert.equal(sealed.terminal, chain(['{"a":[1,1e-05],"b":18446744073709551616}']).terminal);
  assert.deepEqual(payload, before);
});

Deno.test("seal() keeps a member named __proto__", () => {
  const sealed = accepted(seal('{"__proto__":{"x":1}}'));
  assert.deepEqual(Object.keys(JSON.parse(sealed.text)[0])[0], "__proto__");
  refused(verifyChain(edit(sealed.text, '"x": 1', '"x": 2')), "payload tampered");
});

Deno.test("seal() refuses a payload with chain fields", () => {
  refused(seal({ prev_hash: ZEROS }), "prev_hash");
  refused(seal([{ v: 1 }, { chain_hash: null }]), /payload 1.*chain_hash/);
});

Deno.test("seal() refuses what JSON cannot hold, and an empty payload", () => {
  const loop = {};
  loop.loop = loop;
  refused(seal(loop), "contains itself");
  for (const v of [NaN, Infinity, new Date(0), new Map(), () => 1, [undefined]]) {
    refused(seal({ v }), "no JSON form");
  }
  refused(seal([]), "no payload");
  refused(seal("1"), "object");
  refused(seal(""), "input ends");
});

Deno.test("seal() extends each kind in each layout, keeping what was there", () => {
  for (const kind of KINDS) {
    const { text, lines: [line] } = chain(["1"], kind), { terminal } = chain(["1", "2.0"], kind);
    const indented = JSON.stringify(JSON.parse(line), null, 2);
    for (const layout of [text, `[${line}]`, line, `${line}\n`, indented, `${indented}\n`]) {
      for (const append of [layout, layout.replaceAll("\n", "\r\n")]) {
        const sealed = accepted(seal('{"v":2.0}', { append }));
        assert.deepEqual([sealed.terminal, sealed.length], [terminal, 2]);
        assert.equal(accepted(verifyChain(sealed.text, { expect: terminal })).kind, kind);
        assert.ok(sealed.text.includes(append.replace(/\s*\]?\s*$/, "")), sealed.text);
        if (append.includes("\r\n")) assert.doesNotMatch(sealed.text, /[^\r]\n/);
      }
    }
  }
});

Deno.test("seal() verifies a chain before extending it", () => {
  const tampered = edit(chain(["1", "2"]).text, '"v":2', '"v":3');
  refused(seal({ v: 3 }, { append: tampered }), "payload tampered at receipt 1");
  for (const append of ["", "[]", example("lean-receipt")]) {
    refused(seal({ v: 3 }, { append }), "the chain to extend");
  }
});

Deno.test("seal() refuses a payload that its native record contradicts", () => {
  const { chain_hash: _hash, prev_hash: _link, ...payload } = JSON.parse(example("b"))[0];
  refused(seal(payload), "result_hash");
});

Deno.test("seal() warns of a result that has no state", () => {
  const warnings = (more) => accepted(seal({ results: [{ lane: "digits", ...more }] })).warnings;
  assert.match(warnings({ metrics: { acc: 1 } }).join(), /^digits has no state.*MEASURED/);
  assert.deepEqual(warnings({ state: "FAILED" }), []);
});
