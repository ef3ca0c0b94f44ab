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

test("--out does not overwrite what a folder links to, or what lies beside a Lean record", (dir) => {
  put(dir, "real.json", example("a"));
  for (const name of ["target", "a", "b"]) put(dir, `${name}.json`, example(`lean-${name}`));
  put(dir, "a.details.json", "{}");
  for (
    const line of [
      'mkdir runs; ln -s ../real.json runs; cli crosscheck runs "$B" --out real.json',
      "cli lean compare target.json a.json b.json --out a.details.json",
    ]
  ) assert.match(shell(dir, line).stderr, /would overwrite an input/);
});
