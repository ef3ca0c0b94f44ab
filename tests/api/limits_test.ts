import assert from "node:assert/strict";
import { canonical, crosscheck, seal, verify, verifyChain } from "../../mod.ts";
import { accepted, chain, receipt, refused } from "../support/chains.ts";
import { example, utf8 } from "../support/mod.ts";

const MIB = 1024 * 1024;
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

Deno.test("nesting is accepted to 256 levels and refused past them", () => {
  accepted(canonical(nested(256)));
  accepted(verifyChain(receipt(nested(255)).text));
  refused(canonical(nested(257)), "256");
  for (const text of [nested(256), nested(100_000), '{"a":'.repeat(100_000)]) {
    refused(verifyChain(receipt(text).text), "256");
    refused(seal(`{"v":${text}}`), "256");
  }
});

Deno.test("seal() gives a chain that verifies, or a refusal, at the nesting limit", () => {
  for (const depth of [253, 254, 255]) {
    const sealed = seal(`{"v":${nested(depth)}}`);
    if (depth === 253 || sealed.valid) accepted(verifyChain(accepted(sealed).text));
    else refused(sealed, "256");
  }
});

Deno.test("a number is accepted to 4300 characters and refused past them", () => {
  const longest = "9".repeat(4300);
  assert.equal(canonical(longest).text, longest);
  accepted(verifyChain(receipt(longest).text));
  for (const text of [`${longest}9`, `0.${longest}`, "9".repeat(MIB)]) {
    refused(canonical(text), "4300");
    refused(verifyChain(receipt(text).text), "4300");
  }
  refused(seal({ v: 10n ** 4300n }), "4300");
});

Deno.test("an endless receipt is refused at 64 MiB without reading on", async () => {
  let sent = 0;
  async function* endless() {
    yield utf8(`${chain(["1"]).lines[0]}\n{"v":"`);
    for (const filler = new Uint8Array(MIB).fill(0x61); sent < 100; sent++) yield filler;
  }
  refused(await verifyChain(endless()), /line 2 is larger than 64 MiB/);
  assert.ok(sent <= 65, `${sent} MiB were read`);
});

Deno.test("a document past 256 MiB is refused", () => {
  refused(canonical(new Uint8Array(256 * MIB + 1)), "256 MiB");
});

Deno.test("an object with 50,000 unsorted keys verifies, unless one is repeated", () => {
  const members = Array.from({ length: 50_000 }, (_, at) => `"k${100_000 + at * 7919 % 50_000}":1`);
  const sorted = `{${members.toSorted()}}`;
  accepted(verifyChain(receipt(`{${members}}`, sorted).text));
  refused(verifyChain(receipt(`{${members},${members[7]}}`, sorted).text), /duplicate|twice/);
});

Deno.test("compressed and UTF-32 input is refused by name", () => {
  refused(verify(Uint8Array.of(0x1f, 0x8b, 8, 0, 0)), "gzip");
  refused(verify(Uint8Array.of(0x50, 0x4b, 3, 4, 0)), "zip");
  refused(verify(Uint8Array.of(0xff, 0xfe, 0, 0, 0x5b, 0, 0, 0)), "UTF-32");
});

Deno.test("parsed objects are refused as evidence, because they have lost 1.0", () => {
  const parsed = JSON.parse(example("a"));
  assert.match(refused(verifyChain(parsed), "neither text nor bytes").hint, /JSON\.parse/);
  refused(crosscheck(example("a"), parsed), /^chain B: .*neither text nor bytes/);
});

Deno.test("crosscheck() refuses a tolerance that is negative or not a finite number", () => {
  for (const tolerance of [-1, NaN, Infinity, "nan", "-1%", "1e999", "", "1,5"]) {
    refused(crosscheck(example("a"), example("b"), { tolerance }), /^tolerance/);
  }
});

Deno.test("a misspelt or mistyped option throws, so that no check is switched off in silence", () => {
  for (const options of [0.05, { tol: 0.05 }, { tolerance: null }, { tolerance: true }]) {
    assert.throws(() => crosscheck(example("a"), example("b"), options), TypeError);
  }
  assert.throws(() => verify(example("a"), { expected: "0".repeat(64) }), /expected/);
});

Deno.test("a document may have only so many very long keys", () => {
  const keys = (length) =>
    JSON.stringify(
      Object.fromEntries(Array.from({ length }, (_, at) => [`${"k".repeat(16_384)}${at}`, 1])),
    );
  accepted(canonical(keys(256)));
  refused(canonical(keys(257)), /more than 256 keys are longer than 16383 characters/);
});
