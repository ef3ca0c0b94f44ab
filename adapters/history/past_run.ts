/**
 * `adapters/history/` reads the histories that other tools keep. Each is cut into runs, and each run is
 * read by the tool's own reader, so that it has the lanes that a new file would.
 */
import { emptyRun, type Run, WHOLE_RUN } from "../../core/measure/run.ts";

export interface PastRun {
  producer: string;
  /** The hash of the text that it was read from. */
  source: string;
  commit?: string;
  /** As it was written. */
  time?: string;
  run: Run;
}

export function withNoResult(): Run {
  return { ...emptyRun(), failed: new Map([[WHOLE_RUN, "it gave no result"]]) };
}
