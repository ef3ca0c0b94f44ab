import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { crosscheck, explain } from "../../../mod.ts";
import { runs } from "../../support/arbitraries.ts";
import { ROOT, sharedPath, testWithShared } from "../../support/mod.ts";

function compared({ text }) {
  return JSON.parse(text).pairs[0].rows.filter(({ a }) => a).length;
}

/** Every sample that some tool reads, and that passes against itself. */
function samples() {
  return [sharedPath("tools"), join(ROOT, "tests/cases")]
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true }).sort().map((name) => join(folder, name))
    )
    .filter((path) => Deno.statSync(path).isFile)
    .map((path) => ({ path, bytes: Deno.readFileSync(path) }))
    .map((sample) => ({
      ...sample,
      whole: crosscheck(sample.bytes, sample.bytes, { gate: "regression" }),
    }))
    .filter(({ whole }) => whole.passed);
}

testWithShared(
  "a file that is cut short never passes without a warning of what was lost",
  async () => {
    const all = samples();
    assert.ok(all.length > 80, `${all.length} samples`);
    let lossesThatPassed = 0;
    for (const { path, bytes, whole } of all) {
      const cuts = await fc.sample(fc.integer({ min: 0, max: bytes.length - 1 }), runs(6));
      // A cut at the end of a line leaves a file that is most likely to look whole.
      for (const end of cuts.flatMap((at) => [at, bytes.lastIndexOf(0x0a, at) + 1])) {
        const cut = bytes.subarray(0, end);
        for (const sides of [[bytes, cut], [cut, bytes]]) {
          const result = crosscheck(sides, { gate: "worse" });
          if (!result.passed || compared(result) === compared(whole)) continue;
          lossesThatPassed++;
          const { warnings, cause } = explain(result);
          assert.match(warnings.join("\n"), /^Missing from [AB]/m, `${path} cut at ${end}`);
          assert.doesNotMatch(cause, /^All /, `${path} cut at ${end}`);
        }
      }
    }
    assert.notEqual(lossesThatPassed, 0);
  },
);
