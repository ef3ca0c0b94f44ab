import assert from "node:assert/strict";
import * as fc from "fast-check";
import { sha256 } from "../../core/sha256.ts";
import { runs } from "../support/arbitraries.ts";
import { sha } from "../support/chains.ts";

Deno.test("sha256() equals node:crypto at every length around the padding", () => {
  const bytes = Uint8Array.from({ length: 100_003 }, (_, at) => at * 167 + (at >> 8));
  for (const length of [...Array(260).keys(), 100_000]) {
    const part = bytes.subarray(3, 3 + length);
    assert.equal(sha256(part), sha(part), `${length} bytes`);
  }
});

Deno.test("sha256() equals node:crypto on random bytes and text", async () => {
  const data = fc.oneof(
    fc.uint8Array({ maxLength: 600, size: "max" }),
    fc.string({ unit: "binary", maxLength: 100, size: "max" }),
  );
  await fc.assert(fc.property(data, (given) => sha256(given) === sha(given)), runs(300));
});

Deno.test("sha256() gives NIST's example digest", () => {
  assert.equal(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
});
