/** Finds a table's delimiter and header, and what each column is for. */
import { named } from "../../../core/measure/names.ts";
import { isUnit } from "../../../core/measure/units.ts";
import { attempt, Refusal } from "../../../core/refusal.ts";
import { isNumeric } from "./csv_number.ts";
import { type CsvRow, rowsOf, type TableText } from "./csv_rows.ts";
import { type StatusColumn, statusColumns } from "./csv_status.ts";

export interface Layout {
  delimiter: string;
  /** The offset and the number of the first line after the header. */
  start: [at: number, line: number];
  /** Empty for a file without one. */
  header: string[];
  width: number;
  /** How many cells the header was written with, the empty ones at its end included. */
  written?: number;
  /** The column that may tell the items of a data set apart, and whether it is known to. */
  item?: { index: number; certain: boolean };
  /** Set if the rows were made from a wider table, and name their metrics as they are to stay. */
  melted?: boolean;
  /** The indexes of the columns, or -1. */
  lane: number;
  metric: number;
  value: number;
  unit: number;
  /** Both -1 unless the table has both. */
  stddev: number;
  count: number;
  statuses: StatusColumn[];
  /** The unit in a heading such as `Value (ms)`. */
  headingUnit: string;
  stddevUnit: string;
  /** The other columns, but for those that only number, date or annotate a row. */
  conditions: [name: string, index: number][];
}

/** The columns of a table with no header: lane, metric, value and unit. */
export const PLAIN_LAYOUT: Omit<Layout, "delimiter"> = {
  start: [0, 1],
  header: [],
  width: 4,
  lane: 0,
  metric: 1,
  value: 2,
  unit: 3,
  stddev: -1,
  count: -1,
  statuses: [],
  headingUnit: "",
  stddevUnit: "",
  conditions: [],
};

/** In order of preference. */
export const SYNONYMS = {
  lane: "lane benchmark benchmark_name bench test test_name task case scenario name query dataset",
  metric: "metric metric_name measure",
  value: "value metric_value result score measurement",
  unit: "unit units",
  stddev: "stddev std_dev stdev std sd standard_deviation",
  count: "runs n_runs num_runs repetitions repeats reps rounds trials samples n_samples " +
    "num_samples sample_count sample_size count n",
};
export const STDDEV: string[] = SYNONYMS.stddev.split(" ");
export const ANNOTATION = new RegExp(
  "^(|#|no|id|row|index|unnamed.*|(run|sample|iteration|iter|rep|repeat|repetition|replicate|trial" +
    "|round|attempt)(_?(id|no|number|index|#))?|seed|date|time_?stamp|date_?time|\\w+_at" +
    "|notes?|comments?|remarks?|stderr|min|max|" + STDDEV.join("|") + ")$",
);
const DELIMITERS = ["\t", ";", ",", "|"];
const HEAD_LINES = 100;
const STATED = /^"?sep=([^\r\n])/i;

/** The refusal of a table that may yet have a column for each metric. */
export class NoValueColumn extends Refusal {}

/** Splits `Time (ms)` or `time [ms]` into its name and its unit. */
export function splitUnit(text: string): [name: string, unit: string] {
  const found = /[([]([^()[\]]+)[)\]]$/.exec(text);
  return found && found.index > 0 && isUnit(found[1]!)
    ? [text.slice(0, found.index).trim(), found[1]!]
    : [text, ""];
}

