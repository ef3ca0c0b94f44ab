/**
 * Runs the fault scripts and changes. They time real commands, install packages, and one mounts a
 * file system, so they are a step of `.ci/run` and not among the README's tests.
 */
import assert from "node:assert/strict";
import { join } from "node:path";
import { commit, git } from "../support/git.ts";
import { cli, ROOT, testNeeding, withTempDir } from "../support/mod.ts";

const env = { CC: `${Deno.execPath()} run -A ${join(ROOT, "cli.ts")}`, NO_COLOR: "1" };
for (const who of ["AUTHOR", "COMMITTER"]) {
  Object.assign(env, { [`GIT_${who}_NAME`]: "t", [`GIT_${who}_EMAIL`]: "t@example.org" });
}

const faults = ["commands", "projects", "scenarios"].map((group) => join(import.meta.dirname, group))
  .flatMap((folder) => [...Deno.readDirSync(folder)].map(({ name }) => [name, join(folder, name)]));

async function succeeds(cwd, ...args) {
  const { code, stdout, stderr } = await new Deno.Command("sh", { args: ["-c", ...args], cwd, env }).output();
  assert.equal(code, 0, [stdout, stderr].map((it) => new TextDecoder().decode(it)).join(""));
}

for (const [name, path] of faults.filter(([name]) => name.endsWith(".sh"))) {
  const mayRun = !name.startsWith("full-disk") || Deno.uid() === 0;
  const prelude = join(import.meta.dirname, "prelude.sh");
  testNeeding("root", mayRun, name, () => withTempDir((cwd) => succeeds(cwd, '. "$0"; . "$1"', prelude, path)));
}

for (const [name, path] of faults.filter(([name]) => name.endsWith(".change.json"))) {
  Deno.test(name, () =>
    withTempDir(async (cwd) => {
      const { base, head, prepare = "", args = [], exit, says = "", never = "$^x", why } = JSON.parse(Deno.readTextFileSync(path));
      commit(cwd, base);
      git(cwd, "rm", "-rq", ".");
      commit(cwd, head);
      await succeeds(cwd, `printf 'node_modules\\npackage-lock.json\\n' >>.git/info/exclude; ${prepare}`);
      const words = ["replay", "--base", "HEAD^", "--gate", "regression", ...args];
      const { code, stdout, stderr } = await cli(words, { allow: ["-A"], cwd });
      assert.ok(exit.includes(code), `exit ${code}. ${why}\n${stdout}${stderr}`);
      assert.match(stdout, new RegExp(says, "i"));
      assert.doesNotMatch(stdout, new RegExp(never, "i"));
    }));
}
