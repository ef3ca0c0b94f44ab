import assert from "node:assert/strict";
import { join } from "node:path";
import { put, ROOT, testWithPython, withTempDir } from "../../../support/mod.ts";

const children = (pid) => Deno.readTextFileSync(`/proc/${pid}/task/${pid}/children`).match(/\d+/g);

function read(pid, file) {
  try {
    return Deno.readTextFileSync(`/proc/${pid}/${file}`);
  } catch {
    return "";
  }
}

async function until(holds) {
  for (let turn = 0; turn < 1000 && !holds(); turn++) await new Promise((go) => setTimeout(go, 20));
  assert.ok(holds());
}

testWithPython(
  "workers that spin in an import end with a parent that is killed",
  () =>
    withTempDir(async (dir) => {
      if (Deno.build.os !== "linux") return;
      // They stop by themselves, should the test fail.
      put(dir, "m.py", "import time\nwhile time.process_time() < 60: pass");
      put(dir, "m.js", "for (const end = Deno.osUptime() + 60; Deno.osUptime() < end;);");
      const parent = new Deno.Command(Deno.execPath(), {
        args: ["run", "-A", join(ROOT, "cli.ts"), "replay", "m.py:f", "m.js:f"],
        ...{ cwd: dir, env: { TMPDIR: dir }, stdout: "null", stderr: "null" },
      }).spawn();
      // Half a second of processor time is more than either needs to start.
      const spins = (pid) => Number(read(pid, "stat").split(" ")[13]) > 50;
      let started;
      try {
        await until(() => (started = children(parent.pid) ?? []).filter(spins).length === 2);
      } finally {
        parent.kill("SIGKILL");
        await parent.status;
      }
      await until(() => started.every((pid) => read(pid, "cmdline") === ""));
      assert.deepEqual([...Deno.readDirSync(dir)].map(({ name }) => name).sort(), ["m.js", "m.py"]);
    }),
);
