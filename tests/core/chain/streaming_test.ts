import assert from "node:assert/strict";
import * as fc from "fast-check";
import { canonical, verify, verifyChain } from "../../../mod.ts";
import { mutation, runs } from "../../support/arbitraries.ts";
import {
  accepted,
  array,
  chain,
  chunks,
  edit,
  ENCODINGS,
  KINDS,
  refused,
} from "../../support/chains.ts";
import { example, utf8 } from "../../support/mod.ts";

/** How much the reader gathers before it splits receipts off. */
const BATCH = 128 * 1024;

const MIXED = [
  '{"z": [true, false, null, -1.50e+3, 0.6643898053153046],\r\n    "é😀": "\\ud83d\\ude00\\n\\\\"}',
  '{"z":[true,false,null,-1500.0,0.6643898053153046],"\\u00e9\\ud83d\\ude00":"\\ud83d\\ude00\\n\\\\"}',
];

Deno.test("verifyChain() takes each kind as an array, JSON Lines or a lone receipt", () => {
  for (const kind of KINDS) {
    const { lines, text, hashes } = chain(["1", "2.0"], kind);
    const layouts = [[text, 2], [lines.join("\n"), 2], [`\n${lines.join("\r\n\r\n")}\n\n`, 2]];
    for (const [layout, length] of [...layouts, [lines[0], 1]]) {
      const result = accepted(verifyChain(layout));
      assert.deepEqual(
        [result.kind, result.length, result.terminal],
        [kind, length, hashes[length - 1]],
      );
    }
  }
});

Deno.test("verifyChain() refuses every truncation of an array, and anything after it", () => {
  const text = chain([MIXED, "2"]).text.trimEnd();
  for (let end = 0; end < text.length; end++) {
    assert.equal(verifyChain(text.slice(0, end)).valid, false, `${end}`);
  }
  for (const more of ["]", ",", "x", text]) refused(verifyChain(text + more), /malformed JSON/);
});

Deno.test("chunk boundaries never change a result, in any encoding, intact or not", async () => {
  const texts = [chain([MIXED, MIXED]).text, example("native-chain"), example("lean-receipt")];
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...texts),
      fc.constantFrom(...Object.values(ENCODINGS)),
      fc.option(mutation, { freq: 2 }),
      fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 1 }),
      async (text, encode, mutate, sizes) => {
        const bytes = mutate ? mutate(encode(text)) : encode(text), whole = verify(bytes);
        if (!mutate) accepted(whole);
        assert.deepEqual(await verify(chunks(bytes, sizes)), whole);
      },
    ),
    runs(200),
  );
});

Deno.test("a batch may end at any byte of a receipt", () => {
  const { lines, terminal } = chain(["0", MIXED, MIXED]);
  for (const text of [array(lines), lines.join("\n")]) {
    const bytes = utf8(text), padded = new Uint8Array(BATCH + bytes.length);
    for (let cut = 0; cut <= bytes.length; cut++) {
      padded.fill(0x20).set(bytes, BATCH - cut);
      assert.equal(verifyChain(padded).terminal, terminal, `cut at ${cut}`);
    }
  }
});

Deno.test("an error keeps its position wherever a batch ends", () => {
  const text = chain(["0", MIXED]).text;
  for (const [from, to] of [["null", "nul"], ["e+3", "e+"], ["\\n", "\\q"], ["},\n{", "}\n{"]]) {
    const bytes = utf8(`\n${edit(text, from, to)}`), padded = new Uint8Array(BATCH + bytes.length);
    const { reason } = refused(canonical(bytes), /line \d+, column \d+/);
    for (let cut = 150; cut < 300; cut++) {
      padded.fill(0x20).set(bytes, BATCH - cut);
      assert.equal(verifyChain(padded).reason, reason, `cut at ${cut}`);
    }
  }
});

Deno.test("a chain of many batches, with receipts larger than one, streams in any chunks", async () => {
  const values = Array.from({ length: 3000 }, (_, index) => index % 2 ? MIXED : `${index}`);
  values[1000] = [`"${"é".repeat(BATCH)}"`, `"${"\\u00e9".repeat(BATCH)}"`];
  values[2000] = [`[${Array(BATCH / 2).fill("1e15")}]`, `[${Array(BATCH / 2).fill(`${1e15}.0`)}]`];
  const { lines, text, terminal } = chain(values);
  const tampered = array(lines.with(2500, edit(lines[2500], "2500", "2501")));
  const oneLine = edit(text.replace(/\r?\n/g, ""), '"v":2998', '"v":?');
  const column = utf8(oneLine.slice(0, oneLine.indexOf("?"))).length + 1;
  const line = tampered.slice(0, tampered.indexOf('"v":2501')).split("\n").length;
  for (const sizes of [[1, 4093], [BATCH], [BATCH - 1, BATCH + 1], [5 * BATCH]]) {
    const stream = (text) => verifyChain(chunks(utf8(text), sizes));
    const result = accepted(await stream(text));
    assert.deepEqual([result.length, result.terminal], [3000, terminal]);
    const { hint } = refused(await stream(tampered), "payload tampered at receipt 2500");
    assert.ok(hint.includes(`line ${line} `), hint);
    refused(await stream(oneLine), `line 1, column ${column}:`);
  }
});

Deno.test("verifyChain() takes a ReadableStream, and rejects when the stream fails", async () => {
  const { text, terminal } = chain(["1"]);
  assert.equal((await verifyChain(new Blob([text]).stream())).terminal, terminal);
  async function* failing() {
    yield utf8(text);
    throw new Error("disk failed");
  }
  await assert.rejects(verifyChain(failing()), /disk failed/);
});
