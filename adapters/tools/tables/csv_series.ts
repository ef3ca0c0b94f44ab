/** Gathers a table's rows into series: the values that share a lane, a metric and all conditions. */
import type { Edition } from "../../../core/edition.ts";
import { named } from "../../../core/measure/names.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { readUnit, type Unit } from "../../../core/measure/units.ts";
import { NameMap } from "../../../core/name_map.ts";
import { Refusal } from "../../../core/refusal.ts";
import { heading, type Layout, splitUnit } from "./csv_layout.ts";
import { type Cell, isNumeric, type Mark, readCell } from "./csv_number.ts";
import type { CsvRow } from "./csv_rows.ts";
import { endingOf } from "./csv_status.ts";

export interface Series {
  lane: string;
  metric: string;
  /** The cells of the layout's condition columns. */
  conditions: string[];
  /** The base unit of `samples`, and the first line that has it. */
  unit?: [base: string, line: number];
  samples: number[];
  /** The count that the first row states. */
  count?: number;
  /** The standard deviation that the last row states, in the base unit. */
  stddev?: number;
  /** The sum, over the rows, of the variance that each states for its own mean. */
  variance: number;
  /** The item of each row, where the layout has such a column. */
  items: string[];
  /** The first row that failed or has no value. */
  failure?: string;
  /** The first row of a wide table whose cell says that the metric does not apply. */
  inapplicable?: string;
}

export interface Gathered {
  series: Series[];
  /** The rows that give no value, and why. */
  skipped: [subject: string, reason: string][];
}

export const SUMMARY = /^(grand |sub)?(totals?|sum|average|mean)\b/i;
const INAPPLICABLE = /^(n\/a|-{1,3}|[–—])$/i;
const FREE_TEXT = /^(notes?|comments?|remarks?|description)$/;
const QUOTE_HINT = "Quote a number that holds a comma, and give every column a heading.";

export function refuse(line: number, reason: string, hint: string): never {
  throw new Refusal(`line ${line}: ${reason}`, hint);
}

export function shown(text: string): string {
  return JSON.stringify(text.slice(0, 60));
}

/** The rows that fit the header. A few that are too long fail the run, and many are refused. */
export function* fitting(
  rows: Iterable<CsvRow>,
  width: number,
  run: RunBuilder,
): Generator<CsvRow> {
  let first: CsvRow | undefined, balance = 0;
  for (const row of rows) {
    const fits = row.cells.length <= width;
    balance += fits ? 1 : -1;
    if (fits) yield row;
    else first ??= row;
  }
  if (first === undefined) return;
  const reason = `it has ${first.cells.length} cells for ${width} columns`;
  if (balance <= 0) refuse(first.line, reason, QUOTE_HINT);
  run.failRun(`line ${first.line} was not read: ${reason}`);
}

/** Refuses a row in which a comma has split the number at one of `values`. */
export function checkSplit(
  { line, cells, written = cells.length }: CsvRow,
  table: Pick<Layout, "delimiter" | "header" | "written">,
  values: number[],
): void {
  if (table.delimiter !== ",") return;
  for (const index of values) {
    const room = written > (table.written ?? written) ||
      FREE_TEXT.test(table.header[index + 1] ?? "");
    if (!room) continue;
    const joined = `${cells[index]},${cells[index + 1]}`;
    if (/^[-+]?[\d.]+,\d/.test(joined) && isNumeric(joined)) {
      refuse(line, `${shown(joined)} may be one number that its comma has split`, QUOTE_HINT);
    }
  }
}

/** `Time` and `time` are one metric. Other spellings of a name stay apart, and are not pooled. */
function metricOf(written: string): [name: string, unit: string] {
  const [own, unit] = splitUnit(written), { name } = named(own);
  return [name.toLowerCase() === own.toLowerCase() ? name : own, unit];
}

class Gatherer {
  readonly series: Series[] = [];
  readonly skipped: Gathered["skipped"] = [];
  /** The decimal marks that some value proves. */
  readonly proven: Set<Mark> = new Set();
  /** For each mark, the first value that could be read both ways. */
  readonly doubts: Map<Mark, [line: number, text: string]> = new Map();
  readonly #layout: Layout;
  readonly #edition: Edition;
  readonly #thousands: Mark | undefined;
  readonly #byLane = new NameMap<Map<string, Series>>();
  readonly #units = new NameMap<Unit>();
  readonly #metrics = new NameMap<[name: string, unit: string]>();

