/** Splits delimited text into rows of cells, as spreadsheets quote them. */
import type { Edition } from "../../../core/edition.ts";
import { Refusal } from "../../../core/refusal.ts";
import { withoutColours } from "../../../core/text.ts";

/** A table's text, and the edition of the rules to read it by. */
export type TableText = { text: string; edition: Edition };

export interface CsvRow {
  /** Where the row starts, from 1. */
  line: number;
  /** Trimmed, and without the empty ones at the end. Never empty. */
  cells: string[];
  /** How many cells were written, if empty ones at the end were dropped. */
  written?: number;
}

const QUOTE = 0x22, LF = 0x0a, CR = 0x0d, SPACE = 0x20;

const UNUSUAL = /[^ -~]| {2}/;

/** A cell without what a reader cannot see: composition, width, kind of space, terminal colours. */
function tidy(cell: string, edition: Edition): string {
  if (!UNUSUAL.test(cell)) return cell;
  const composed = cell.normalize("NFC");
  // The older rule also takes a tab before `[ms]` for the start of a colour code.
  const plain = edition >= 3 ? withoutColours(composed) : composed.replace(/\p{Cc}\[[\d;]*m/gu, "");
  return plain.replace(/[\u200b\ufeff]/g, "")
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC")).replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** The index of the quote that closes the one at `open`, or -1. */
function closingQuote(text: string, open: number): number {
  let at = text.indexOf('"', open + 1);
  while (at >= 0 && text.charCodeAt(at + 1) === QUOTE) at = text.indexOf('"', at + 2);
  return at;
}

/** Every row that is not blank, from the offset `at`, which is on line `line`. */
export function* rowsOf(
  { text, edition }: TableText,
  delimiter: string,
  at = 0,
  line = 1,
): Generator<CsvRow> {
  const separator = delimiter.charCodeAt(0), end = text.length;
  while (at < end) {
    const row: CsvRow = { line, cells: [] }, { cells } = row;
    let code: number;
    do {
      let quoted: string | undefined;
      while (text.charCodeAt(at) === SPACE) at++;
      if (text.charCodeAt(at) === QUOTE) {
        const close = closingQuote(text, at);
        if (close < 0) {
          throw new Refusal(`line ${line}: a quote is never closed`, "Is the file cut short?");
        }
        quoted = text.slice(at + 1, close).replaceAll('""', '"');
        line += quoted.match(/\r\n?|\n/g)?.length ?? 0;
        at = close + 1;
      }
      const start = at;
      while ((code = text.charCodeAt(at)) !== separator && code !== LF && code !== CR && at < end) {
        at++;
      }
      const bare = text.slice(start, at++).trim();
      if (quoted !== undefined && bare !== "") {
        throw new Refusal(
          `line ${line}: ${JSON.stringify(bare.slice(0, 40))} follows a closing quote`,
          'Quote the whole cell, and write a quote inside it as "".',
        );
      }
      cells.push(tidy(quoted?.trim() ?? bare, edition));
    } while (code === separator);
    if (code === CR && text.charCodeAt(at) === LF) at++;
    line++;
    if (cells[cells.length - 1] === "") row.written = cells.length;
    while (cells.length > 0 && cells[cells.length - 1] === "") cells.pop();
    if (cells.length > 0) yield row;
  }
}
