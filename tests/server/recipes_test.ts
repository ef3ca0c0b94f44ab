import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { withServer } from "../support/listening.ts";
import { ROOT, testNeeding, testWithPython, withTempDir } from "../support/mod.ts";

const PAGE = Deno.readTextFileSync(join(ROOT, "docs/reference/server.md"));
const HAS_CURL = spawnSync("curl", ["--version"]).status === 0;

/** Runs the commands under a heading as written, but for the port, beside a copy of examples/. */
async function run(heading, server, dir, env = {}) {
  const section = PAGE.split(/^##+ /m).find((part) => part.startsWith(`${heading}\n`));
  const script = [...section.matchAll(/^```sh\n(.*?)^```$/gms)].map((match) => match[1]).join("");
  cpSync(join(ROOT, "examples"), join(dir, "examples"), { recursive: true });
  const { code, stdout, stderr } = await new Deno.Command("sh", {
    args: ["-ec", script.replaceAll("http://127.0.0.1:8787", server.url)],
    cwd: dir,
    env: { no_proxy: "127.0.0.1", CROSSCHECK_TOKEN: "", ...env },
  }).output();
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

testNeeding(
  "curl",
  HAS_CURL,
  "the curl recipes run as written",
  () =>
    withTempDir((dir) =>
      withServer({}, async (server) => {
        const { code, stdout, stderr } = await run("curl", server, dir);
        assert.equal(code, 0, stderr);
        for (const shown of [/"pinned":true/, /^CONSISTENT/m, /^#.*CONSISTENT/m]) {
          assert.match(stdout, shown);
        }
        const read = (name) => Deno.readTextFileSync(join(dir, name));
        assert.equal(JSON.parse(read("receipt.json")).verdict, "CONSISTENT");
        assert.match(JSON.parse(read("chain.json"))[0].chain_hash, /^[0-9a-f]{64}$/);
        assert.match(read("lean.html"), /^<!doctype html>/i);
      })
    ),
);

testWithPython("the Python recipe runs as written, and fails without the server's token", () => {
  const env = { CROSSCHECK_TOKEN: "synthetic" };
  return withTempDir((dir) =>
    withServer({ allow: "-NE", env }, async (server) => {
      const { code, stdout, stderr } = await run("Python", server, dir, env);
      assert.equal(code, 0, stderr);
      assert.match(stdout, /^verified [0-9a-f]{64}\nCONSISTENT [0-9a-f]{64}\n$/);
      const refused = await run("Python", server, dir);
      assert.deepEqual([refused.code, refused.stdout], [1, ""]);
      assert.match(refused.stderr, /^401/);
    })
  );
});