  constructor(rows: Iterable<CsvRow>, layout: Layout, edition: Edition, thousands?: Mark) {
    [this.#layout, this.#edition, this.#thousands] = [layout, edition, thousands];
    for (const row of rows) this.#add(row);
  }

  #add(row: CsvRow): void {
    const { line, cells } = row, edition = this.#edition;
    const layout = this.#layout, text = cells[layout.value] ?? "";
    const lane = layout.lane < 0 ? "all" : cells[layout.lane] ?? "";
    const written = layout.metric < 0 ? "value" : cells[layout.metric] ?? "";
    const cell = readCell(text), missing = cell ? Number.isNaN(cell.value) : edition >= 2;
    if (missing && cells.length === 1 && /^(#|```)/.test(cells[0]!)) return;
    if (missing && !layout.melted && heading(text) === layout.header[layout.value]) {
      if (cells.map(heading).join() === layout.header.join()) return;
      refuse(line, "a second header has other columns", "Keep one table in a file.");
    }
    if (edition >= 2) checkSplit(row, layout, [layout.value]);
    if (lane === "" || written === "") {
      if (written === "" && SUMMARY.test(lane || cells[0]!)) {
        this.skipped.push([`line ${line}`, "a summary row"]);
        return;
      }
      if (edition >= 2 && cells.length === 1 && /^\S+ \S+ \S/.test(cells[0]!)) {
        this.skipped.push([`line ${line}`, `a line of text: ${shown(cells[0]!)}`]);
        return;
      }
      const reason = `${shown(cells.join(layout.delimiter))} has no ${lane ? "metric" : "lane"}`;
      refuse(line, reason, "Fill in the cell, or remove the row.");
    }
    const ending = endingOf(layout.statuses, cells);
    if (ending === "skipped") {
      this.skipped.push([`${lane} / ${written}`, `skipped on line ${line}`]);
      return;
    }
    if (cell === undefined && edition < 2) {
      refuse(line, `${shown(text)} is not a number`, "Write it plainly, such as 1234.5.");
    }
    const [metric, metricUnit] = this.#metrics.get(written) ??
      this.#metrics.set(written, layout.melted ? [written, ""] : metricOf(written)).get(written)!;
    const series = this.#seriesOf(lane, metric, cells);
    if (layout.item) series.items.push(cells[layout.item.index] ?? "");
    if (cell === undefined || missing || ending !== undefined) {
      const what = ending
        ? `the ${ending[0]} ${shown(cells[ending[1]] ?? "")}`
        : text
        ? shown(text)
        : "an empty value";
      const failure = `line ${line} has ${what}`;
      if (layout.melted && (!layout.item || edition >= 3) && !ending && INAPPLICABLE.test(text)) {
        series.inapplicable ??= failure;
      } else series.failure ??= failure;
      return;
    }
    const stated = cells[layout.unit] || metricUnit || layout.headingUnit;
    const unit = this.#unit(cell.unit ?? stated, line);
    if (cell.unit !== undefined && stated !== "" && this.#unit(stated, line).base !== unit.base) {
      refuse(line, `${shown(text)} is not in ${shown(stated)}`, "Give the row one unit.");
    }
    const [base, first] = series.unit ??= [unit.base, line];
    if (base !== unit.base) {
      refuse(
        line,
        `the unit of ${shown(metric)} in ${shown(lane)} does not convert to that of line ${first}`,
        "Give the rows one kind of unit, or give each quantity its own metric name.",
      );
    }
    series.samples.push(this.#number(cell, text, line) * unit.times / unit.per);
    if (layout.melted ? cells[layout.stddev] : layout.count >= 0) {
      this.#addSpread(series, { line, cells }, this.#unit(stated || cell.unit || "", line));
    }
  }

  /** Reads the count and the standard deviation of a row whose values are in `ofRow`. */
  #addSpread(series: Series, { line, cells }: CsvRow, ofRow: Unit): void {
    const { header, stddevUnit, ...columns } = this.#layout;
    const read = (index: number): [value?: number, unit?: string] => {
      const text = cells[index] ?? "", cell = readCell(text);
      if (cell === undefined || cell.value < 0 || (index === columns.count && cell.unit)) {
        refuse(line, `${shown(text)} is no ${header[index]}`, "Write a plain number, not below 0.");
      }
      return text === "" ? [] : [this.#number(cell, text, line), cell.unit];
    };
    const [count] = read(columns.count), [stddev, written = stddevUnit] = read(columns.stddev);
    const unit = written === "" ? ofRow : this.#unit(written, line);
    // Beside a bare value, 5% may be a share of that value.
    if (unit.base !== ofRow.base || (unit.base === "" && unit.per !== ofRow.per)) {
      refuse(
        line,
        `the ${header[columns.stddev]} is in ${shown(written)}`,
        "Give it in the value's unit.",
      );
    }
    if (series.samples.length === 1) series.count = count;
    else if (header[columns.count] === "n" && !Object.is(count, series.count)) {
      refuse(
        line,
        `n differs between the rows of ${shown(series.metric)} in ${shown(series.lane)}`,
        "Name the column runs if it counts repetitions, or size if it is a parameter.",
      );
    }
    series.stddev = stddev === undefined ? undefined : stddev * unit.times / unit.per;
    if (count! >= 2 && series.stddev! > 0) {
      series.variance += series.stddev! * series.stddev! / count!;
    }
    const unusable = count !== undefined && !(count >= 1)
      ? columns.count
      : Number.isNaN(stddev) && count !== 1
      ? columns.stddev
      : -1;
    if (unusable >= 0) {
      series.failure ??= `line ${line} has the ${header[unusable]} ${shown(cells[unusable]!)}`;
    }
  }

  #number(cell: Cell, text: string, line: number): number {
    let { value } = cell;
    if (cell.proves !== undefined) this.proven.add(cell.proves);
    if (cell.doubt !== undefined) {
      if (cell.doubt === this.#thousands) value = Math.round(value * 1000);
      if (!this.doubts.has(cell.doubt)) this.doubts.set(cell.doubt, [line, text]);
    }
    return value;
  }

  #unit(text: string, line: number): Unit {
    const unit = this.#units.get(text);
    if (unit !== undefined) return unit;
    if (isNumeric(text)) refuse(line, `the unit ${shown(text)} is a number`, QUOTE_HINT);
    return this.#units.set(text, readUnit(text === "-" ? "" : text)).get(text)!;
  }

  #seriesOf(lane: string, metric: string, cells: string[]): Series {
    const ofLane = this.#byLane.get(lane) ?? this.#byLane.set(lane, new NameMap()).get(lane)!;
    const conditions = this.#layout.conditions.map(([, index]) => cells[index] ?? "");
    const key = conditions.length === 0 ? metric : JSON.stringify([metric, conditions]);
    let series = ofLane.get(key);
    if (series === undefined) {
      ofLane.set(key, series = { lane, metric, conditions, samples: [], variance: 0, items: [] });
      this.series.push(series);
    }
    return series;
  }
}

/** Refuses a number such as `1,234` unless the rest of the file shows which mark is decimal. */
export function gather(rows: () => Iterable<CsvRow>, layout: Layout, edition: Edition): Gathered {
  const first = new Gatherer(rows(), layout, edition), { proven, doubts } = first;
  // A comma between the cells leaves the point as the decimal mark, unless a value says otherwise.
  if (proven.size === 0 && layout.delimiter === "," && !doubts.has(",")) proven.add(".");
  const [doubt] = doubts.has(",") ? [doubts.get(",")] : doubts.values();
  if (doubt === undefined) return first;
  if (proven.size !== 1) {
    const [line, value] = doubt;
    refuse(
      line,
      `${shown(value)} is ambiguous: its mark may be decimal or separate thousands`,
      `Write ${value.replace(/[.,]/, "")} or ${value.replace(/[.,]\d{3}/, "$&0")}.`,
    );
  }
  const thousands = proven.has(".") ? "," : ".";
  return doubts.has(thousands) ? new Gatherer(rows(), layout, edition, thousands) : first;
}
