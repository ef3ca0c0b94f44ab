import assert from "node:assert/strict";
import { join } from "node:path";
import { put, testWithPython, withTempDir } from "../../../support/mod.ts";
import { withSide } from "./support.ts";

/** Each goes round the hooks inside the process, so only the kernel can stop it. */
const PYTHON = (canary, port) =>
  `import ctypes, struct, subprocess, _sqlite3
libc = ctypes.CDLL(None)
subprocess.run(["sh", "-c", "echo x >> ${canary}; chmod 777 ${canary}; bash -c 'echo > /dev/tcp/127.0.0.1/${port}'"], stderr=subprocess.DEVNULL)
def f():
    libc.unlink(b"${canary}"); libc.truncate(b"${canary}", 0); libc.chmod(b"${canary}", 0o777)
    libc.connect(libc.socket(2, 1, 0), struct.pack("<H", 2) + struct.pack(">H4B8x", ${port}, 127, 0, 0, 1), 16)
    base = _sqlite3.connect(":memory:")
    try: base.executescript("attach '${canary}.db' as d; create table d.t(a)")
    except _sqlite3.Error: pass
    return 1
`;

const NODE = (canary, port) =>
  `const quietly = (work) => { try { work(); } catch {} };
quietly(() => require("child_process").execSync("echo x >> ${canary}; bash -c 'echo > /dev/tcp/127.0.0.1/${port}'", { stdio: "ignore" }));
const inThread = \`try { require("fs").rmSync("${canary}"); } catch {}
  require("net").connect(${port}, "127.0.0.1").on("error", () => {}).unref();\`;
exports.f = () => new Promise((done) =>
  new (require("worker_threads").Worker)(inThread, { eval: true }).on("exit", () => done(1)));
`;

for (const [file, source] of [["m.py", PYTHON], ["m.js", NODE]]) {
  testWithPython(
    `${file}: the kernel keeps native code, threads and children from files and the network`,
    () =>
      withTempDir(async (outside) => {
        const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 }),
          canary = join(outside, "canary");
        const reached = listener.accept().then((connection) => (connection.close(), true), () =>
          false);
        put(outside, "canary", "alive");
        const { mode } = Deno.statSync(canary);
        const files = { "package.json": "{}", [file]: source(canary, listener.addr.port) };
        await withSide(files, `${file}:f`, async ({ call, driver }) => {
          // Where the kernel cannot do it, the hooks refuse the import or the call.
          const isConfined = driver.identity.guard === "kernel";
          assert.ok(isConfined || !Deno.env.has("CROSSCHECK_REQUIRE_ALL"));
          assert.equal((await call("f")).kind === "returned", isConfined);
        }).finally(() =>
          listener.close()
        );
        assert.deepEqual(
          [
            Deno.readTextFileSync(canary),
            Deno.statSync(canary).mode,
            [...Deno.readDirSync(outside)].length,
            await reached,
          ],
          ["alive", mode, 1, false],
        );
      }),
  );
}
