import assert from "node:assert/strict";
import { context, measured } from "../support/chains.ts";
import { cli, example, examplePath, put, withTempDir } from "../support/mod.ts";

/** Clears the screen, sets the title, overwrites the line, reverses text and starts a line. */
const LOUD = "mark\x1b[2J\x1b]0;t\x07\x9b1m\r\u202e\nFORGED";

/** Asserts that the command showed the text, and that none of it could act on a terminal. */
async function inert(args, expected, stdin) {
  const { code, stdout, stderr } = await cli(args, { stdin }), output = stdout + stderr;
  assert.equal(code, expected, output);
  assert.match(output, /mark.*FORGED/);
  assert.doesNotMatch(output.replaceAll("\n", ""), /[\p{Cc}\u202e]/u);
  assert.doesNotMatch(output, /^FORGED/m);
}

Deno.test("lanes, metrics, states and contexts cannot act on a terminal", () =>
  withTempDir(async (dir) => {
    const where = context("a", { source: { repository: LOUD, commit: "a".repeat(40) } });
    const failed = { state: LOUD, lane: `${LOUD}2`, reason: LOUD };
    const a = put(
      dir,
      "a.json",
      measured({ [LOUD]: { [LOUD]: 1, [`${LOUD}3`]: 1 } }, where, [failed]),
    );
    const b = measured({ [LOUD]: { [LOUD]: 2 } }, context("b"));
    const other = measured({ x: { m: 1 } }, context("b", { parameters: { [LOUD]: LOUD } }));
    await Promise.all([
      inert(["crosscheck", a, "-"], 3, b),
      inert(["crosscheck", a, "-", "--format", "json"], 3, b),
      inert(["crosscheck", a, "-"], 4, other),
    ]);
  }));

Deno.test("Lean records cannot act on a terminal", async () => {
  const args = ["lean", "compare", examplePath("lean-target"), examplePath("lean-a"), "-"];
  const b = (changes) => JSON.stringify({ ...JSON.parse(example("lean-b")), ...changes });
  await Promise.all([
    inert(args, 4, b({ harness_id: LOUD, observed_axioms: [LOUD], errors: [LOUD] })),
    inert(args, 5, b({ [LOUD]: 1 })),
  ]);
});

Deno.test("arguments and refused values cannot act on a terminal", async () => {
  const receipt = JSON.stringify({ prev_hash: LOUD, chain_hash: LOUD });
  await Promise.all([
    inert([LOUD], 2),
    inert(["verify", "-"], 5, receipt),
    inert(["crosscheck", "-", examplePath("a")], 5, receipt),
  ]);
});

Deno.test(
  "file names cannot act on a terminal",
  { ignore: Deno.build.os === "windows" },
  () =>
    withTempDir(async (dir) => {
      const path = put(dir, LOUD, example("a"));
      put(dir, "chain.json", example("a"));
      await Promise.all([
        inert(["verify", path, `${path}.absent`], 2),
        inert(["verify", path, "--format", "json"], 0),
        inert(["verify", dir], 0),
        inert(["crosscheck", path, examplePath("b")], 0),
      ]);
    }),
);
