/** One chain that lies in several files of a folder. */
import { NotAChain } from "../../core/chain/verifier.ts";
import { byCodePoint, sortByCodePoint } from "../../core/json/string.ts";
import { attempt } from "../../core/refusal.ts";
import { finish } from "../work.ts";
import { EvidenceReader } from "./evidence.ts";
import type { ByteSink } from "./source.ts";

export const JSON_FILE = /\.(json|jsonl|ndjson)$/i;

/** Gives `sink` the bytes of the file `name`. */
export type FeedFile = (name: string, sink: ByteSink) => void;

function feedEach(names: string[], feedFile: FeedFile, sink: ByteSink): void {
  for (const name of names) {
    sink.startFile?.(name);
    feedFile(name, sink);
  }
}

/** In name order if they chain so, and else with `9` before `10`. */
function inChainOrder(names: string[], feedFile: FeedFile): string[] {
  const plain = sortByCodePoint(names);
  const padded = (name: string): string =>
    name.replace(/\d+/g, (digits) => digits.padStart(30, "0"));
  const numbered = plain.toSorted((a, b) => byCodePoint(padded(a), padded(b)));
  if (numbered.every((name, index) => name === plain[index])) return plain;
  const feed = (sink: ByteSink): void => feedEach(plain, feedFile, sink);
  return "chain" in attempt(() => finish(new EvidenceReader().read({ feed }))) ? plain : numbered;
}

/** Gives `sink` the receipt files among `names`, in order. */
export function feedChain(names: string[], feedFile: FeedFile, sink: ByteSink): void {
  const others = sortByCodePoint(names.filter((name) => !JSON_FILE.test(name)));
  if (others.length === names.length) {
    throw new NotAChain("The folder holds no .json, .jsonl or .ndjson file.");
  }
  if (others.length > 0) sink.skipFiles?.(others);
  feedEach(inChainOrder(names.filter((name) => JSON_FILE.test(name)), feedFile), feedFile, sink);
}
