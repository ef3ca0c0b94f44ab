import assert from "node:assert/strict";
import { probeChange } from "../../../observers/behaviour/probe.ts";
import { commit, git, write } from "../../support/git.ts";
import { withTempDir } from "../../support/mod.ts";

Deno.test("each probe gets both outcomes, or the reason why it was not run", () =>
  withTempDir(async (folder) => {
    const source = (most) =>
      `export const cap = (n) => Math.min(n, ${most});
export const save = () => Deno.writeTextFileSync("saved", "");`;
    commit(folder, { "m.mjs": source(9) });
    write(folder, { "m.mjs": source(8) });
    git(folder, "add", "m.mjs");
    write(folder, { "m.mjs": source(7) });
    const probes = [
      ["m.mjs:cap", 1],
      ["m.mjs:cap", 50],
      ["m.mjs:cap", 700],
      ["m.mjs:save"],
      ["m.mjs:none"],
      ["../m.mjs:cap"],
    ].map(([name, ...args]) => ({ function: name, case: [{ args }] }));
    const { results } = await probeChange({
      folder,
      base: "main",
      staged: true,
      seed: 1,
      sweep: 20,
    }, probes);
    const [same, first, second, refused, unknown, outside] = results;
    assert.equal(same.judgement.status, "agreed");
    for (const { base, head, judgement } of [first, second]) {
      assert.deepEqual([base.value, head.value, judgement.confirmed], [9, 8, true]);
    }
    assert.deepEqual([refused.head.kind, refused.judgement.status], ["refused", "undecided"]);
    assert.match(unknown.problem, /has no function none/);
    assert.match(outside.problem, /names no function/);
  }));
