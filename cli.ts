/**
 * The `crosscheck` command. Run `deno run -R cli.ts --help`.
 *
 * @module
 */
import { underDeno } from "./cli/command.ts";
import { main } from "./cli/main.ts";

await underDeno("the crosscheck command", () => main(Deno.args));
