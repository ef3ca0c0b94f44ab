/**
 * The `crosscheck` command. Run `deno run -R cli.ts --help`.
 *
 * @module
 */
import { main } from "./cli/main.ts";

Deno.exit(await main(Deno.args));
