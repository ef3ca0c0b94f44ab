import assert from "node:assert/strict";
import { join } from "node:path";
import { example, examplePath, put, ROOT, testNeeding, withTempDir } from "../support/mod.ts";

/** Runs a shell line in `dir`, in which `cli` is the command. */
function shell(dir, line) {
  const env = { DENO: Deno.execPath(), CLI: join(ROOT, "cli.ts"), B: examplePath("b") };
  const args = ["-c", `cli() { "$DENO" run -RW "$CLI" "$@"; }; ${line}`];
  const { code, stderr } = new Deno.Command("sh", { args, cwd: dir, env }).outputSync();
  return { code, stderr: new TextDecoder().decode(stderr) };
}

const test = (name, body) =>
  testNeeding("sh", Deno.build.os !== "windows", name, () => withTempDir(body));
const names = (dir) => [...Deno.readDirSync(dir)].map(({ name }) => name).sort();

test("--out does not overwrite the file behind standard input", (dir) => {
  const a = put(dir, "a.json", example("a"));
  for (const words of ['crosscheck - "$B"', 'bundle "$B" "$B" --policy -', "adapt -"]) {
    const { code, stderr } = shell(dir, `cli ${words} --out a.json < a.json`);
    assert.deepEqual([code, Deno.readTextFileSync(a)], [2, example("a")]);
    assert.match(stderr, /would overwrite an input/);
  }
});

test("a write that fails leaves the earlier file, and nothing that blocks the next try", (dir) => {
  const out = put(dir, "out.json", "earlier"), full = "trap '' XFSZ; ulimit -f 1;";
  put(dir, "payload.json", JSON.stringify({ note: "x".repeat(5000) }));
  assert.equal(shell(dir, `${full} cli bundle "$B" "$B" --out out.json`).code, 2);
  assert.equal(shell(dir, `${full} cli seal payload.json --out new.json`).code, 2);
  assert.deepEqual([Deno.readTextFileSync(out), names(dir)], ["earlier", [
    "out.json",
    "payload.json",
  ]]);
  assert.equal(shell(dir, "cli seal payload.json --out new.json").code, 0);
});
