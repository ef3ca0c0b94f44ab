/** The `init` command. */
import { existsSync } from "node:fs";
import { SETTINGS_FILE } from "../../core/check/explain.ts";
import { CannotRun, EXIT } from "../../host/exit.ts";
import { openRepository } from "../../host/git.ts";
import { requirePermissions } from "../../host/probe.ts";
import { asStarted } from "../../host/started.ts";
import { inform } from "../../host/terminal.ts";
import { guessSettings } from "../../observers/settings/guess.ts";
import type { Command } from "../command.ts";
import { emit } from "../output.ts";

/** Where npm puts the schema, from which an editor can explain and complete the file. */
const SCHEMA = "./node_modules/@receipts/crosscheck/dist/schemas/settings.json";

export const command: Command<object> = {
  about:
    `Write ${SETTINGS_FILE} from what the project has. It asks nothing, and overwrites nothing.`,
  operands: [0, 0],
  parameters: {},
  epilogue: "Example:\n  deno run -A cli.ts init",
  async run(): Promise<number> {
    requirePermissions("init runs git");
    if (existsSync(SETTINGS_FILE)) {
      throw new CannotRun(`${SETTINGS_FILE} is there already, and is left as it is`);
    }
    const { settings, said } = await guessSettings(await openRepository("."));
    const written = { $schema: existsSync(SCHEMA) ? SCHEMA : undefined, ...settings };
    emit(`${JSON.stringify(written, null, 2)}\n`, SETTINGS_FILE, { createNew: true });
    for (const line of [`Wrote ${SETTINGS_FILE}.`, ...said.map((it) => `  ${it}`)]) inform(line);
    inform(asStarted("Commit it, and check a change with: deno run -A cli.ts check"));
    return EXIT.done;
  },
};
