/**
 * The `crosscheck` command. Run `deno run -R cli.ts --help`.
 *
 * @module
 */
import { main } from "./cli/main.ts";
import { underDeno } from "./host/exit.ts";

await underDeno("the crosscheck command", () => main(Deno.args));
