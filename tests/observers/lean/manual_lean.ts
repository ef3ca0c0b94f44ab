/** The manual's commands that build a project. */
import assert from "node:assert/strict";
import { follow, steps } from "../../support/manual.ts";

Deno.test("the commands that observe a build in docs/reference/lean.md run as written", () => {
  const building = steps("docs/reference/lean.md").filter(({ script }) =>
    script.includes(" lean observe ")
  );
  assert.equal(building.length, 1);
  return follow(building, ["tests/observers/lean/projects"]);
});
