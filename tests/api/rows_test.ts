import assert from "node:assert/strict";
import { withinLimit } from "../../api/operation.ts";
import { canonicalText, fileText } from "../../core/json/writer.ts";
import { bundle, crosscheck } from "../../mod.ts";

Deno.test("a comparison past a million rows is refused before its other sides are read", () => {
  const lanes = Array.from({ length: 143_000 }, (_, lane) => `l${lane},time,1\n`);
  const sides = [`lane,metric,value\n${lanes.join("")}`, ...Array(7).fill("never read")];
  for (const { reason } of [crosscheck(sides), bundle(sides)]) {
    assert.match(reason, /at least 1,001,000 rows, and the limit is 1,000,000 rows/);
  }
});

Deno.test("a million rows are admitted, and any number for a dual receipt", () => {
  withinLimit({ rows: 1_000_000, patterns: 0, dual: false });
  withinLimit({ rows: 1_000_001, patterns: 0, dual: true });
  assert.throws(() => withinLimit({ rows: 1_000_001, patterns: 0, dual: false }), /limit/);
});

Deno.test("a text past the runtime's longest is refused by name", () => {
  const rows = Array(600).fill("x".repeat(2 ** 20));
  for (const write of [fileText, canonicalText]) assert.throws(() => write(rows), /too large/);
});
