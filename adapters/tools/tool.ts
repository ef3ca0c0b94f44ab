/**
 * The interface of a reader for one benchmark tool's file. A reader recognises the file and
 * describes its metrics and conditions to a `RunBuilder`. Tolerances and verdicts are left to
 * `core/policy/`.
 */
import type { Edition } from "../../core/edition.ts";
import type { Json } from "../../core/json/value.ts";
import type { ReadingHints, RunBuilder } from "../../core/measure/run_builder.ts";
import { Refusal } from "../../core/refusal.ts";
import type { ToolName } from "./names.ts";

/** A refusal of something that is plainly not a chain. */
export class BadToolFile extends Refusal {}

export interface ToolFile {
  /** The whole file, without a byte order mark. Its line ends are as they were saved. */
  text: string;
  /**
   * For a JSON file its value, and for JSON Lines one value a line; otherwise empty. A bare `NaN` or
   * `Infinity` is that number.
   */
  values: Json[];
  /** Whether it is one JSON document, with nothing that the standard forbids. */
  strict?: boolean;
  /** The edition of the rules to detect and read it by. */
  edition: Edition;
  /** The lines that stand around the JSON. */
  logLines?: string[];
  /** The refusal for a key that an object has twice. The later value is under `KEY#2`. */
  repeatedKey?: Refusal;
  /** For a folder, the text of each file, by its path. */
  files?: Map<string, string>;
  /** Its several runs, once they are parsed. */
  runs?: Map<string, ToolFile>;
}

export interface Tool {
  /** The value of `--as`. */
  name: ToolName;
  /** The edition of the rules that first reads it, if not the first. */
  since?: Edition;
  /** Set if it is never detected, but must be asked for. */
  onlyByName?: boolean;
  /** Set if it writes one JSON document for each run, so that several are several runs. */
  documentPerRun?: boolean;
  /** Set if the tool itself writes a key twice. */
  repeatsKeys?: boolean;
  /** For a tool that writes a folder, the paths in it that it reads. */
  paths?: RegExp;
  detect(file: ToolFile): boolean;
  /** The runs of a file that was appended to, or the file alone. Edition 3 is the first to ask. */
  splitRuns?(file: ToolFile, asked: ReadingHints): ToolFile[];
  /** Refuses what it cannot read, naming the line or the field. */
  read(file: ToolFile, run: RunBuilder): void;
}
