/** What an adapter for a benchmark tool's own file is. */
import type { Json } from "../../core/json/value.ts";
import type { RunBuilder } from "./run_builder.ts";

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
}

export interface Tool {
  /** The value of `--as`. */
  name: string;
  detect(file: ToolFile): boolean;
  /** Refuses what it cannot read, naming the line or the field. */
  read(file: ToolFile, run: RunBuilder): void;
}
