import assert from "node:assert/strict";
import { crosscheck, explain, seal } from "../../../mod.ts";
import { accepted, context, measured } from "../../support/chains.ts";
import { around, receiptOf, verdicts } from "../../support/tables.ts";

function sealed(result) {
  const results = [{ state: "MEASURED", lane: "x", ...result }];
  return accepted(seal({ context: context(), results })).text;
}

Deno.test("a sealed result may carry samples, a unit and a direction, which only a policy reads", () => {
  const side = (mean, unit, spread) =>
    sealed({
      metrics: { wait: mean },
      samples: { wait: around(mean, spread) },
      units: { wait: unit },
      better: { wait: "lower" },
    });
  const [row] =
    receiptOf([side(2, "s", 0.01), side(1000, "ms", 10)], { gate: "worse" }).pairs[0].rows;
  assert.deepEqual([row.verdict, row.kind, row.better, row.b.value, row.b.unit, row.b.n], [
    "DIVERGENT",
    "timing",
    "lower",
    1,
    "s",
    10,
  ]);
  assert.equal(
    crosscheck(side(2, "s", 1), side(2, "s", 1), { policy: {} }).verdict,
    "INCOMPARABLE",
  );
  assert.equal(crosscheck(side(2, "s", 1), side(2, "s", 1)).verdict, "CONSISTENT");
});

Deno.test("samples that contradict their value fail it, and details of another shape are named", () => {
  const wrong = sealed({ metrics: { m: 50 }, samples: { m: [1, 2] } });
  assert.match(
    explain(crosscheck(wrong, wrong, { policy: {} })).cause,
    /50 lies outside its samples/,
  );
  const odd = sealed({ metrics: { m: 1 }, samples: 100 }),
    result = crosscheck(odd, odd, { policy: {} });
  assert.equal(result.verdict, "CONSISTENT");
  assert.match(explain(result).warnings.join(), /samples was not used/);
});

Deno.test("under a policy a chain's metrics get common names, unless the policy uses their own", () => {
  const sides = [{ ndcg_cut_10: 0.5 }, { "NDCG@10": 0.6 }].map((metrics) =>
    measured({ x: metrics })
  );
  const receipt = receiptOf(sides, { gate: "worse" });
  assert.deepEqual([verdicts(receipt), receipt.passed], [{ "x/ndcg@10": "DIVERGENT" }, true]);
  const policy = {
    aliases: { metrics: { ndcg_cut_10: "NDCG@10" } },
    tolerances: [{ metric: "NDCG*", relative: 0.5 }],
  };
  assert.deepEqual(verdicts(receiptOf(sides, { policy })), { "x/NDCG@10": "CONSISTENT" });
});
