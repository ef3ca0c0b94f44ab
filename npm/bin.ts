#!/usr/bin/env node
/** The `crosscheck` command of the npm package. It runs under Node, and starts Deno from Deno's own package. */
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";
import { fileURLToPath } from "node:url";

function fail(cause: string): never {
  console.error(`error: ${cause}`);
  process.exit(2);
}

function denoPath(): string {
  try {
    return createRequire(import.meta.url)("deno/install_api.cjs").runInstall();
  } catch (error) {
    const cause = (error as Error).message.split("\n")[0];
    fail(
      `the command needs the npm package deno. Install again with optional dependencies. ${cause}`,
    );
  }
}

// The project's own deno.json or lock file is not for this program.
const flags = ["-A", "--quiet", "--no-config", "--no-lock", "--node-modules-dir=manual"];
const entry = fileURLToPath(new URL("cli.js", import.meta.url));
const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1" };
const child = spawn(denoPath(), ["run", ...flags, entry, ...process.argv.slice(2)], {
  env,
  stdio: "inherit",
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", ({ message }) => fail(`cannot start Deno: ${message}`));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal!]));
