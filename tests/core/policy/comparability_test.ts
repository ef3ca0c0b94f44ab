import assert from "node:assert/strict";
import { crosscheck, explain } from "../../../mod.ts";
import { context, edit, measured, refused } from "../../support/chains.ts";
import { csv, receiptOf, times, verdicts } from "../../support/tables.ts";

const FILE = csv(["x", "time", 1, "s"], ["x", "acc", 0.5]), FILES = [FILE, FILE];
const OTHER_CPU = { machine: { ...context().machine, cpu: "arm64" } };
const LANES = { x: { score: 1 } };

function contexts(changes) {
  return { contextA: JSON.stringify(context()), contextB: JSON.stringify(context("b", changes)) };
}

Deno.test("another machine stops timings but not scores, and another model stops both", () => {
  assert.deepEqual(verdicts(receiptOf(FILES, contexts(OTHER_CPU))), {
    "x/acc": "CONSISTENT",
    "x/time": "INCOMPARABLE",
  });
  assert.match(
    explain(crosscheck(FILES, contexts(OTHER_CPU))).cause,
    /machine\.cpu.*x86-64.*arm64/,
  );
  assert.deepEqual(verdicts(receiptOf(FILES, contexts({ model_revision: "2" }))), {
    "x/acc": "INCOMPARABLE",
    "x/time": "INCOMPARABLE",
  });
});

Deno.test("a waiver covers its field and those under it, and the receipt records it", () => {
  for (const field of ["context.machine.cpu", "context.machine", "*.cpu"]) {
    const { verdict, policy, pairs, unmatched } = receiptOf(FILES, {
      ...contexts(OTHER_CPU),
      waive: [field],
    });
    assert.deepEqual([verdict, policy.waive, unmatched], ["CONSISTENT", [field], []]);
    assert.deepEqual(pairs[0].differences, [{
      field: "context.machine.cpu",
      a: '"x86-64"',
      b: '"arm64"',
      waived: true,
    }]);
  }
  for (const field of ["context.machine.os", "context.mach", "cpu"]) {
    assert.equal(
      receiptOf(FILES, { ...contexts(OTHER_CPU), waive: [field] }).verdict,
      "INCOMPARABLE",
      field,
    );
  }
});

Deno.test("a field that one side lacks is unknown, and a policy can require it", () => {
  const one = { contextA: JSON.stringify(context()) }, { verdict, pairs } = receiptOf(FILES, one);
  assert.deepEqual([verdict, pairs[0].differences], ["CONSISTENT", []]);
  assert.ok(pairs[0].unknown.includes("context.machine.cpu"));
  assert.match(
    explain(crosscheck(FILES, one)).notes.join("\n"),
    /unknown rather than equal: .*machine\.cpu/,
  );
  const policy = { require_fields: ["context.machine.cpu"] };
  for (const given of [one, {}]) {
    const row = receiptOf(FILES, { ...given, policy }).pairs[0].rows.at(-1);
    assert.deepEqual([row.verdict, row.reason], [
      "INCOMPARABLE",
      "context.machine.cpu is required, but unknown",
    ]);
  }
  assert.equal(receiptOf(FILES, { ...contexts(), policy }).verdict, "CONSISTENT");
});

Deno.test("two chains give the dual receipt, unless there is a policy or a waiver", () => {
  const chains = [measured(LANES), measured(LANES, context("b"))];
  for (const options of [{}, { tolerance: 0.2 }, { waive: [] }]) {
    assert.equal(receiptOf(chains, options).schema, "szl.crosscheck.v2");
    assert.equal(crosscheck(chains, options).text, crosscheck(...chains, options).text);
  }
  for (const options of [{ policy: {} }, { waive: ["machine"] }]) {
    const { schema, verdict } = receiptOf(chains, options);
    assert.deepEqual([schema, verdict], ["crosscheck.report.v1", "CONSISTENT"]);
  }
});

Deno.test("under a policy, any difference between chains' contexts is still INCOMPARABLE", () => {
  const cases = [
    ["machine.cpu", OTHER_CPU],
    ["parameters.seed", { parameters: { top_k: 10, seed: 1 } }],
    ["parameters.top_k", { parameters: { top_k: "10" } }],
    ["extra", { extra: {} }],
    ["extra", { extra: "absent" }],
  ];
  for (const [field, changes] of cases) {
    const chains = [measured(LANES), measured(LANES, context("b", changes))];
    const { verdict, pairs } = receiptOf(chains, { policy: {} });
    assert.deepEqual([verdict, pairs[0].differences.map((each) => each.field)], ["INCOMPARABLE", [
      field,
    ]]);
    assert.equal(receiptOf(chains, { waive: [field] }).verdict, "CONSISTENT");
  }
});

Deno.test("a chain meets a tool's file only once the context is waived", () => {
  const sides = [measured({ x: { acc: 0.5 } }), csv(["x", "acc", 0.5])];
  assert.equal(receiptOf(sides).verdict, "INCOMPARABLE");
  assert.equal(receiptOf(sides, { waive: ["context"] }).verdict, "CONSISTENT");
});

Deno.test("no waiver lets an edited chain or different units through", () => {
  const chain = measured(LANES), waive = ["*"];
  refused(crosscheck(chain, edit(chain, "x86-64", "arm64"), { waive }), "tampered");
  const { verdict, pairs } = receiptOf([times({ x: 5 }), csv(["x", "time", 5, "B"])], { waive });
  assert.deepEqual([verdict, pairs[0].rows[0].reason], ["INCOMPARABLE", "the units differ"]);
});

Deno.test("NaN and failures never agree, unless the policy ignores them", () => {
  const failed = measured(LANES, context(), [{ state: "FAILED", lane: "y", reason: "crashed" }]);
  const good = times({ x: 1, y: 1 });
  const cases = [
    [failed, failed],
    [failed, measured(LANES)],
    ...[NaN, Infinity, [1, NaN, 1]].flatMap((y) => {
      const bad = times({ x: 1, y });
      return [[bad, bad], [good, bad], [bad, times({ x: 1 })]];
    }),
  ];
  for (const sides of cases) {
    const { verdict, passed, pairs } = receiptOf(sides, {
      policy: { gate: "worse" },
      tolerance: 1e9,
      waive: ["*"],
    });
    assert.deepEqual([verdict, passed], ["INCOMPARABLE", false]);
    assert.match(pairs[0].rows[1].reason, /NaN|Infinity|crashed/);
    assert.equal(receiptOf(sides, { policy: { ignore: [{ lane: "y" }] } }).verdict, "CONSISTENT");
  }
});
