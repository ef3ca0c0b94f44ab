/** One input of a comparison, once it is read. `kind` tells the sorts apart. */
import type { Edition } from "../edition.ts";
import type { HistoryEntry } from "../history/entry.ts";
import type { JsonObject } from "../json/value.ts";
import type { Recording } from "../replay/model.ts";
import type { Measurements } from "./measurements.ts";
import type { Remarks } from "./remarks.ts";
import type { Run } from "./run.ts";

/** The labels of the sides, which also limit how many there may be. */
export const LABELS = "ABCDEFGH";

/** The runs of a history that give one metric its level: those of its series from `first` to `last`. */
export type Window = { lane: string; metric: string; first: number; last: number };

/** `hash` is a chain's terminal if it is sealed, and otherwise the SHA-256 of a file's text. */
export type SideIdentity = { producer: string; sealed: boolean; hash: string; windows?: Window[] };

/** A side as a bundle holds it, in canonical JSON: one value, or each receipt of a chain. */
export type BundledSide = string | string[];

interface SideBase extends SideIdentity {
  remarks: Remarks;
  /** Whether it took a context from the caller. */
  tookContext?: boolean;
  /** The text of a file that is not sealed. */
  text?: string;
  /** Kept only if the caller asked for it. */
  bundled?: BundledSide;
}

/** An envelope chain, with its results as it states them. */
export interface ChainSide extends SideBase {
  kind: "chain";
  length: number;
  measurements: Measurements;
}

/** The measurements in a tool's file, or in a recording of `run`. */
export type RunContent = { kind: "run"; producer: string; run: Run };

/** A recording of `replay`, which compares only with others of its kind. */
export type ReplayContent = { kind: "replay"; producer: string; recording: Recording };

/** A history, which gives a side only once it is known what it is compared with. */
export type HistoryContent = { kind: "history"; producer: string; entries: HistoryEntry[] };

export type HistorySide = SideBase & HistoryContent;

/** What one of our own chains holds. */
export type OwnContent = RunContent | ReplayContent | HistoryContent;

/** A side that measured something. */
export type Side = ChainSide | (SideBase & RunContent);

export type AnySide = Side | (SideBase & ReplayContent) | HistorySide;

/** Takes the receipts of one recording in turn, and refuses any that break its format. */
export interface Recorder {
  add(receipt: JsonObject, index: number): void;
  /** What the recording holds. One that is cut short is refused. */
  finish(remarks: Remarks, edition: Edition): OwnContent;
}
