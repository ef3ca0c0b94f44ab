/** Inputs so large that a reader which took quadratic time would not finish. */
import assert from "node:assert/strict";
import { NEWEST } from "../../../core/edition.ts";
import { describe } from "../../../core/measure/quantity.ts";
import { goBench } from "../../../adapters/tools/timings/go_bench.ts";
import { sha } from "../../support/chains.ts";
import { read } from "../../support/scores.ts";

const numbers = (length) => Array.from({ length }, (_, index) => index);

Deno.test("a metric name may repeat a word that is both neutral and telling", () => {
  for (const word of ["elapsed_", "p99_"]) {
    assert.equal(describe(`${word.repeat(400_000)}x`, "s").better, undefined);
    assert.equal(describe(`${word.repeat(400_000)}ms`, "s").better, "lower");
  }
});

function nested(depth, scores) {
  return read(
    "lm-eval",
    JSON.stringify({
      versions: {},
      results: Object.fromEntries(numbers(depth + 1).map((n) => [`g${n}`, scores(n)])),
      group_subtasks: Object.fromEntries(
        numbers(depth).map((n) => [`g${n}`, [`g${n + 1}`, `g${n}`]]),
      ),
    }),
  );
}

Deno.test("lm-eval's headings may nest to any depth", () => {
  const run = nested(100_000, (n) => n === 0 ? { acc: 1 } : { alias: "heading" });
  const names = numbers(100_000).map((n) => `g${n + 1}`).sort().join(" ");
  assert.equal(run.field("subtasks", "g0"), `100000 with digest ${sha(names).slice(0, 16)}`);
});

Deno.test("each of lm-eval's nested groups has all that is under it", () => {
  const run = nested(11, () => ({ acc: 1 }));
  assert.deepEqual(["g7", "g8"].map((g) => run.field("subtasks", g)), [
    "g10 g11 g8 g9",
    "g10 g11 g9",
  ]);
});

Deno.test("Deno's modules may share any number of folders", () => {
  const origins = ["a", "b"].map((top) => `${top}/${"d/".repeat(500_000)}m.ts`);
  const benches = origins.map((origin) => ({ origin, name: "n", results: [{ ok: { avg: 1 } }] }));
  const { lanes } = read("deno-bench", JSON.stringify({ runtime: "Deno/2 x", benches }));
  assert.ok([...lanes.keys()].join() === origins.map((origin) => `${origin}::n`).join());
});

Deno.test("an old MTEB file may have any number of subsets", () => {
  const test = Object.fromEntries(numbers(150_000).map((n) => [`s${n}`, {}]));
  assert.equal(read("mteb", JSON.stringify({ mteb_dataset_name: "t", test })).failed.size, 150_000);
});

Deno.test("line separators are searched once for Go's results", () => {
  const text = "\u2028".repeat(2_000_000);
  for (const edition of [1, 2, NEWEST]) {
    assert.equal(goBench.detect({ text, values: [], edition }), false);
    assert.equal(
      goBench.detect({ text: `${text} BenchmarkA 1 2 ns/op`, values: [], edition }),
      true,
    );
  }
});
