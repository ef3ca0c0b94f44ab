import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { CannotRun } from "../../host/exit.ts";
import { run, shell, start } from "../../host/process.ts";
import { put, testNeeding, utf8, withTempDir } from "../support/mod.ts";

const HOST = new URL("../../host/", import.meta.url).href;
const test = (name, body) => testNeeding("Linux", Deno.build.os === "linux", name, body);
const text = (bytes) => new TextDecoder().decode(bytes);
const deno = (allow, program) => [
  Deno.execPath(),
  "run",
  "--no-prompt",
  ...allow,
  `data:text/javascript,${
    encodeURIComponent(`import { run, shell } from "${HOST}process.ts";
      import { interruptible } from "${HOST}signals.ts";
      import { withTemporaryFolder } from "${HOST}temporary.ts"; ${program}`)
  }`,
];

async function until(holds) {
  for (let tries = 0; !holds(); tries++) {
    assert.ok(tries < 1000, `gave up waiting for ${holds}`);
    await sleep(10);
  }
}

function assertEnds(pid) {
  assert.match(pid, /^\d+\s*$/);
  return until(() => {
    try {
      return /\) [ZX] /.test(Deno.readTextFileSync(`/proc/${pid.trim()}/stat`));
    } catch {
      return true;
    }
  });
}

test("every byte goes in and comes out, and unread input is no error", async () => {
  const input = Uint8Array.from({ length: 3e6 }, (_, at) => at % 257);
  const { ending, stdout, stderr } = await run(shell("cat; printf '\\377' >&2; exit 7"), { input });
  assert.deepEqual([ending, stdout, stderr], [
    { kind: "exited", code: 7 },
    input,
    Uint8Array.of(255),
  ]);
  assert.deepEqual((await run(["true"], { input })).ending, { kind: "exited", code: 0 });
  assert.equal((await run(["cat"])).stdout.length, 0);
});

test("a program gets its folder and environment, and is timed", async () => {
  assert.equal(text((await run(["pwd"], { cwd: "/" })).stdout), "/\n");
  assert.equal(text((await run(["env"], { env: { A: "b" }, clearEnv: true })).stdout), "A=b\n");
  assert.ok((await run(["sleep", "0.1"], { timeoutMs: 1e12 })).elapsedMs >= 100);
});

test("a signal, a missing program and one that cannot start are told apart", async () => {
  const { ending } = await run(shell("kill -TERM $$"));
  assert.deepEqual(ending, { kind: "killed", code: 143, signal: "SIGTERM" });
  assert.deepEqual((await run(["crosscheck-absent"])).ending, { kind: "not found" });
  await assert.rejects(
    run(["true"], { cwd: "/crosscheck-absent" }),
    /cannot run true: No such cwd/,
  );
  await withTempDir((dir) => assert.rejects(run([put(dir, "plain", "")]), CannotRun));
  const { stderr } = await run(deno(["-R", "--allow-run=true"], `await run(["true"])`));
  assert.match(text(stderr), /cannot run true: Deno needs permission/);
});

test("one byte past the limit is an overflow, unless only the tail is wanted", async () => {
  assert.equal((await run(["printf", "abc"], { limit: 3 })).ending.kind, "exited");
  assert.equal((await run(["printf", "abcd"], { limit: 3 })).ending.kind, "overflowed");
  const endless = await run(shell("yes >&2"), { limit: 4 });
  assert.deepEqual(endless.ending, { kind: "overflowed", stream: "stderr" });
  assert.equal(text(endless.stderr), "y\ny\n");
  const tailed = await run(["seq", "200000"], { limit: 4, tail: { stdout: 14 } });
  assert.deepEqual([tailed.ending.code, text(tailed.stdout)], [0, "199999\n200000\n"]);
});

test("descendants end with it, on exit, time-out and abort, in its group or another", async () => {
  for (const jobs of ["", "set -m;"]) {
    const line = (rest) => ["bash", "-c", `${jobs} sleep 60 & echo $!; ${rest}`];
    for (
      const [kind, rest, options] of [
        ["exited", "", () => ({})],
        ["timed out", "wait", () => ({ timeoutMs: 500 })],
        ["aborted", "wait", () => ({ signal: AbortSignal.timeout(500) })],
      ]
    ) {
      const { ending, stdout } = await run(line(rest), options());
      assert.equal(ending.kind, kind);
      await assertEnds(text(stdout));
    }
  }
  await assert.rejects(run(["true"], { signal: AbortSignal.abort(new Error("early")) }), /early/);
});

test("a daemon that holds the pipes is not waited for", async () => {
  const { ending, stdout } = await run(shell("setsid sleep 60 & echo $!; sleep 0.3"));
  assert.equal(ending.code, 0);
  // This throws if the daemon was outwaited.
  Deno.kill(Number(text(stdout)), "SIGKILL");
});

test("a long-lived child answers line by line until it is ended", async () => {
  const child = start(["cat"]), writer = child.stdin.getWriter(), reader = child.stdout.getReader();
  for (const line of ["one\n", "two\n"]) {
    await writer.write(utf8(line));
    assert.equal(text((await reader.read()).value), line);
  }
  child.end();
  assert.equal((await child.ended).signal, "SIGKILL");
  await Promise.all([writer.close(), reader.cancel(), child.stderr.cancel()]);
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  test(`${signal} ends the children and removes the folder, and then has its usual effect`, () =>
    withTempDir(async (dir) => {
      const program = `await interruptible("stopped", (signal) =>
        withTemporaryFolder("t", (cwd) =>
          run(shell("sleep 60 & echo $! > p; mv p ../pid; wait"), { cwd, signal })))
        .catch((error) => console.log(error.constructor.name, error.message));
        Deno.kill(Deno.pid, "${signal}"); setTimeout(() => {}, 5000)`;
      const child = start(deno(["-A"], program), { env: { TMPDIR: dir } });
      await child.stdin.close();
      await until(() => existsSync(`${dir}/pid`));
      Deno.kill(child.pid, signal);
      assert.equal(await new Response(child.stdout).text(), "Interrupted stopped\n");
      assert.equal(await new Response(child.stderr).text(), "");
      assert.equal((await child.ended).signal, signal);
      await assertEnds(Deno.readTextFileSync(`${dir}/pid`));
      assert.deepEqual([...Deno.readDirSync(dir)].map(({ name }) => name), ["pid"]);
    }));
}

test("a temporary folder goes with its read-only contents when the work fails", () =>
  withTempDir(async (dir) => {
    Deno.chmodSync(dir, 0o777);
    const program = `if (process.getuid() === 0) process.seteuid(65534);
      await withTemporaryFolder("t", (folder) => {
        Deno.mkdirSync(folder + "/a/b", { recursive: true });
        Deno.writeTextFileSync(folder + "/a/b/c", "");
        for (const path of ["/a/b", "/a"]) Deno.chmodSync(folder + path, 0);
        throw new Error("the work failed");
      })`;
    const { stderr } = await run(deno(["-A"], program), { env: { TMPDIR: dir } });
    assert.match(text(stderr), /Error: the work failed/);
    assert.deepEqual([...Deno.readDirSync(dir)], []);
  }));
