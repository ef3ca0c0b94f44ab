/** Adds entries to the end of a history. */
import { appendReceipts } from "../../core/chain/append.ts";
import { GENESIS } from "../../core/chain/kinds.ts";
import { sealPayloads } from "../../core/chain/seal.ts";
import { entryPayloads, type HistoryEntry, metricsIn } from "../../core/history/entry.ts";
import { spelledAsIn } from "../../core/history/spelling.ts";
import { type Input, textOf } from "../../core/json/encoding.ts";
import { canonicalText } from "../../core/json/writer.ts";
import { rowKey, subjectOf } from "../../core/measure/lanes.ts";
import { NameMap } from "../../core/name_map.ts";
import { Refusal, within } from "../../core/refusal.ts";
import { few } from "../../core/wording.ts";
import { sourceOf } from "../read/source.ts";
import { finish } from "../work.ts";
import { openHistory } from "./open.ts";

/** A history with more runs in it. */
export interface Extended {
  /** Always true. */
  valid: true;
  /** The whole history as JSON Lines. Store it as it is. */
  text: string;
  /** The hash of its last receipt. */
  terminal: string;
  /** How many runs it has. */
  runs: number;
  /** How many of those are new. The same file for the same commit counts once. */
  added: number;
}

/** Options that {@linkcode historyAdd} and {@linkcode historyImport} share. */
export interface ExtendOptions {
  /** The history to extend, which is verified first. Without it, a new one is started. */
  history?: Input;
  /** Whether to take runs that have no metric in common with it. */
  newMetrics?: boolean;
}

/** The name of each metric of `entries`, by its key. */
function metricsOf(entries: HistoryEntry[]): Map<string, string> {
  return new NameMap(metricsIn(entries).map((metric) => [rowKey(metric), subjectOf(metric)]));
}

/** A history only grows, so a wrong file could never be taken out again. */
function checkRelated(earlier: HistoryEntry[], added: HistoryEntry[]): void {
  const known = metricsOf(earlier), given = metricsOf(added);
  if (known.size === 0 || given.size === 0 || [...given.keys()].some((key) => known.has(key))) {
    return;
  }
  const [has, gets] = [known, given].map((names) => few([...names.values()], 2));
  throw new Refusal(
    `there is no metric in common: the history has ${has}, and the file ${gets}`,
    "Start another history for it, or give --new-metrics.",
  );
}

/** `name` is what a refusal calls the history. */
export function extendHistory(
  given: HistoryEntry[],
  { history, newMetrics }: ExtendOptions,
  name = "the history",
): Extended {
  const text = history === undefined ? "" : within(name, () => textOf(history));
  const { entries, terminal } = text.trim() === ""
    ? { entries: [], terminal: GENESIS }
    : within(name, () => finish(openHistory(sourceOf(history!))));
  const identity = ({ commit, source }: HistoryEntry): string => `${source} ${commit}`;
  const held = new Set(entries.map(identity));
  const added = given.filter((entry) => !held.has(identity(entry)) && held.add(identity(entry)))
    .map(spelledAsIn(entries));
  const counts = { valid: true as const, runs: entries.length + added.length, added: added.length };
  if (added.length === 0) return { ...counts, text, terminal };
  if (!newMetrics) checkRelated(entries, added);
  // One run without a time is the next. Many are a past, which might lie before what is there.
  if (given.length > 1 && added.every(({ time }) => !time) && entries.some(({ time }) => time)) {
    throw new Refusal(
      "its runs have no dates, so they cannot be placed among those of the history",
      "Add a date column.",
    );
  }
  const sealed = sealPayloads(entryPayloads(entries, added), terminal);
  return {
    ...counts,
    terminal: sealed.terminal,
    text: entries.length > 0
      ? appendReceipts(text, entries.length, sealed.receipts)
      : sealed.receipts.map((receipt) => `${canonicalText(receipt)}\n`).join(""),
  };
}
