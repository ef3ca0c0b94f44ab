import assert from "node:assert/strict";
import { testWithPython } from "../../../support/mod.ts";
import { refused, returned, withSide } from "./support.ts";

const PYTHON = `
import os, signal, socket, subprocess, sys, multiprocessing, tempfile
def quietly(work):
    try: work()
    except BaseException: pass
def write(): quietly(lambda: open("made", "w"))
def writeOtherwise(): quietly(lambda: os.mkfifo("made"))
def remove(): quietly(lambda: os.remove("m.py"))
def connect(port): quietly(lambda: socket.create_connection(("127.0.0.1", port)))
def connectOtherwise(port): quietly(lambda: socket.socket().connect(("127.0.0.1", port)))
def spawn(): quietly(lambda: subprocess.run(["touch", "made"]))
def spawnOtherwise(): quietly(lambda: os.system("touch made"))
def read(): quietly(input)
def readOtherwise(): quietly(lambda: sys.stdin.buffer.read())
def spin():
    while True: pass
def stubborn():
    while True: quietly(spin)
def wait(): signal.pause()
def grow():
    held = []
    while True: quietly(lambda: held.append(b"x" * 10**7))
def flood():
    for _ in range(10**6): quietly(lambda: print("x" * 1000))
def huge(): return "x" * 10**7
def leave(): os._exit(3)
def kill(): os.kill(os.getpid(), signal.SIGKILL)
def pid(): return os.getpid()
def env(name): return os.environ.get(name)
`;

const JAVASCRIPT = `
const fs = require("fs"), net = require("net"), child = require("child_process");
const quietly = (work) => { try { work(); } catch {} };
const write = () => quietly(() => fs.writeFileSync("made", ""));
const writeOtherwise = () => { Deno.writeTextFile("made", "").catch(() => {}); };
const remove = () => quietly(() => Deno.removeSync("m.js"));
const connect = (port) => fetch("http://127.0.0.1:" + port).catch(() => {});
const connectOtherwise = (port) => { net.connect(port, "127.0.0.1").on("error", () => {}); };
const spawn = () => quietly(() => child.execSync("touch made"));
const spawnOtherwise = () => quietly(() => new Deno.Command("touch", { args: ["made"] }).spawn());
const read = () => quietly(() => fs.readFileSync(0));
const readOtherwise = () => quietly(() => Deno.stdin.readSync(new Uint8Array(1)));
const spin = () => { for (;;) quietly(() => { for (;;); }); };
const stubborn = async () => { for (;;) await null; };
const wait = () => new Promise(() => {});
const grow = () => { for (const held = [];;) quietly(() => held.push(new Uint8Array(1e7).fill(1))); };
const flood = () => { for (let i = 0; i < 1e6; i++) console.log("x".repeat(1000)); };
const huge = () => "x".repeat(1e7);
const leave = () => process.exit(3);
const leaveLater = () => new Promise(() => setTimeout(() => Deno.exit(3), 9));
const kill = () => process.kill(process.pid, "SIGKILL");
const pid = () => process.pid;
const env = (name) => process.env[name] ?? null;
`;

/** The other ways to do each thing, in Node. */
const DENO_IN_NODE = `const Deno = {
  writeTextFile: (...args) => require("fs/promises").writeFile(...args),
  removeSync: (path) => fs.unlinkSync(path),
  Command: class { spawn() { child.spawn("touch", ["made"]); } },
  exit: (code) => process.exit(code),
  stdin: { readSync: () => process.stdin.read() },
};`;

for (
  const [runtime, file, source, test, project] of [
    ["Python", "m.py", PYTHON, testWithPython],
    ["Deno", "m.js", JAVASCRIPT, Deno.test],
    ["Node", "m.js", `${DENO_IN_NODE}${JAVASCRIPT}`, Deno.test, { "package.json": "{}" }],
  ]
) {
  const guarded = (name, work, options = {}) =>
    test(`${runtime}: ${name}`, () =>
      withSide({ ...project, [file]: source }, `${file}:pid`, work, options));

  guarded(
    "a side effect is blocked and named, though the function hides the error",
    async ({ call }) => {
      using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
      const tried = {
        write: "write a file",
        connect: "use the network",
        spawn: "start a process",
        read: "read standard input",
      };
      for (const [name, what] of Object.entries(tried)) {
        for (const way of [name, `${name}Otherwise`]) {
          const args = name === "connect" ? [listener.addr.port] : [];
          assert.deepEqual([way, await call(way, args)], [way, refused(`it tried to ${what}`)]);
        }
      }
      assert.deepEqual(await call("remove"), refused("it tried to write a file"));
      assert.equal((await call("pid")).kind, "returned");
    },
  );

  guarded(
    "a hang costs a new process only if it cannot be interrupted",
    async ({ call, answers }) => {
      const first = await call("pid"), soon = { timeoutMs: 30 };
      for (const name of ["spin", "wait"]) {
        assert.deepEqual(await call(name, [], soon), { kind: "timed out" });
      }
      assert.deepEqual(await call("pid"), first);
      assert.equal(
        (await answers("spin", Array(50).fill([]), { ...soon, maxStalls: 2 })).length,
        2,
      );
      assert.equal((await answers("spin", Array(50).fill([]), { ...soon, budgetMs: 1 })).length, 1);
      assert.deepEqual(await call("stubborn", [], soon), { kind: "timed out" });
      assert.notEqual((await call("pid")).value, first.value);
      assert.throws(() => Deno.kill(first.value, 0));
    },
  );

  guarded(
    "memory, output and the end of the process each cost one case",
    async ({ call, answers }) => {
      assert.deepEqual(await call("grow"), { kind: "crashed", reason: "it ran out of memory" });
      for (const name of ["flood", "huge"]) {
        assert.deepEqual(await call(name), refused("its output passed the limit of 1 MiB"));
      }
      const left = runtime === "Python"
        ? { kind: "crashed", reason: "its process exited with code 3" }
        : {
          kind: "threw",
          error: "SystemExit",
          message: "exit(3)",
          own: true,
          fields: { code: 3 },
        };
      for (const way of runtime === "Python" ? ["leave"] : ["leave", "leaveLater"]) {
        const outcomes = (await answers(way, [[], []])).map((a) => a.outcome);
        const expected = way === "leave" ? left : { ...left, awaited: [0] };
        assert.deepEqual(structuredClone(outcomes), [expected, expected]);
      }
      assert.deepEqual(await call("kill"), {
        kind: "crashed",
        reason: "its process was killed by SIGKILL",
      });
      assert.equal((await call("pid")).kind, "returned");
    },
    { memoryBytes: 300 * 2 ** 20 },
  );

  guarded("the environment is fixed, and has no secret", async ({ call, driver }) => {
    Deno.env.set("REPLAY_TEST_TOKEN", "secret");
    await driver.fresh();
    const token = await call("env", ["REPLAY_TEST_TOKEN"]);
    Deno.env.delete("REPLAY_TEST_TOKEN");
    assert.deepEqual([token, await call("env", ["TZ"])], [returned(null), returned("UTC")]);
  });

  guarded(
    "closing during a call ends the process and removes its folder",
    async ({ call, driver }) => {
      const { value: pid } = await call("pid"), { value: scratch } = await call("env", ["TMPDIR"]);
      const pending = call("spin");
      await new Promise((resolve) => setTimeout(resolve, 50));
      await driver.close();
      assert.equal((await pending).kind, "unavailable");
      assert.throws(() => Deno.kill(pid, 0));
      assert.throws(() => Deno.statSync(scratch), Deno.errors.NotFound);
    },
  );
}
