/** What `history add` and `history import` do once they have their entries. */
import { extendHistory, type ExtendOptions } from "../api/history/extend.ts";
import type { HistoryEntry } from "../core/history/entry.ts";
import { count } from "../core/wording.ts";
import { CannotRun, EXIT } from "../host/exit.ts";
import { inform } from "../host/terminal.ts";
import { extendFile } from "./chain_file.ts";

/** `about` ends the sentence that says what was added. Gives the exit code. */
export function storeEntries(
  path: string,
  entries: HistoryEntry[],
  options: ExtendOptions,
  about = "",
): number {
  if (path === "-") throw new CannotRun("a history is changed in place, so it cannot be -");
  const { added, runs, terminal } = extendFile(
    path,
    (history) => extendHistory(entries, { ...options, history }, path),
  );
  const held = entries.length - added,
    already = held > 0 ? `; it had ${count(held, "run")} already` : "";
  inform(
    `Added ${count(added, "run")}${about} to ${path}${already}. It has ${
      count(runs, "run")
    }, terminal ${terminal}`,
  );
  return EXIT.done;
}
