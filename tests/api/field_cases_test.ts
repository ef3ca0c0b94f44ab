import assert from "node:assert/strict";
import { crosscheck, verify, verifyChain } from "../../mod.ts";
import {
  accepted,
  array,
  chain,
  edit,
  ENCODINGS,
  receipt,
  refused,
  resealed,
} from "../support/chains.ts";
import { shared, testWithShared } from "../support/mod.ts";

const ABC = chain(['"A"', '"B"', '"C"']);

Deno.test("verifyChain() spells small floats as Python does", () => {
  const { text } = receipt('{"v":1e-05,"w":1.0}');
  accepted(verifyChain(text));
  accepted(verifyChain(edit(text, "1e-05", "0.00001")));
  refused(verifyChain(edit(text, "1e-05", "2e-05")), "payload tampered at receipt 0");
});

Deno.test("verifyChain() tells apart integers that round to one double", () => {
  const { text } = receipt(
    '{"x":1e-07,"n":9007199254740993}',
    '{"n":9007199254740993,"x":1e-07}',
  );
  accepted(verifyChain(text));
  refused(verifyChain(edit(text, "740993", "740992")), "payload tampered at receipt 0");
});

Deno.test("verifyChain() orders keys by code point", () => {
  const given = '{"\u{10000}":1,"\ufffd":2,"9":3,"10":4}';
  accepted(verifyChain(receipt(given, '{"10":4,"9":3,"\\ufffd":2,"\\ud800\\udc00":1}').text));
  accepted(verifyChain(receipt(given, '{"10":4,"9":3,"\ufffd":2,"\u{10000}":1}', "stdlib").text));
});

Deno.test("verifyChain() refuses a chain cut short when pinned, and else says it is unpinned", () => {
  const cut = array(ABC.lines.slice(0, 2)), expect = ABC.terminal;
  refused(verifyChain(cut, { expect }), `${ABC.hashes[1]}, not the expected ${expect}`);
  const unpinned = accepted(verifyChain(cut)), pinned = accepted(verifyChain(ABC.text, { expect }));
  assert.deepEqual([unpinned.pinned, pinned.pinned, pinned.notes], [false, true, []]);
  assert.match(unpinned.notes.join(), /end is unpinned/);
});

Deno.test("an empty chain never passes", () => {
  refused(verifyChain("[]"), "empty or malformed chain");
  for (const text of ["", "\n", "[]", "{}", "[{}]", "null", "[[]]"]) {
    assert.equal(verify(text).valid, false, text);
    assert.equal(verifyChain(text).valid, false, text);
    assert.equal(crosscheck(text, text).verdict, "INVALID", text);
  }
});

Deno.test("verifyChain() refuses a chain without its first receipt", () => {
  refused(verifyChain(array(ABC.lines.slice(1))), "link broken at receipt 0");
});

Deno.test("verifyChain() gives the same terminal with CRLF line ends", () => {
  assert.equal(verifyChain(ABC.text.replaceAll("\n", "\r\n")).terminal, ABC.terminal);
});

Deno.test("verifyChain() decodes UTF-16 and byte order marks, and still refuses other text", () => {
  const { text, terminal } = chain(['"é😀"'], "stdlib");
  for (const [name, encode] of Object.entries(ENCODINGS)) {
    assert.equal(verifyChain(encode(text)).terminal, terminal, name);
    refused(verifyChain(encode("BenchmarkA 1 5 ns/op\n")), "BenchmarkA");
  }
});

Deno.test("verifyChain() hints at respelled numbers after JSON.stringify", () => {
  const rewritten = JSON.stringify(JSON.parse(chain(["1.0"]).text));
  assert.match(refused(verifyChain(rewritten), "payload tampered").hint, /respelled/);
});

testWithShared("an edited result resealed around its native record is INVALID", () => {
  const honest = shared("scifact/crosscheck-stdlib-chain-20260905.json");
  const forged = resealed(honest, /("metrics":\{"ndcg@10":)0\.638/, "$10.6644");
  refused(verifyChain(forged), /ndcg@10 is 0\.6644.*0\.638/);
  refused(crosscheck(honest, forged), /^chain B: .*ndcg@10.*0\.638/);
});
