/** Observations that do not reach their end. */
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { put, spawnCli, withTempDir } from "../../support/mod.ts";
import { observe, project, snapshot, writeTarget } from "./support.ts";

function assertNothingSeen({ code, record, details }, error) {
  assert.deepEqual(record.errors, [error]);
  assert.deepEqual([code, record.exit_code, details], [4, -1, undefined]);
  assert.deepEqual([record.rebuilt, record.kernel_checked], [false, false]);
  assert.deepEqual([record.observed_statement_sha256, record.dependency_cone], [null, null]);
}

Deno.test("a target for another version of Lean fills errors", () =>
  withTempDir(async (dir) => {
    const target = writeTarget(dir, "clean", { lean_version: "4.1.0" });
    assertNothingSeen(
      await observe(project("clean"), target, "replay", dir),
      "Lean is version 4.33.0, but the target asks for 4.1.0",
    );
  }));

Deno.test("a lean-toolchain for another version of Lean fills errors", () =>
  withTempDir(async (dir) => {
    const folder = join(dir, "project");
    cpSync(project("clean"), folder, { recursive: true });
    put(folder, "lean-toolchain", "leanprover/lean4:v4.1.0\n");
    // This keeps elan, where that provides lake, from fetching the other version.
    const env = { ELAN_TOOLCHAIN: "leanprover/lean4:v4.33.0" };
    assertNothingSeen(
      await observe(folder, writeTarget(dir, "clean"), "olean", dir, [], env),
      "Lean is version 4.33.0, but lean-toolchain asks for 4.1.0",
    );
  }));

/** An ended process may stay a zombie, in a container where nothing collects it. */
function isRunning(pid) {
  if (Deno.build.os === "linux") {
    try {
      return !/\) [ZX] /.test(Deno.readTextFileSync(`/proc/${pid}/stat`));
    } catch {
      return false;
    }
  }
  return new Deno.Command("ps", { args: ["-p", pid] }).outputSync().success;
}

async function until(what, test) {
  for (let tries = 0; !test(); tries++) {
    assert.ok(tries < 1200, `gave up waiting until ${what}`);
    await sleep(50);
  }
}

/** Has `stop` start and stop the endless build, and checks that nothing of it is left. */
function leavesNothing(stop) {
  return withTempDir(async (dir) => {
    const env = { TMPDIR: join(dir, "temp"), STARTED: join(dir, "pid") };
    Deno.mkdirSync(env.TMPDIR);
    const before = snapshot(project("endless"));
    const pid = () => existsSync(env.STARTED) ? Deno.readTextFileSync(env.STARTED).trim() : "";
    await stop({ dir, env, pid, target: writeTarget(dir, "endless") });
    assert.match(pid(), /^\d+$/);
    await until("Lean has ended", () => !isRunning(pid()));
    assert.deepEqual(readdirSync(env.TMPDIR), []);
    assert.deepEqual(snapshot(project("endless")), before);
  });
}

Deno.test("a time-out fills errors, ends Lean and removes the copy", () =>
  leavesNothing(async ({ dir, env, target }) => {
    const seen = await observe(project("endless"), target, "olean", dir, ["--timeout", "12"], env);
    assertNothingSeen(seen, "timed out after 12 s");
  }));

Deno.test("Ctrl-C ends Lean, removes the copy and writes nothing", () =>
  leavesNothing(async ({ dir, env, pid, target }) => {
    const options = ["--target", target, "--observer", "replay", "--out", join(dir, "a.json")];
    const child = spawnCli(["lean", "observe", project("endless"), ...options], {
      allow: ["-A"],
      env,
    });
    await child.stdin.close();
    try {
      await until("the build has started", pid);
      assert.ok(isRunning(pid()));
      assert.equal(readdirSync(env.TMPDIR).length, 1);
    } finally {
      child.kill("SIGINT");
    }
    const { code, stderr } = await child.output();
    assert.equal(code, 2);
    assert.match(new TextDecoder().decode(stderr), /Building Demo.*interrupted/s);
    assert.deepEqual(readdirSync(dir).toSorted(), ["pid", "target.json", "temp"]);
  }));
