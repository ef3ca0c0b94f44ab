/** Ends a child when this process dies with no chance to do so, as by SIGKILL. */
import { ifPossible } from "../../../host/if_possible.ts";
import type { Started } from "../../../host/process.ts";

/** Its input closes when we die. A process apart, since a busy child can notice nothing. */
const WATCH = 'read -r _ || { kill -s KILL -- "-$1"; rm -rf -- "$2"; }';

/** If we die first, kills the child's group and removes `scratch`. Settles after the child has ended. */
export async function tether({ pid, ended }: Started, scratch: string): Promise<void> {
  if (Deno.build.os === "windows") return;
  const watcher = ifPossible(() =>
    new Deno.Command("/bin/sh", {
      args: ["-c", WATCH, "sh", `${pid}`, scratch],
      ...{ stdin: "piped", stdout: "null", stderr: "null" } as const,
      detached: true,
    }).spawn()
  );
  if (!watcher) return;
  await ended;
  ifPossible(() => watcher.kill("SIGKILL"));
  await watcher.status;
  await watcher.stdin.close().catch(() => {});
}
