import assert from "node:assert/strict";
import { testCommandOf } from "../../../observers/behaviour/tests/command.ts";
import { write } from "../../support/git.ts";
import { withTempDir } from "../../support/mod.ts";

const scripts = (all) => ({ "package.json": JSON.stringify({ scripts: all }) });

Deno.test("the guessed test command runs the tests, and no linter", async () => {
  for (
    const [files, command] of [
      [scripts({ test: "tsc && mocha" }), "npm test"],
      [scripts({ test: "pnpm lint && vitest run --typecheck" }), "npx -c 'vitest run --typecheck'"],
      [scripts({ test: "TZ=UTC tap", posttest: "npm run lint" }), "npx -c 'TZ=UTC tap'"],
      [{ "test.py": "import unittest" }, "python3 -m unittest"],
      [{ "test.py": "", "pytest.ini": "" }, "python3 -m pytest test.py"],
    ]
  ) {
    await withTempDir((folder) => {
      write(folder, files);
      assert.equal(testCommandOf(folder, false), command);
    });
  }
});
