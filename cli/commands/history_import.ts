/** The `history import` command. */
import {
  IMPORT_PARAMETERS,
  importedEntries,
  type ImportOptions,
} from "../../api/history/import.ts";
import { within } from "../../core/refusal.ts";
import type { Command } from "../command.ts";
import { storeEntries } from "../history_file.ts";
import { openSource } from "../sources.ts";

const { history: _, ...parameters } = IMPORT_PARAMETERS;

export const command: Command<Omit<ImportOptions, "history">> = {
  about: "Add the runs that another tool has kept to a history, or start one.",
  operands: [2, 2],
  parameters,
  epilogue:
    `SOURCE is github-action-benchmark's data.js, asv's results folder, or a table with a commit column.
Runs that the history has already are left out, so it can be imported again as it grows.

Example:
  deno run -RW cli.ts history import history.jsonl dev/bench/data.js`,
  run([history, path], options): number {
    const source = openSource(path!);
    return storeEntries(
      history!,
      within(source.name, () => importedEntries(source, options)),
      options,
    );
  },
};
