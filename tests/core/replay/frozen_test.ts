/** Replay's files as they were first stored. They are never regenerated: later versions must open them. */
import assert from "node:assert/strict";
import { parse } from "../../../core/json/encoding.ts";
import { readEntry } from "../../../core/replay/corpus.ts";
import { crosscheck, keygen, sign, verify } from "../../../mod.ts";
import { form, withServer } from "../../support/listening.ts";
import { frozen } from "../../support/signature.ts";

/** The hashes were computed with CPython's `json` and `hashlib`. */
const SAMPLES = [[
  "replay-base.synthetic.jsonl",
  "envelope",
  "f1024ff4efea08d846d89c248b19bb07f8444051affabff0f1b5c672fcd096be",
], [
  "replay-head.synthetic.jsonl",
  "envelope",
  "d4e15aa43a2c2298563a2e38093358e3375bbd41a377e5c8fc28a3375918f0c0",
], [
  "replay-corpus.synthetic.json",
  "envelope",
  "8c15adbc37f96da584917adb847ebd23ad65043173ad86b96bd056fdb7979143",
], [
  "replay-receipt.synthetic.json",
  "replay",
  "dbcbc3e9acc5741f5998130e8563b900e8921b90b68b604630b741d8a4160f5d",
], [
  "replay-bundle.synthetic.json",
  "bundle",
  "9813b9749066e4fc2ea432c5991c2dd9771da13beec912de146ad85901d0e473",
]];
const [a, b, corpus, receipt] = SAMPLES.map(([name]) => frozen(name));

for (const [name, kind, hash] of SAMPLES) {
  Deno.test(`the frozen ${name} verifies, and can be signed`, () => {
    const { privateKey, publicKey: key } = keygen(), text = frozen(name);
    const result = verify(text, { signature: sign(text, privateKey).text, key });
    assert.deepEqual([result.kind, result.hash, result.pinned], [kind, hash, true]);
  });
}

Deno.test("the frozen receipt is edition 2's, and today its recordings give the same statuses", () => {
  assert.match(verify(receipt).notes.join(), /edition 2/);
  for (const text of [receipt, crosscheck(a, b, { gate: "regression" }).text]) {
    assert.deepEqual(
      JSON.parse(text).functions.map(({ status }) => status),
      ["diverged", "agreed", "agreed", "unstable", "intended", "gone"],
    );
  }
});

Deno.test("the server gives the library's receipt for them", () =>
  withServer({}, async (server) => {
    const { status, text } = await server.post(
      "/v1/crosscheck",
      form({ a, b }, { gate: "regression" }),
    );
    assert.deepEqual([status, text], [200, crosscheck(a, b, { gate: "regression" }).text]);
  }));

Deno.test("the frozen corpus still reads", () => {
  assert.deepEqual(parse(corpus).map((entry) => readEntry(entry).input), ["[[1,3]]", "[[2]]"]);
});
