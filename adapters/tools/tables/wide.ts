/** A table with a column for each metric. It is reshaped ("melted") to one value a row. */
import { describe } from "../../../core/measure/quantity.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import { Refusal } from "../../../core/refusal.ts";
import { count } from "../../../core/wording.ts";
import { columnsOf, isNumbers, type SheetColumn, withRole } from "./columns.ts";
import { heading, type Layout, PLAIN_LAYOUT, splitUnit } from "./csv_layout.ts";
import { isNumeric, readCell, splitSpread } from "./csv_number.ts";
import type { CsvRow } from "./csv_rows.ts";
import { checkSplit, fitting, gather, refuse, type Series, shown, SUMMARY } from "./csv_series.ts";
import { scoreOfGrade, withItemIds } from "./grades.ts";
import { GRADE, NAMES } from "./headings.ts";
import { addSeries, warnOfSpread } from "./measures.ts";
import { assignRoles, classColumns, noteAssignedRoles } from "./roles.ts";
import { BOOLEAN, type Sheet } from "./sheet.ts";

/** The cells of a melted row that come before its statuses and its conditions. */
const MELTED = ["lane", "metric", "value", "unit", "stddev", "count", "id"];

function meltedLayout(columns: SheetColumn[], delimiter: string): Layout {
  const statuses = withRole(columns, "status"), conditions = withRole(columns, "conditions");
  const after = MELTED.length + statuses.length;
  return {
    ...PLAIN_LAYOUT,
    delimiter,
    header: MELTED,
    width: after + conditions.length,
    melted: true,
    stddev: 4,
    count: 5,
    item: withRole(columns, "id").length > 0 ? { index: 6, certain: true } : undefined,
    statuses: statuses.map(({ key, status }, at) => [key, MELTED.length + at, status![2]]),
    conditions: conditions.map(({ written }, at) => [heading(written), after + at]),
  };
}

/** Each metric's name. It keeps its unit only if another differs from it in nothing else. */
function metricNames(metrics: SheetColumn[]): string[] {
  const bare = metrics.map(({ written }) => splitUnit(written)[0]), seen = new NameMap<true>();
  return metrics.map(({ written }, at) => {
    const name = bare.indexOf(bare[at]!) === bare.lastIndexOf(bare[at]!) ? bare[at]! : written;
    if (seen.has(name)) throw new Refusal(`two columns are named ${name}`, "Rename or remove one.");
    seen.set(name, true);
    return name;
  });
}

/** The multiple of the standard deviation in a heading such as `2*Stdev`. */
function multipleOf({ key }: SheetColumn): number {
  return Number(/^([1-9])_/.exec(key)?.[1] ?? 1);
}

/** `1000.0` and `1,000` as `1000`, so that the program that saved a table does not rename its lanes. */
function plainInteger(text: string): string {
  if (/^[1-9]\d{0,2}([, ]\d{3})+$/.test(text)) return text.replace(/\D/g, "");
  return text.replace(/^(\d+)[.,]0$/, "$1");
}

/** `path` stands before each lane's name. With `hasNulls`, an empty cell is one that does not apply. */
function* melt(
  rows: CsvRow[],
  columns: SheetColumn[],
  path: string[],
  hasNulls: boolean,
): Generator<CsvRow> {
  const metrics = withRole(columns, "metrics"), names = metricNames(metrics);
  const [id, named, units, counts] = (["id", "metric names", "units", "count"] as const)
    .map((role) => withRole(columns, role)[0]);
  const lanes = withRole(columns, "names");
  const carried = [...withRole(columns, "status"), ...withRole(columns, "conditions")];
  const takesUnit = names.map((name) => {
    const { kind, better } = describe(name, "");
    return units?.key === "time_unit"
      ? /time/i.test(name)
      : kind !== "score" || better === undefined;
  });
  for (const { line, cells } of rows) {
    const cell = (column: SheetColumn | undefined): string =>
      column ? cells[column.index] ?? "" : "";
    const label = (column: SheetColumn | undefined): string =>
      column && isNumbers(column) ? plainInteger(cell(column)) : cell(column);
    const parts = [...path, ...lanes.map(label)];
    const lane = parts.length === 0 ? "all" : parts.join("/");
    const rest = carried.map(label);
    for (const [at, metric] of metrics.entries()) {
      const { spread } = metric, [text, beside = ""] = splitSpread(cell(metric));
      const alone = metrics.length === 1 || metric.key === "value";
      const name = !named ? names[at]! : cell(named) + (alone ? "" : ` ${names[at]}`);
      const isFlag = metric.holds === "flags" && (metric.graded || BOOLEAN.test(text));
      // One item without a score is a gap in the mean, whatever the other side has.
      const isNull = hasNulls && (id === undefined || metric.holds === "nothing");
      const value = (isFlag ? scoreOfGrade(text) : text) || (isNull ? "n/a" : "");
      const unit = metric.unit || (takesUnit[at] ? cell(units) : "");
      let stddev = spread ? cell(spread) : beside;
      if (spread?.unit && isNumeric(stddev) && !readCell(stddev)!.unit) stddev += ` ${spread.unit}`;
      const n = spread && stddev !== "" ? cell(counts) : "";
      yield { line, cells: [lane, name, value, unit, stddev, n, label(id), ...rest] };
    }
  }
}

