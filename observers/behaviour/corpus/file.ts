/** The file behind `replay --corpus`: read first, and extended with each new witness. */
import { appendReceipts } from "../../../core/chain/append.ts";
import { GENESIS } from "../../../core/chain/kinds.ts";
import { visitChain } from "../../../core/chain/read.ts";
import { sealPayloads } from "../../../core/chain/seal.ts";
import { textOf, toUtf8 } from "../../../core/json/encoding.ts";
import { canonicalText } from "../../../core/json/writer.ts";
import { within } from "../../../core/refusal.ts";
import { additions, type CorpusEntry, readEntry } from "../../../core/replay/corpus.ts";
import { statIfPresent } from "../../../host/files.ts";
import { readDocument } from "../../../host/input.ts";
import { updateFile } from "../../../host/locked_update.ts";

interface Corpus {
  entries: CorpusEntry[];
  text: string;
  terminal: string;
}

/** A file that is missing or blank is an empty corpus. One that was edited is refused. */
export function readCorpus(path: string): Corpus {
  const bytes = statIfPresent(path) ? readDocument(path) : new Uint8Array();
  return within(path, () => {
    const text = textOf(bytes), entries: CorpusEntry[] = [];
    if (text.trim() === "") return { entries, text: "", terminal: GENESIS };
    const { terminal } = visitChain(toUtf8(bytes), (receipt, at) => {
      entries.push(within(`entry ${at}`, () => readEntry(receipt.object())));
    });
    return { entries, text, terminal };
  });
}

/** Appends those of `found` that are new, while no other writer can, and says how many. */
export function extendCorpus(path: string, found: CorpusEntry[]): string {
  let { entries } = readCorpus(path), added = additions(entries, found);
  if (added.length > 0) {
    updateFile(path, () => {
      const corpus = readCorpus(path), { text } = corpus;
      entries = corpus.entries;
      added = additions(entries, found);
      if (added.length === 0) return readDocument(path);
      const { receipts } = sealPayloads(added, corpus.terminal);
      const whole = text === ""
        ? receipts.map((receipt) => `${canonicalText(receipt)}\n`).join("")
        : appendReceipts(text, entries.length, receipts);
      return new TextEncoder().encode(whole);
    });
  }
  return `Corpus ${path}: +${added.length} this run, ${entries.length + added.length} in all`;
}
