/** The CSV of a load test. Its headings are known, so nothing about its columns is guessed. */
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { Refusal } from "../../../core/refusal.ts";
import { rowsOf } from "../tables/csv_rows.ts";
import type { Cells } from "../tables/exports.ts";
import type { ToolFile } from "../tool.ts";

const LINES_ABOVE = 20;

export interface RequestHeader {
  /** In lower case. */
  headings: string[];
  delimiter: string;
  /** The offset in the text, and the line, at which the table starts. */
  at: number;
  line: number;
}

/** The first line near the top that `fits`. A spreadsheet may have put a title above it. */
export function findHeader(
  { text, values }: ToolFile,
  fits: (headings: string[]) => boolean,
): RequestHeader | undefined {
  if (values.length > 0) return undefined;
  let at = 0;
  for (
    const [index, line] of text.slice(0, 8192).split(/(?<=\n|\r(?!\n))/, LINES_ABOVE).entries()
  ) {
    const delimiter = /[,;\t|]/.exec(line)?.[0] ?? ",";
    const headings = line.toLowerCase().split(delimiter)
      .map((cell) => cell.replaceAll('"', "").trim());
    while (headings.at(-1) === "") headings.pop();
    if (fits(headings)) return { headings, delimiter, at, line: index + 1 };
    at += line.length;
  }
}

/** The rows of a table. One that is too short, as a killed run leaves it, or too long fails the run. */
export function* requestRows(
  file: ToolFile,
  run: RunBuilder,
  { headings, delimiter, at, line: start }: RequestHeader,
): Generator<[Cells, line: number]> {
  const columns = new Map(headings.map((name, index) => [name, index]));
  let width: number | undefined;
  for (const { cells, line, written = cells.length } of rowsOf(file, delimiter, at, start)) {
    // A log without a header may have more columns than the known ones.
    width ??= written;
    // A run that is appended to a file may repeat the header.
    const isHeader = headings.every((name, index) => name === cells[index]?.toLowerCase());
    if (isHeader || cells[0] === "```") continue;
    if (written >= headings.length && cells.length <= width) {
      yield [(heading) => cells[columns.get(heading) ?? -1] ?? "", line];
    } else run.failRun(`line ${line} has ${written} cells for ${width} columns`);
  }
}

/** A cell's number, or NaN for `N/A` and the like, and for `1,200`, whose comma is in doubt. */
export function decimal(cell: string): number {
  if (!/^-?\d+([.,]\d+)?(e[-+]?\d+)?$/i.test(cell) || /^[1-9]\d{0,2},\d{3}$/.test(cell)) return NaN;
  return Number(cell.replace(",", "."));
}

/** The same for a whole number, in which any mark but a final `.0` is in doubt. */
export function whole(cell: string): number {
  return /^\d{1,15}([.,]0)?$/.test(cell) ? parseInt(cell) : NaN;
}

export function countIn(cell: string, what: string): number {
  if (!Number.isNaN(whole(cell))) return whole(cell);
  throw new Refusal(`${what} must be a count, but is ${JSON.stringify(cell.slice(0, 40))}`);
}
