import assert from "node:assert/strict";
import { crosscheck, explain, render } from "../../../mod.ts";
import { context, edit, measured, refused } from "../../support/chains.ts";
import { cli, put, withTempDir } from "../../support/mod.ts";
import { around, csv, receiptOf, times } from "../../support/tables.ts";

const files = (...values) => values.map((x) => times({ x }));

Deno.test("every pair of sides is compared", () => {
  const { verdict, pairs } = receiptOf(files(100, 104, 108));
  assert.equal(verdict, "DIVERGENT");
  assert.deepEqual(pairs.map(({ sides, verdict }) => `${sides.join("")} ${verdict}`), [
    "AB CONSISTENT",
    "AC DIVERGENT",
    "BC CONSISTENT",
  ]);
  assert.equal(receiptOf(files(...Array(8).fill(1))).pairs.length, 28);
});

Deno.test("the odd one out is named wherever it stands", () => {
  for (const [index, label] of [..."ABCD"].entries()) {
    const sides = files(...[100, 101, 102].toSpliced(index, 0, 150));
    assert.equal(receiptOf(sides).odd_one_out, label);
    assert.match(explain(crosscheck(sides)).cause, new RegExp(`^${label} is the odd one out`));
  }
});

Deno.test("there is no odd one out of two, or unless all the rest agree", () => {
  const cases = [[100, 150], [100, 101, 102], [100, 104, 108], [1, 2, 3], [1, 1, 2, 2], [
    around(100, 9),
    around(100, 9),
    150,
  ]];
  for (const values of cases) {
    assert.equal(receiptOf(files(...values)).odd_one_out, undefined, `${values}`);
    assert.doesNotMatch(render(crosscheck(files(...values)), "text"), /odd one/);
  }
});

Deno.test("a side that shares nothing keeps the others' agreement from passing", () => {
  const result = crosscheck([...files(1, 1.01), times({ y: 1 })]);
  assert.deepEqual([result.verdict, result.passed], ["INCOMPARABLE", false]);
  assert.match(explain(result).cause, /A and C/);
});

Deno.test("three chains give a report, and an edited third is INVALID", () => {
  const chains = [..."abc"].map((commit) => measured({ x: { score: 1 } }, context(commit)));
  const { verdict, inputs } = receiptOf(chains);
  assert.deepEqual([verdict, inputs.map(({ hash }) => hash)], [
    "CONSISTENT",
    chains.map((text) => JSON.parse(text)[0].chain_hash),
  ]);
  refused(crosscheck(chains.with(2, edit(chains[2], "x86", "x87"))), /chain C.*tampered/);
});

Deno.test("crosscheck() refuses fewer than two sides and more than eight", () => {
  for (const length of [0, 1, 9]) {
    refused(crosscheck(files(...Array(length).fill(1))), `sides, not ${length}`);
  }
});

Deno.test("the command takes more sides, and names each", () =>
  withTempDir(async (dir) => {
    const paths = files(100, 101, 150).map((text, n) => put(dir, `run-${n}.csv`, text));
    const { code, stdout } = await cli(["crosscheck", ...paths]);
    assert.equal(code, 3);
    for (const text of [...paths, "C is the odd one out", "A–C"]) {
      assert.ok(stdout.includes(text), text);
    }
  }));

Deno.test("every format shows rows that have no values, with their reasons", () => {
  const a = csv(["nan", "t", NaN, "s"], ["units", "t", 1, "s"], ["apart", "t", 1, "s"]);
  const b = csv(["nan", "t", 1, "s"], ["units", "t", 1, "B"], ["apart", "u", 1, "s"]);
  const policy = { require: [{ lane: "absent" }] };
  for (const sides of [[a, b], [a, b, b]]) {
    for (const format of ["text", "markdown", "junit", "html"]) {
      const text = render(crosscheck(sides, { policy }), format).replace(/\s+/g, " ");
      for (
        const reason of [
          "no value in A",
          "the units differ",
          "no metric in common",
          "on neither side",
        ]
      ) {
        assert.ok(text.includes(reason), `${format}: ${reason}`);
      }
      assert.doesNotMatch(
        text.replace(/it is NaN|has \S*NaN/g, ""),
        /NaN|undefined|Infinity/,
        format,
      );
    }
  }
});
