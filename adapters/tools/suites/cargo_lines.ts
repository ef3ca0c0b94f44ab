/** The lines that `cargo bench` prints, for libtest and for Criterion. */
import { withoutColours } from "../../../core/text.ts";

/** What GitHub Actions puts before each line of a log. */
const TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]{8,20}Z /;

const GROUPED = "\\d[\\d,]{0,30}(?:\\.\\d{1,9})?";
const ESTIMATE = "(\\d[\\d.]{0,30}) {0,3}([^\\s\\d\\]][^\\s\\]]{0,19})";
const INTERVAL = `\\[ {0,9}${ESTIMATE} {1,9}${ESTIMATE} {1,9}${ESTIMATE}\\]`;

/** The median, its unit, and the throughput. */
export const BENCH: RegExp = new RegExp(
  `bench:\\s{1,30}(${GROUPED}) (\\S{1,20})/iter \\(\\+/- ${GROUPED}\\)(?: = (\\d+) MB/s)?`,
);
/** The lower bound, the estimate and the upper bound, each with its own unit. */
export const TIME: RegExp = new RegExp(`time:\\s{1,9}${INTERVAL}`);
export const THROUGHPUT: RegExp = new RegExp(`^thrpt:\\s{1,9}${INTERVAL}`);
export const WARMING_UP = /^Benchmarking (.+): Warming up for \d/;

/** Without a terminal's colours, or the no-break spaces of text copied from a page. */
export function unstyled(text: string): string {
  return withoutColours(text).replaceAll("\u00a0", " ");
}

/** Without colours, timestamps and padding. A progress line that was overwritten is a line too. */
export function linesOf(text: string): string[] {
  return unstyled(text).split(/\r\n?|\n/).map((line) => line.replace(TIMESTAMP, "").trim())
    .filter(Boolean);
}
