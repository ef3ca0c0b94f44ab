import assert from "node:assert/strict";
import { put, testNeeding, withTempDir } from "../../support/mod.ts";
import { observe, project, writeTarget } from "./support.ts";

testNeeding(
  "sh",
  Deno.build.os !== "windows",
  "a lake that prints without end fills errors",
  () =>
    withTempDir(async (dir) => {
      Deno.chmodSync(put(dir, "lake", "#!/bin/sh\nexec yes\n"), 0o755);
      const env = { PATH: `${dir}:${Deno.env.get("PATH")}` }, target = writeTarget(dir, "clean");
      const { code, record } = await observe(project("clean"), target, "olean", dir, [], env);
      assert.deepEqual([code, record.rebuilt], [4, false]);
      assert.deepEqual(record.errors, ["lake printed more than 64 MiB"]);
    }),
);
