/** What the CSV exports of benchmark tools share. */
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { criticalValues } from "../../../core/stats/student.ts";
import { cutAt } from "../runs.ts";
import type { LaneParameter } from "../timings/lanes.ts";
import type { ToolFile } from "../tool.ts";
import { readCell } from "./csv_number.ts";
import { fitting } from "./csv_series.ts";
import { findSheet, type Sheet } from "./sheet.ts";

/** A row's cell under a heading. */
export type Cells = (heading: string) => string;

/** The file's table, if it has all of `headings`. Edition 1 leaves these files to `csv`. */
export function exportWith(file: ToolFile, headings: RegExp[]): Sheet | undefined {
  if (file.edition < 2 || file.values.length > 0) return undefined;
  const sheet = findSheet(file);
  return headings.every((wanted) => sheet?.headings.some((name) => wanted.test(name)))
    ? sheet
    : undefined;
}

/** Exports that were joined into one file each begin with the header. */
export function exportedRuns(file: ToolFile): ToolFile[] {
  const lines = file.text.split(/\r\n?|\n/).map((line) => line.replace(/^\ufeff/, ""));
  const starts = [...lines.keys()].filter((index) => index > 0 && lines[index] === lines[0]);
  return cutAt(file, lines, findSheet(file)?.above.length === 0 && lines[0] ? starts : []);
}

export function* recordsOf(sheet: Sheet, run: RunBuilder): Generator<[Cells, line: number]> {
  const { headings } = sheet, at = new Map(headings.map((name, index) => [name, index]));
  for (const row of fitting(sheet.rows(), headings.length, run)) {
    yield [(heading) => row.cells[at.get(heading) ?? -1] ?? "", row.line];
  }
}

/** A row's cells under `headings`, as parameters of its lane. `prefix` is left out of their names. */
export function parametersIn(cells: Cells, headings: string[], prefix: RegExp): LaneParameter[] {
  return headings.map((name) => [name.replace(prefix, ""), cells(name) || undefined]);
}

/** Reads a number and its unit. The decimal mark is the point, unless only the comma is proven. */
export function numberReader(
  sheet: Sheet,
  headings: string[],
): (text: string) => [value: number, unit?: string] {
  const marks = new Set(
    sheet.rows().flatMap(({ cells }) =>
      headings.map((name) => readCell(cells[sheet.headings.indexOf(name)] ?? "")?.proves)
    ),
  );
  const thousands = marks.has(",") && !marks.has(".") ? "." : ",";
  return (text) => {
    const { value = NaN, unit, doubt } = readCell(text) ?? {};
    return [doubt === thousands ? Math.round(value * 1000) : value, unit];
  };
}

const critical = criticalValues(0.001);

/** Half the 99.9% interval of a mean of `n` samples, in standard deviations. */
export function margin(n: number): number {
  return critical(n - 1) / Math.sqrt(n);
}
