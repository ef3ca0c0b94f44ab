/** Reads a history, and refuses whatever is not one. */
import type { HistoryEntry } from "../../core/history/entry.ts";
import { Refusal } from "../../core/refusal.ts";
import { EvidenceReader } from "../read/evidence.ts";
import type { Source } from "../read/source.ts";
import type { Work } from "../work.ts";

export interface History {
  entries: HistoryEntry[];
  terminal: string;
}

export function* openHistory(source: Source): Work<History> {
  const evidence = yield* new EvidenceReader({ tools: true }).read(source);
  if (evidence.is === "chain" && evidence.recorded?.kind === "history") {
    return { entries: evidence.recorded.entries, terminal: evidence.chain.terminal };
  }
  // A history whose first line is damaged is not known for a chain.
  const start = evidence.is === "document" &&
    new TextDecoder().decode(evidence.bytes.subarray(0, 4096));
  if (start && start.includes('"chain_hash"')) throw evidence.refusal;
  throw new Refusal("it is not a history", "history add and history import start one.");
}
