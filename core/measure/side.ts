/** One input of a comparison, once it is read. */
import type { Json, JsonObject } from "../json/value.ts";
import type { Recording } from "../replay/model.ts";
import type { Measurements } from "./measurements.ts";
import type { Remarks } from "./remarks.ts";
import type { Run } from "./run.ts";

/** The labels of the sides, which also limit how many there may be. */
export const LABELS = "ABCDEFGH";

/** `hash` is a chain's terminal if it is sealed, and otherwise the SHA-256 of a file's text. */
export type Identity = { producer: string; sealed: boolean; hash: string };

interface Read extends Identity {
  remarks: Remarks;
  /** Whether it took a context from the caller. */
  tookContext?: boolean;
  /** What a bundle holds for it, if that was asked for. */
  content?: Json;
}

/** An envelope chain, with its results as it states them. */
export interface ChainSide extends Read {
  length: number;
  measurements: Measurements;
}

/** What a tool's file or one of our own recordings holds. */
export type Recorded = { producer: string; run: Run };

/** A side that measured something. */
export type Side = ChainSide | (Read & Recorded);

/** What a replay's recording holds, which compares only with its like. */
export type Replayed = { producer: string; recording: Recording };

export type AnySide = Side | (Read & Replayed);

/** Takes the receipts of one recording in turn, and refuses any that break its format. */
export interface Recorder {
  add(receipt: JsonObject, index: number): void;
  /** What it holds. One that is cut short is refused. */
  finish(remarks: Remarks): Recorded | Replayed;
}
