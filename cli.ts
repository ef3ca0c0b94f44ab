/**
 * The `crosscheck` command. Run `deno run -R cli.ts --help`.
 *
 * @module
 */
import { EXIT } from "./cli/command.ts";
import { main } from "./cli/main.ts";

if (typeof Deno === "undefined") {
  console.error("error: the crosscheck command needs Deno. Under Node, import the library instead");
  (globalThis as unknown as { process: { exitCode: number } }).process.exitCode = EXIT.cannotRun;
} else Deno.exit(await main(Deno.args));
