import assert from "node:assert/strict";
import { join } from "node:path";
import { cli, example, examplePath, put, ROOT, testNeeding, withTempDir } from "../support/mod.ts";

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

test("no output is another output or an input, however its path is spelled", async (dir) => {
  const setUp = "mkdir rec sub; ln -s sub link; ln -s new.json dangling; echo {} >rec/a.json";
  shell(dir, `${setUp}; ln rec/a.json hard.json; echo 'export const f = (n) => n' >m.js`);
  const before = names(dir), run = "run >ran true", replay = "replay m.js:f m.js:f";
  const clashes = {
    [`${run} --policy rec/a.json --record rec`]: /--record rec.a.json would overwrite an input/,
    [`${run} --policy hard.json --record sub/../rec/`]: /would overwrite an input/,
    [`${run} --read hard.json --out rec/a.json`]: /would overwrite an input/,
    [`${run} --out x.json --bundle ./x.json`]: /--out x.json and --bundle ..x.json are the same/,
    [`${run} --out sub/x.json --bundle link/x.json`]: /are the same file/,
    [`${run} --out new.json --bundle dangling`]: /are the same file/,
    [`${run} --record sub --bundle link/b.json`]: /are the same file/,
    [`${run} --record ./fresh/../sub --out ${dir}/sub/a.json`]: /are the same file/,
    [`${replay} --corpus sub/a.jsonl --record link`]: /are the same file/,
    [`${run} --read new.csv --out ./new.csv`]: /would overwrite an input/,
    [`${run} --record fresh --out fresh`]: /are the same file/,
    [`replay --base main --out m.js`]: /or other source code/,
    [`${replay} --corpus ./m.js`]: /would overwrite an input/,
    [`review --staged --reviewer true --task hard.json --bundle rec/a.json`]: /overwrite an input/,
  };
  for (const [words, message] of Object.entries(clashes)) {
    const { code, stderr } = await cli(words.split(" "), { allow: ["-A"], cwd: dir });
    assert.match(stderr, message, words);
    assert.equal(code, 2, words);
  }
  const redirected = shell(dir, "cli run true true --bundle hard.json >>rec/a.json");
  assert.match(redirected.stderr, /standard output and --bundle hard.json are the same file/);
  assert.deepEqual([names(dir), Deno.readTextFileSync(join(dir, "hard.json"))], [before, "{}\n"]);
});
