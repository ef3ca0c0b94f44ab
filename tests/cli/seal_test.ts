import assert from "node:assert/strict";
import { join } from "node:path";
import { verifyChain } from "../../mod.ts";
import { accepted, chain, edit, ENCODINGS } from "../support/chains.ts";
import { cli, freshCli, put, spawnCli, withTempDir } from "../support/mod.ts";

const allow = ["-RW"], ignore = Deno.build.os === "windows";
const append = (path, stdin) => cli(["seal", "-", "--append", path], { allow, stdin });
const names = (dir) => [...Deno.readDirSync(dir)].map(({ name }) => name).sort();

Deno.test("seal prints a chain, and --out never overwrites a file", () =>
  withTempDir(async (dir) => {
    const stdin = '{"v":1.0}', expect = chain(["1.0"]).terminal, out = put(dir, "old.json", "old");
    const printed = await cli(["seal", "-"], { allow: [], stdin });
    accepted(verifyChain(printed.stdout, { expect }));
    const again = await cli(["seal", "-", "--out", out], { allow, stdin });
    assert.deepEqual([printed.code, again.code, Deno.readTextFileSync(out)], [0, 2, "old"]);
  }));

Deno.test("seal --append keeps the encoding of the file", () =>
  withTempDir(async (dir) => {
    const { lines } = chain(['"é😀"', "2"], "stdlib");
    await Promise.all(
      Object.entries(ENCODINGS).map(async ([name, encode]) => {
        const before = encode(`${lines[0]}\r\n`), path = put(dir, `${name}.jsonl`, before);
        assert.equal((await append(path, '{"v":2}')).code, 0, name);
        const after = Deno.readFileSync(path);
        assert.deepEqual(after.subarray(0, before.length), before, name);
        assert.equal(verifyChain(after).terminal, JSON.parse(lines[1]).self_hash, name);
      }),
    );
  }));

Deno.test("seal --append leaves a broken chain as it was", () =>
  withTempDir(async (dir) => {
    const text = edit(chain(["1"]).text, '"v":1', '"v":2'), path = put(dir, "chain.json", text);
    const { code, stderr } = await append(path, '{"v":3}');
    assert.deepEqual([code, Deno.readTextFileSync(path), names(dir)], [5, text, ["chain.json"]]);
    assert.match(stderr, /chain\.json.*payload tampered at receipt 0/);
  }));

Deno.test(
  "seal --append keeps a symbolic link and the file's mode",
  { ignore },
  () =>
    withTempDir(async (dir) => {
      const path = put(dir, "chain.json", chain(["1"]).text), link = join(dir, "link.json");
      Deno.chmodSync(path, 0o600);
      Deno.symlinkSync(path, link);
      assert.equal((await append(link, '{"v":2}')).code, 0);
      accepted(verifyChain(Deno.readFileSync(path), { expect: chain(["1", "2"]).terminal }));
      assert.equal(Deno.lstatSync(link).isSymlink, true);
      assert.equal(Deno.statSync(path).mode & 0o777, 0o600);
    }),
);

Deno.test("many writers at once start one chain and lose no receipt", () =>
  withTempDir(async (dir) => {
    const path = join(dir, "runs.jsonl"), writers = [...Array(16).keys()];
    const ran = await Promise.all(
      writers.map((v) => freshCli(["seal", "-", "--append", path], { allow, stdin: `{"v":${v}}` })),
    );
    for (const { code, stderr } of ran) assert.equal(code, 0, stderr);
    const text = Deno.readTextFileSync(path);
    const values = text.trimEnd().split("\n").map((line) => JSON.parse(line).v);
    accepted(verifyChain(text, { expect: chain(values.map(String)).terminal }));
    assert.deepEqual([values.sort((x, y) => x - y), names(dir)], [writers, ["runs.jsonl"]]);
  }));

Deno.test("a writer killed at any stage leaves a whole chain that the next extends", async () => {
  const values = Array(400).fill(`"${"x".repeat(10_000)}"`), { text } = chain(values);
  const whole = [["2"], ["1", "2"]].map((more) => chain([...values, ...more]).terminal);
  // The stages: it has made a file beside the chain, and it has begun to write data.
  for (const stage of [["create"], ["modify", "rename"]]) {
    await withTempDir(async (dir) => {
      const path = put(dir, "chain.json", text), payload = put(dir, "payload.json", '{"v":1}');
      const watcher = Deno.watchFs(dir);
      const writer = spawnCli(["seal", payload, "--append", path], { allow });
      const reached = (async () => {
        for await (const event of watcher) if (stage.includes(event.kind)) return true;
      })();
      const ended = writer.output();
      if (await Promise.race([reached, ended]) === true) {
        try {
          writer.kill("SIGKILL");
        } catch {
          // It had already ended.
        }
      } else watcher.close();
      await Promise.all([ended, reached, writer.stdin.close()]);
      assert.equal((await append(path, '{"v":2}')).code, 0);
      assert.ok(whole.includes(accepted(verifyChain(Deno.readFileSync(path))).terminal));
      assert.deepEqual(names(dir), ["chain.json", "payload.json"]);
    });
  }
});
