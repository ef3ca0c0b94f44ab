/** The `serve` command. Importing the server would make every command download its package. */
import { requirePermissions } from "../../host/probe.ts";
import { stopSignals } from "../../host/signals.ts";
import { asStarted } from "../../host/started.ts";
import { ifKilled } from "../../host/watchdog.ts";
import type { Forwarding } from "../command.ts";

/** The extension is this file's own, which in the npm package is `.js`. */
const SERVER = import.meta.url.replace(/cli\/commands\/serve(?=\.\w+$)/, "server/main");

export const command: Forwarding = async (words) => {
  requirePermissions("serve starts the server as a program of its own");
  const packaged = SERVER.includes("/node_modules/")
    ? ["--no-config", "--no-lock", "--node-modules-dir=manual"]
    : [];
  const args = ["run", "--quiet", "--no-prompt", "-NRE", ...packaged, SERVER, ...words];
  const env = { CROSSCHECK_USAGE: asStarted("deno run -A cli.ts serve") };
  const child = new Deno.Command(Deno.execPath(), { args, env }).spawn();
  // The server finishes the requests that it has begun, and we wait for it.
  for (const signal of stopSignals()) Deno.addSignalListener(signal, () => child.kill("SIGTERM"));
  const cancel = ifKilled(`kill ${child.pid}`);
  return (await child.status.finally(cancel)).code;
};
