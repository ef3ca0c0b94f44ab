import assert from "node:assert/strict";
import * as fc from "fast-check";
import { portableSha256 } from "../../core/sha256.ts";
import { runs } from "../support/arbitraries.ts";
import { sha } from "../support/chains.ts";

Deno.test("portableSha256() equals node:crypto at every length around the padding", () => {
  const bytes = Uint8Array.from({ length: 100_003 }, (_, at) => at * 167 + (at >> 8));
  for (const length of [...Array(260).keys(), 100_000]) {
    const part = bytes.subarray(3, 3 + length);
    assert.equal(portableSha256(part), sha(part), `${length} bytes`);
  }
});

Deno.test("portableSha256() equals node:crypto on random bytes and text", async () => {
  const data = fc.oneof(
    fc.uint8Array({ maxLength: 600, size: "max" }),
    fc.string({ unit: "binary", maxLength: 100, size: "max" }),
  );
  await fc.assert(fc.property(data, (given) => portableSha256(given) === sha(given)), runs(300));
});
