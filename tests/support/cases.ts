/** Runs a folder's `cases.jsonl`: each line has a command's words, its right exit codes and its output. */
import assert from "node:assert/strict";
import { cli } from "./mod.ts";

/** The cases' patterns are Python's, in which `\A` is the start. */
const pattern = (source) => new RegExp(source.replaceAll("\\A", "^"), "i");

export async function testCases(
  t: Deno.TestContext,
  cwd: string,
  atLeast: number,
  allow?: string[],
) {
  const lines = Deno.readTextFileSync(`${cwd}/cases.jsonl`).trim().split("\n");
  assert.ok(lines.length >= atLeast);
  for (const { id, args, exit, says, never, why } of lines.map((line) => JSON.parse(line))) {
    await t.step(id, async () => {
      const { code, stdout, stderr } = await cli(args, { cwd, allow }), said = stdout + stderr;
      assert.ok(exit.includes(code), `exit ${code}. ${why}\n${said}`);
      if (says) assert.match(said, pattern(says));
      if (never) assert.doesNotMatch(said, pattern(never));
    });
  }
}
