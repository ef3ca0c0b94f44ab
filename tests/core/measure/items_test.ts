import assert from "node:assert/strict";
import { signTest } from "../../../core/measure/items.ts";
import { crosscheck, explain } from "../../../mod.ts";
import { near } from "../../support/tables.ts";

const items = (scores) =>
  Object.entries(scores).map(([id, correct]) => JSON.stringify({ id, correct }) + "\n").join("");

Deno.test("the sign test is the exact binomial one", () => {
  // 2 × (1 + 10 + 45) / 1024, and 2 / 32.
  near(signTest(8, 2), 0.109375);
  near(signTest(0, 5), 0.0625);
  assert.deepEqual([signTest(0, 0), signTest(5000, 5000)], [1, 1]);
});

Deno.test("items are paired by id, whatever their order, and their flips are counted", () => {
  const { rows: [row], sections: [{ rows }] } = explain(
    crosscheck(items({ p: 1, q: 0, r: 0, s: 1 }), items({ s: 0, r: 1, q: 1, p: 1 })),
  );
  assert.deepEqual([row.a, row.b, row.verdict], [0.5, 0.75, "DIVERGENT"]);
  assert.deepEqual(rows[0].cells.slice(3), ["4", "2", "1", "1", "up: q and r; down: s"]);
});

Deno.test("items on one side only are named, and if that is waived the rest are compared", () => {
  const sides = [items({ p: 1, q: 0, r: 0 }), items({ p: 1, q: 0 })],
    why = explain(crosscheck(sides));
  assert.equal(why.verdict, "INCOMPARABLE");
  assert.match(why.notCompared[0].reason, /1 item only in A: r/);
  const [row] = explain(crosscheck(sides, { waive: ["items"] })).rows;
  assert.deepEqual([row.a, row.b, row.verdict], [0.5, 0.5, "CONSISTENT"]);
});