export function heading(cell: string): string {
  return splitUnit(cell)[0].toLowerCase().replace(/^#\s*(?=\w)/, "").replace(/[\s-]+/g, "_");
}

export interface HeadLine extends CsvRow {
  /** The offset of the next line. */
  next: number;
}

/** The first lines, each split by itself so that a stray quote in a title does no harm. */
function headOf({ text, edition }: TableText, delimiter: string): HeadLine[] {
  const lines: HeadLine[] = [];
  let line = 0;
  for (const found of text.slice(0, 1 << 16).matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const rows = rowsOf({ text: found[1]!, edition }, delimiter, 0, ++line);
    const row = attempt(() => rows.next().value as CsvRow | null);
    if (row && "cells" in row) lines.push({ ...row, next: found.index + found[0].length });
    if (lines.length === HEAD_LINES) break;
  }
  return lines;
}

type Heads = [delimiter: string, lines: HeadLine[]][];

/** Every reader of tables asks for a file's heads while it is being detected. */
const knownHeads = new WeakMap<TableText, Heads>();

/** The first lines as each possible delimiter splits them. */
export function headsOf(file: TableText): Heads {
  const stated = STATED.exec(file.text)?.[1];
  const heads: Heads = knownHeads.get(file) ??
    (stated ? [stated] : DELIMITERS).map((mark) => [mark, headOf(file, mark)]);
  knownHeads.set(file, heads);
  return heads;
}

function fromHeader(first: HeadLine, delimiter: string): Layout | Refusal | undefined {
  const { cells, line, next, written = cells.length } = first, header = cells.map(heading);
  const [lane, metric, value, unit, ...spread] = Object.values(SYNONYMS).map((names) =>
    names.split(" ").map((name) => header.indexOf(name)).find((index) => index >= 0) ?? -1
  ) as [number, number, number, number, number, number];
  if (value < 0 || (lane < 0 && metric < 0)) return undefined;
  const seen = new Set<string>();
  const twice = header.find((name) => seen.size === seen.add(name).size && !ANNOTATION.test(name));
  if (twice !== undefined) {
    return new Refusal(`line ${line}: two columns are named ${twice}`, "Rename or remove one.");
  }
  const [stddev, count] = spread.includes(-1) ? [-1, -1] : spread;
  const roles = { lane, metric, value, unit, stddev, count }, statuses = statusColumns(header);
  const taken = [...Object.values(roles), ...statuses.map(([, index]) => index)];
  // A first column without a heading is a data frame's row number; any other may be a condition.
  const conditions = header
    .map((name, index): [string, number] => [name || (index ? `column_${index + 1}` : ""), index])
    .filter(([name, index]) => !taken.includes(index) && !ANNOTATION.test(name));
  return {
    delimiter,
    start: [next, line + 1],
    header,
    width: header.length,
    written,
    ...roles,
    headingUnit: splitUnit(cells[value]!)[1],
    stddevUnit: splitUnit(cells[stddev] ?? "")[1],
    statuses,
    conditions,
  };
}

/** Whether a row can only be a lane, a metric, a value and perhaps a unit, in that order. */
function isPlainRow({ cells: [lane = "", metric = "", value, unit, ...more] }: CsvRow): boolean {
  return lane !== "" && /\p{L}/u.test(metric) && !isNumeric(metric) && isNumeric(value) &&
    (unit === undefined || isUnit(unit)) && more.length === 0 &&
    (named(lane).kind === undefined || named(metric).kind !== undefined);
}

/** Returns nothing for a text that is not a table, and a refusal for a table that cannot be read. */
export function findLayout(file: TableText): Layout | Refusal | undefined {
  const stated = STATED.test(file.text), heads = headsOf(file);
  for (const [delimiter, lines] of heads) {
    for (const [index, line] of lines.entries()) {
      const layout = fromHeader(line, delimiter);
      if (layout === undefined) continue;
      if (layout instanceof Refusal) return layout;
      const stray = lines.slice(0, index).find(({ cells }) =>
        isNumeric(cells[layout.value]) && cells[layout.lane] !== "" && cells[layout.metric] !== ""
      );
      return stray === undefined ? layout : new Refusal(
        `line ${stray.line} holds a value, but the header comes only on line ${line.line}`,
        "Move the header above it.",
      );
    }
  }
  for (const [delimiter, lines] of heads) {
    const first = lines[stated ? 1 : 0];
    if (!first || !isPlainRow(first)) continue;
    const start: Layout["start"] = stated ? [lines[0]!.next, lines[0]!.line + 1] : [0, 1];
    return { ...PLAIN_LAYOUT, delimiter, start };
  }
  for (const [, lines] of heads) {
    const table = lines.filter(({ cells }) => cells.length > 1);
    if (table.length * 2 <= lines.length || !table.some(({ cells }) => cells.some(isNumeric))) {
      continue;
    }
    const { line, cells } = table[0]!;
    const quoted = JSON.stringify(cells.join(", ").slice(0, 80));
    return new NoValueColumn(
      `no header names a value column and a lane or metric column: line ${line} has ${quoted}`,
      "Give it the header lane,metric,value,unit (unit is optional), or a heading for each column.",
    );
  }
  return undefined;
}
