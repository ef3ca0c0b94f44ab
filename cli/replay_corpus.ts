/** The file behind `replay --corpus`: read first, and extended with each new witness. */
import { readChain } from "../api/read/evidence.ts";
import { appendReceipts } from "../core/chain/append.ts";
import { GENESIS } from "../core/chain/kinds.ts";
import { sealPayloads } from "../core/chain/seal.ts";
import { toUtf8 } from "../core/json/encoding.ts";
import { canonicalText } from "../core/json/writer.ts";
import { within } from "../core/refusal.ts";
import { settled } from "../core/replay/case.ts";
import { additions, type Entry, readEntry } from "../core/replay/corpus.ts";
import type { Recording, Versions } from "../core/replay/model.ts";
import { isAnswer } from "../core/replay/outcome.ts";
import { witnessesOf } from "../core/replay/receipt.ts";
import { listed } from "../core/wording.ts";
import { access, folderOf, statIfPresent } from "../host/files.ts";
import { updateFile } from "../host/locked_update.ts";
import { readDocument } from "./input.ts";

interface Corpus {
  entries: Entry[];
  text: string;
  terminal: string;
}

/** A file that is missing or blank is an empty corpus. One that was edited is refused. */
export function readCorpus(path: string): Corpus {
  access("write", path, () => Deno.statSync(folderOf(path)));
  const bytes = statIfPresent(path) ? readDocument(path) : new Uint8Array();
  return within(path, () => {
    const text = new TextDecoder().decode(toUtf8(bytes)), entries: Entry[] = [];
    if (text.trim() === "") return { entries, text: "", terminal: GENESIS };
    const { chain } = readChain(bytes, {
      visit: (receipt, at) =>
        entries.push(within(`entry ${at}`, () => readEntry(receipt.object()))),
    });
    return { entries, text, terminal: chain.terminal };
  });
}

/** An entry for each reported witness. It expects an outcome only if a side is supported, or is base. */
export function witnessEntries(recordings: Recording[], versions?: Versions): Entry[] {
  const { seed } = recordings[0]!, base = recordings.findIndex(({ side }) => side.role === "base");
  return witnessesOf(recordings).filter(({ origin }) => origin !== "corpus").map((witness) => {
    const { input, origin, kind, sides, supported } = witness;
    const trusted = sides[supported[0] ?? base];
    const outcome = trusted && settled({ input, origin, ...trusted });
    const suspects = recordings.filter((_, at) =>
      !supported.includes(at) && at !== base && sides[at]!.outcome.kind !== "refused"
    ).map(({ side }) => side.name);
    const ally = recordings[supported[0] ?? base]?.side.name;
    return {
      function: witness.function,
      input,
      from: origin === "given" ? "a given case" : `seed ${seed}`,
      protects: `${listed(suspects)} differed${ally ? ` from ${ally}` : ""} (${kind})`,
      ...outcome && isAnswer(outcome) && { expected: outcome, versions },
    };
  });
}

/** Appends those of `found` that are new, while no other writer can, and says how many. */
export function extendCorpus(path: string, found: Entry[]): string {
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
