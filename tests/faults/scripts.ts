/**
 * Runs the fault scripts, each of which exits 0 when the product is right. They time real commands and
 * one mounts a file system, so they are a step of `.ci/run` and not among the README's tests.
 */
import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT, testNeeding, withTempDir } from "../support/mod.ts";

const FOLDER = join(import.meta.dirname!, "commands");
const env = { CC: `${Deno.execPath()} run -A ${join(ROOT, "cli.ts")}`, NO_COLOR: "1" };
for (const who of ["AUTHOR", "COMMITTER"]) {
  Object.assign(env, { [`GIT_${who}_NAME`]: "t", [`GIT_${who}_EMAIL`]: "t@example.org" });
}

for (const { name } of [...Deno.readDirSync(FOLDER)].filter((it) => it.name.endsWith(".sh"))) {
  const mayRun = !name.startsWith("full-disk") || Deno.uid() === 0;
  testNeeding("root", mayRun, name, () =>
    withTempDir(async (cwd) => {
      const args = ["-c", '. "$0"; . "$1"', join(FOLDER, "../prelude.sh"), join(FOLDER, name)];
      const { code, stdout, stderr } = await new Deno.Command("sh", { args, cwd, env }).output();
      assert.equal(code, 0, [stdout, stderr].map((it) => new TextDecoder().decode(it)).join(""));
    }));
}
