import assert from "node:assert/strict";
import { canonical, compareLeanBuilds, explain, validateLeanBuildReceipt } from "../../../mod.ts";
import { edit, refused } from "../../support/chains.ts";
import { example, vectors } from "../../support/mod.ts";

const PARTS = ["lean-target", "lean-a", "lean-b"].map(example);
const [TARGET, A, B] = PARTS;
const changed = (text, changes) => JSON.stringify({ ...JSON.parse(text), ...changes });

Deno.test("compareLeanBuilds() rebuilds each valid vector from its target and harnesses", () => {
  const valid = vectors("lean").filter(({ verdict }) => verdict !== "INVALID");
  assert.equal(valid.length, 31);
  for (const { name, receipt } of valid) {
    const { target_build, harness_a, harness_b, generated_at: generatedAt } = JSON.parse(receipt);
    const parts = [target_build, harness_a, harness_b].map((part) => JSON.stringify(part));
    const built = compareLeanBuilds(...parts, { generatedAt });
    assert.deepEqual(JSON.parse(built.text), JSON.parse(receipt), name);
    assert.equal(built.hash, canonical(receipt).hash, name);
  }
});

Deno.test("a Lean receipt with any member missing, mistyped or added is refused by path", () => {
  const receipt = JSON.parse(example("lean-receipt"));
  const check = (path) => refused(validateLeanBuildReceipt(JSON.stringify(receipt)), path);
  const visit = (object, prefix) => {
    for (const [key, value] of [...Object.entries(object), ["extra", undefined]]) {
      for (const wrong of value === undefined ? [1] : [undefined, 1.5]) {
        object[key] = wrong;
        check(prefix + key);
      }
      object[key] = value;
      if (value?.constructor === Object) visit(value, `${prefix}${key}.`);
    }
  };
  visit(receipt, "");
  assert.equal(validateLeanBuildReceipt(JSON.stringify(receipt)).verdict, "CONSISTENT");
});

Deno.test("compareLeanBuilds() names the input and field that it refuses", () => {
  for (
    const [part, from, to, path] of [
      [0, '"Main.lean"', '" Main.lean"', "target_build.entrypoint"],
      [0, "@sha256:c", "@sha256:d", "target_build.artifact_ref"],
      [1, '"exit_code": 0', '"exit_code": 0.0', "harness_a.exit_code"],
      [1, '"Quot.sound"', '"propext"', "harness_a.observed_axioms"],
      [1, '"Quot.sound"', '""', "harness_a.observed_axioms[1]"],
      [2, 'chain": 0', 'chain": -1', "harness_b.sorries_in_final_chain"],
      [2, 'theorems": 5', 'theorems": 13', "harness_b.dependency_cone.load_bearing_theorems"],
      [2, "{", "", "harness_b: malformed JSON"],
    ]
  ) refused(compareLeanBuilds(...PARTS.with(part, edit(PARTS[part], from, to))), path);
});

Deno.test("a Lean time may take each ISO 8601 form that has a zone", () => {
  for (
    const generatedAt of [
      "2026-09-06T12:00:00Z",
      "2026-09-06t12:00:00.123456z",
      "2026-09-06 12:00:00-05:30",
      "2026-09-06T12:00:00+0100",
      "2026-09-06T12:00:00+01",
      "20260906T120000Z",
      "2024-02-29T23:59:59Z",
    ]
  ) {
    const { text } = compareLeanBuilds(...PARTS, { generatedAt });
    assert.equal(JSON.parse(text).generated_at, generatedAt);
    assert.equal(validateLeanBuildReceipt(text).verdict, "CONSISTENT");
  }
});

Deno.test("a Lean time that is not real or has no zone is refused", () => {
  for (
    const time of [
      "2026-09-06T12:00:00",
      "2026-09-06",
      "2026-02-29T12:00:00Z",
      "2026-13-01T12:00:00Z",
      "2026-09-06T24:00:00Z",
      "2026-09-06T12:60:00Z",
      "2026-09-06T12:00:00+24:00",
      "2026-09-06T12:00:00Z\n",
      "",
    ]
  ) {
    refused(compareLeanBuilds(...PARTS, { generatedAt: time }), "generated_at");
    const late = changed(B, { completed_at: time });
    refused(compareLeanBuilds(TARGET, A, late), "harness_b.completed_at");
  }
});

Deno.test("compareLeanBuilds() dates the receipt by the later harness, across zones", () => {
  const times = ["2026-09-06T13:00:00+02:00", "2026-09-06T12:00:00Z"];
  for (const order of [times, times.toReversed()]) {
    const sides = [A, B].map((side, index) => changed(side, { completed_at: order[index] }));
    assert.equal(JSON.parse(compareLeanBuilds(TARGET, ...sides).text).generated_at, times[1]);
  }
});

Deno.test("explain() shows sorries and non-standard axioms of a CONSISTENT Lean comparison", () => {
  const both = (target, changes) =>
    explain(compareLeanBuilds(target, changed(A, changes), changed(B, changes)));
  const sorried = both(TARGET, { sorries_in_final_chain: 2 });
  assert.deepEqual([sorried.verdict, both(TARGET, {}).warnings], ["CONSISTENT", []]);
  assert.match(sorried.cause, /sorry/);
  assert.match(sorried.warnings.join(), /2 sorries/);
  const axioms = ["propext", "Demo.magic"];
  const assumed = both(changed(TARGET, { declared_axioms: axioms }), { observed_axioms: axioms });
  assert.equal(assumed.verdict, "CONSISTENT");
  assert.match(assumed.warnings.join(), /non-standard axioms: Demo\.magic/);
});
