/** Runs `replay --base` in a repository that a test has made. */
import assert from "node:assert/strict";
import { commit, write } from "./git.ts";
import { cli, withTempDir } from "./mod.ts";

export function toolsIn(dir) {
  const replay = (...words) => cli(["replay", ...words], { allow: ["-A"], cwd: dir });
  const receipt = async (...words) => {
    const sweep = words.includes("--sweep") ? [] : ["--sweep", "150"];
    const base = words.includes("--base") ? [] : ["--base", "main"];
    const { stdout, stderr, code } = await replay(...base, ...sweep, ...words, "--format", "json");
    assert.notEqual(stdout, "", stderr);
    const read = JSON.parse(stdout);
    const statuses = Object.fromEntries(read.functions.map(({ name, status }) => [name, status]));
    return { ...read, statuses, stderr, code };
  };
  return { dir, replay, receipt };
}

/** Runs `work` in a repository that has `before` committed, and `after` written over it. */
export function withChange(before, after, work) {
  return withTempDir((dir) => {
    commit(dir, before);
    write(dir, after);
    return work(toolsIn(dir));
  });
}

export const py = (name, body) => `def ${name}(n: int):\n    ${body}\n`;
export const UNITTEST = "python3 -m unittest";
