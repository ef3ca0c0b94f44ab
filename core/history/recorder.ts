/** Reads a history's receipts in turn, and refuses one that breaks its format. */
import type { JsonObject } from "../json/value.ts";
import type { HistoryContent, Recorder } from "../measure/side.ts";
import { entryReader, type HistoryEntry } from "./entry.ts";

export class HistoryRecorder implements Recorder {
  readonly #entries: HistoryEntry[] = [];
  readonly #read = entryReader(this.#entries);

  add(receipt: JsonObject): void {
    this.#entries.push(this.#read(receipt));
  }

  finish(): HistoryContent {
    return { kind: "history", producer: "history", entries: this.#entries };
  }
}
