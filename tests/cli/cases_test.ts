/** The small inputs in `tests/cases`, each with its right exit codes and words. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { cli, ROOT } from "../support/mod.ts";

/** The cases' patterns are Python's, in which `\A` is the start. */
const pattern = (source) => new RegExp(source.replaceAll("\\A", "^"), "i");

Deno.test("every case gives its right result", async (t) => {
  const cwd = join(ROOT, "tests/cases");
  const lines = Deno.readTextFileSync(`${cwd}/cases.jsonl`).trim().split("\n");
  assert.ok(lines.length >= 49);
  for (const { id, args, exit, says, never, why } of lines.map((line) => JSON.parse(line))) {
    await t.step(id, async () => {
      const { code, stdout, stderr } = await cli(args, { cwd }), said = stdout + stderr;
      assert.ok(exit.includes(code), `exit ${code}. ${why}\n${said}`);
      if (says) assert.match(said, pattern(says));
      if (never) assert.doesNotMatch(said, pattern(never));
    });
  }
});