/** Adds the column `correct` to a table of items that only has their classes. */
function judgeClasses(rows: CsvRow[], columns: SheetColumn[], run: RunBuilder): CsvRow[] {
  const classes = classColumns(columns), index = columns.length;
  const scored = withRole(columns, "metrics").some(({ minor, measured, asked }) =>
    !minor && (measured || asked)
  );
  if (!classes || scored || withRole(columns, "id").length === 0) return rows;
  const [predicted, expected] = classes;
  const correct = { written: "correct", unit: "", holds: "bits", role: "metrics" } as const;
  columns.push({ ...predicted, ...correct, index });
  run.remarks.notes.add(
    `An item is correct where ${predicted.written} equals ${expected.written}.`,
  );
  return rows.map(({ line, cells }) => {
    const [given = "", right] = classes.map((column) => cells[column.index]);
    const score = right ? `${Number(given === right)}` : "";
    return { line, cells: Object.assign([...cells], { [index]: score }) };
  });
}

/** The rows that hold results. */
function resultRows(sheet: Sheet, columns: SheetColumn[], run: RunBuilder): CsvRow[] {
  const table = { ...sheet, header: columns.map(({ key }) => key), width: columns.length };
  const values = withRole(columns, "metrics").map(({ index }) => index);
  const keys = withRole(columns, "id", "names"), perItem = withRole(columns, "id").length > 0;
  const stray = sheet.above.find(({ cells }) => values.some((index) => isNumeric(cells[index])));
  if (stray && stray.cells.length >= columns.length) {
    refuse(stray.line, "it holds a value, but the header comes later", "Move the header above it.");
  }
  if (sheet.above.length > 0) {
    run.remarks.notes.add(`Skipped ${count(sheet.above.length, "line")} above the header.`);
  }
  return [...fitting(sheet.rows(), table.width, run)].filter((row, at, { length }) => {
    const { line, cells } = row, blank = keys.find(({ index }) => !cells[index]);
    checkSplit(row, table, values);
    const isLastWord = perItem && at === length - 1 && /^\p{L}+$/u.test(cells[0]!);
    if (SUMMARY.test(cells[0]!) && (blank || isLastWord)) {
      run.skip(`line ${line}`, "a summary row");
      return false;
    }
    if (blank === undefined) return true;
    if (perItem || values.some((index) => isNumeric(cells[index]))) {
      refuse(line, `it has no ${blank.written}`, "Fill in the cell, or remove the row.");
    }
    run.skip(`line ${line}`, `a line of text: ${shown(cells.join(" ").trim())}`);
    return false;
  });
}

/** A column that names the lanes only for being the first of text may yet be an outcome. */
function tallyNames(all: Series[], columns: SheetColumn[], run: RunBuilder): void {
  const [name] = withRole(columns, "names");
  if (!name || name.asked || NAMES.includes(name.key) || withRole(columns, "id").length > 0) return;
  for (const { lane, metric, samples } of all) {
    const within = GRADE.test(name.key) ? "all" : undefined;
    run.tally(within, metric.toLowerCase(), heading(name.written), lane, samples.length);
  }
}

/** `path` leads to the table, where it is only a part of a file. */
export function readWide(given: Sheet, run: RunBuilder, path: string[] = []): void {
  const sheet = run.edition >= 3 && !run.asked.columns ? withItemIds(given) : given;
  const columns = columnsOf(sheet, run.edition);
  assignRoles(columns, run.asked.columns ?? {}, run.edition);
  const rows = judgeClasses(resultRows(sheet, columns, run), columns, run);
  noteAssignedRoles(columns, run);
  const layout = meltedLayout(columns, sheet.delimiter), metrics = withRole(columns, "metrics");
  const hasNulls = run.edition >= 3 && sheet.hasNulls === true;
  const gathered = gather(() => melt(rows, columns, path, hasNulls), layout, run.edition);
  const byName = new NameMap(metricNames(metrics).map((name, at) => [name, metrics[at]!]));
  for (const series of gathered.series) {
    const { spread } = byName.get(series.metric) ?? metrics[0]!;
    const multiple = spread ? multipleOf(spread) : 1;
    if (series.stddev !== undefined) series.stddev /= multiple;
    series.variance /= multiple * multiple;
  }
  if (run.edition >= 3) tallyNames(gathered.series, columns, run);
  warnOfSpread(
    gathered.series.filter(({ samples, count }) => samples.length === 1 && count === undefined)
      .map(({ lane, samples, stddev }) => [lane, samples[0]!, stddev]),
    "Add a column runs with their number.",
    run,
  );
  addSeries(gathered, layout, run, (metric) => {
    const column = byName.get(metric);
    return column?.asked ? true : column?.minor ? false : undefined;
  });
}
