/** A table as headings and rows of text, from delimited text or from records of JSON. */
import { isObject, type JsonObject } from "../../../core/json/value.ts";
import { NameMap } from "../../../core/name_map.ts";
import { attempt, Refusal } from "../../../core/refusal.ts";
import { scalar } from "../timings/values.ts";
import { type HeadLine, headsOf } from "./csv_layout.ts";
import { isNumeric, splitSpread } from "./csv_number.ts";
import { type CsvRow, rowsOf, type TableText } from "./csv_rows.ts";
import { keyOf, NAMES, PERCENTILE } from "./headings.ts";

export interface Sheet {
  /** As they were written. */
  headings: string[];
  /** How many cells the header was written with. */
  written?: number;
  delimiter: string;
  /** The lines above the header. */
  above: CsvRow[];
  /** Set if an empty cell is a `null` of JSON, and so says that there is no such value. */
  hasNulls?: boolean;
  rows(): CsvRow[];
}

/** Every metric of a row is read with every condition of it. */
export const MAX_COLUMNS = 1000;
const LINES_ABOVE = 20;

export const BOOLEAN = /^(true|false|yes|no|pass(ed)?|fail(ed)?)$/i;

/** A comment, or the rule under a Markdown header. */
function isDecoration({ cells }: CsvRow): boolean {
  return (cells.length === 1 && /^(#|```)/.test(cells[0]!)) ||
    cells.every((cell) => /^(:?-{3,}:?)?$/.test(cell));
}

/** A Markdown table marks its best values, which may be others in the next run. */
function withoutEmphasis(row: CsvRow): CsvRow {
  return { ...row, cells: row.cells.map((cell) => cell.replace(/^(\*\*|`)(.+)\1$/, "$2")) };
}

function holdsValue({ cells }: CsvRow): boolean {
  return cells.some((cell) => isNumeric(splitSpread(cell)[0]) || BOOLEAN.test(cell));
}

/**
 * Whether a line that is mostly numbers is a header all the same. It is if it has a known heading
 * for the rows' names, or percentiles over cells that are no percentages.
 */
function headsNumbers(cells: string[], rows: CsvRow[]): boolean {
  return cells.some((cell, index) => {
    const below = rows.map((row) => row.cells[index] ?? "");
    if (!isNumeric(cell)) return NAMES.includes(keyOf(cell)) && !below.includes(cell);
    return PERCENTILE.test(cell) && below.some(isNumeric) &&
      !below.some((own) => own.endsWith("%"));
  });
}

/** How many columns `header` and the rows under it agree on, or 0 if it is no header. */
function fit(file: TableText, delimiter: string, { cells, next, line }: HeadLine): number {
  const isNumbers = cells.filter(isNumeric).length * 2 >= cells.length;
  if (cells.length < 2 || (isNumbers && file.edition < 3)) return 0;
  const rows: CsvRow[] = [];
  attempt(() => {
    for (const row of rowsOf(file, delimiter, next, line + 1)) {
      if (!isDecoration(row) && rows.push(withoutEmphasis(row)) === 5) break;
    }
  });
  const [first] = rows, width = Math.max(0, ...rows.map((row) => row.cells.length));
  if (first === undefined || first.cells.length < 2 && width < cells.length) return 0;
  if (isNumbers && !headsNumbers(cells, rows)) return 0;
  const isTitle = first.cells.length >= cells.length && !holdsValue(first) &&
    (first.cells.length > cells.length || cells[0]!.startsWith("#"));
  return isTitle || !rows.some(holdsValue) ? 0 : Math.min(cells.length, width);
}

/** The table in `file`, if a line near its top can be a header. */
export function findSheet(file: TableText): Sheet | undefined {
  let best: { delimiter: string; lines: HeadLine[]; width: number } | undefined;
  for (const [delimiter, lines] of headsOf(file)) {
    for (const [index, line] of lines.slice(0, LINES_ABOVE).entries()) {
      const width = fit(file, delimiter, line);
      if (width > (best?.width ?? 1)) best = { delimiter, lines: lines.slice(0, index + 1), width };
      if (width > 1) break;
    }
  }
  if (best === undefined) return undefined;
  const { delimiter, lines: above } = best, header = above.pop()!, { cells: headings } = header;
  const isData = (row: CsvRow): boolean =>
    !isDecoration(row) && !headings.every((heading, index) => heading === row.cells[index]);
  const readRows = (): CsvRow[] => {
    const data = [...rowsOf(file, delimiter, header.next, header.line + 1)].filter(isData);
    return delimiter === "|" ? data.map(withoutEmphasis) : data;
  };
  const written = header.written ?? headings.length;
  let rows: CsvRow[] | undefined;
  return { headings, written, delimiter, above, rows: () => rows ??= readRows() };
}

/** Records as rows. The members of an object within one become `outer.inner`. */
export function sheetOfRecords(records: JsonObject[]): Sheet {
  const columns = new NameMap<number>();
  const rows = records.map((record, index): CsvRow => {
    const cells: string[] = [];
    const put = (object: JsonObject, prefix: string): void => {
      for (const [key, value] of Object.entries(object)) {
        if (isObject(value) && prefix === "") {
          put(value, `${key}.`);
          continue;
        }
        const name = prefix + key, at = columns.get(name) ?? columns.size;
        if (columns.set(name, at).size > MAX_COLUMNS) {
          throw new Refusal(`the records have more than ${MAX_COLUMNS} keys between them`);
        }
        const text = typeof value === "bigint" ? `${value}` : scalar(value);
        cells[at] = text ?? (value === null ? "" : "(nested)");
      }
    };
    put(record, "");
    return { line: index + 1, cells: Array.from(cells, (cell) => cell ?? "") };
  });
  const headings = [...columns.keys()];
  return { headings, delimiter: ",", above: [], hasNulls: true, rows: () => rows };
}
