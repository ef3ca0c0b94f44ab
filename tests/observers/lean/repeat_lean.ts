import assert from "node:assert/strict";
import { withTempDir } from "../../support/mod.ts";
import { observe, OBSERVERS, project, writeTarget } from "./support.ts";

for (const observer of OBSERVERS) {
  Deno.test(`${observer} does not pass an ill-typed proof that repeats another theorem's name`, () =>
    withTempDir(async (dir) => {
      const name = "ill_typed_repeat";
      const { code, record } = await observe(project(name), writeTarget(dir, name), observer, dir);
      assert.deepEqual([code, record.rebuilt, record.kernel_checked], [4, true, false]);
      assert.match(record.errors.join(), /Demo\.lemma/);
    }));
}
