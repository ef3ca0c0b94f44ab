/** Replays a small source against an edit of itself. */
import assert from "node:assert/strict";
import { cli, put, withTempDir } from "./mod.ts";

/** Replays `name` of `source` against the same with one `edit`. Gives the report's code and its rows. */
export function replayed(file, name, source, [from, to], ...more) {
  assert.ok(source.includes(from));
  return withTempDir(async (cwd) => {
    put(cwd, `a${file}`, source);
    put(cwd, `b${file}`, source.replace(from, to));
    const words = [
      "replay",
      `a${file}:${name}`,
      `b${file}:${name}`,
      ...more.length > 0 ? more : ["--sweep", "600"],
    ];
    const { code, stdout, stderr } = await cli(words, { allow: ["-A"], cwd });
    const [witness = ""] = /(?<=\n\n\S+: .*\n)[^]*?(?=\n +Reproduced)/.exec(stdout) ?? [];
    const lines = witness.split("\n").map((line) => line.trim().replace(/ +/g, " "));
    return {
      code,
      lines: lines.filter((line) => !/^(import |from |\^)/.test(line)),
      report: stdout + stderr,
    };
  });
}

export const BREAKER = `class Breaker:
    def __init__(self):
        self._failures = 0
    def fail(self):
        self._failures += 1
    def is_open(self):
        return self._failures >= 3
`;
