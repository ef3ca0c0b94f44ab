/** A table of lane, metric, value and optional unit: one value a row. */
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { noteRoles } from "./columns.ts";
import { ANNOTATION, type Layout, STDDEV } from "./csv_layout.ts";
import { readCell } from "./csv_number.ts";
import { type CsvRow, rowsOf, type TableText } from "./csv_rows.ts";
import { fitting, gather, type Gathered } from "./csv_series.ts";
import { shownStatus } from "./csv_status.ts";
import { ID, keyOf, SOURCE } from "./headings.ts";
import { addSeries, itemSeries, type StatedSpread, warnOfSpread } from "./measures.ts";

type Rows = () => Iterable<CsvRow>;

/** The layout, with each condition whose cells report a failure turned into a status column. */
function withShownStatuses(layout: Layout, rows: Rows): Layout {
  const statuses = [...layout.statuses];
  let all: CsvRow[] | undefined;
  const conditions = layout.conditions.filter(([name, index]) => {
    const cells = (): string[] => (all ??= [...rows()]).map(({ cells }) => cells[index] ?? "");
    const status = shownStatus(name, index, cells);
    if (status) statuses.push(status);
    return !status;
  });
  return { ...layout, statuses, conditions };
}

/** The table read as per-item scores, if it has an id column and its values are such scores. */
function asItems(plain: Layout, rows: Rows, run: RunBuilder): [Gathered, Layout] | undefined {
  const index = plain.header.findIndex((name) => ID.test(name));
  if (index < 0) return undefined;
  const conditions = plain.conditions.filter(([, at]) => at !== index);
  const layout = { ...plain, conditions, item: { index, certain: false } };
  const gathered = gather(rows, layout, run.edition);
  const { size } = itemSeries(gathered.series, layout);
  // An id that was a condition must not pool the rows of the other lanes.
  const pools = conditions.length < plain.conditions.length && size < gathered.series.length;
  return size === 0 || pools ? undefined : [gathered, layout];
}

function noteSpread(layout: Layout, rows: Rows, run: RunBuilder): void {
  const { header, stddev, count, lane, value } = layout;
  const alone = header.findIndex((name) => STDDEV.includes(name));
  if (count >= 0) {
    run.remarks.notes.add(
      `The column ${header[count]} was read as the count of repetitions behind ${header[stddev]}.`,
    );
  } else if (alone >= 0) {
    run.remarks.notes.add(
      `The column ${header[alone]} was not used: it needs a count, in a column n.`,
    );
    const stated = Array.from(rows(), ({ cells }): StatedSpread => {
      const [mean, spread] = [value, alone].map((index) => readCell(cells[index] ?? ""));
      const alike = !spread?.unit || spread.unit === mean?.unit;
      return [cells[lane] ?? "all", mean?.value ?? 0, alike ? spread?.value : undefined];
    });
    if (!layout.headingUnit) warnOfSpread(stated, "Add a column runs with their number.", run);
  }
}

function noteColumns({ series }: Gathered, layout: Layout, run: RunBuilder): void {
  const { header, item } = layout, { notes } = run.remarks;
  if (header.length === 0) {
    notes.add("It has no header, and was read as lane, metric, value and unit.");
  }
  const ignored = header.filter((name, at) =>
    name !== "" && ANNOTATION.test(name) && at !== item?.index
  );
  const hasSamples = series.some(({ samples }) => samples.length > 1);
  if (item === undefined && ignored.length > 0 && hasSamples) {
    notes.add(`Rows that differ only in ${ignored.join(", ")} were read as samples.`);
    return;
  }
  const unused = ignored.filter((name) => !STDDEV.includes(name));
  if (item === undefined && unused.length === 0) return;
  noteRoles(run, [
    ["id", header.filter((_, at) => at === item?.index)],
    ["names", header.filter((_, at) => at === layout.lane)],
    ["conditions", layout.conditions.map(([name]) => name)],
    ["values", [header[layout.value]!]],
    ["not used", unused],
  ]);
}

/** The layout, without the conditions that only tell which thread or request a row came from. */
function withoutSources(layout: Layout, run: RunBuilder): Layout {
  const conditions = layout.conditions.filter(([name]) => {
    if (!SOURCE.test(keyOf(name))) return true;
    run.remarks.notes.add(`Rows that differ only in ${name} were read as samples.`);
    return false;
  });
  return { ...layout, conditions };
}

export function readLong(file: TableText, written: Layout, run: RunBuilder): void {
  const found = run.edition >= 3 && written.lane >= 0 ? withoutSources(written, run) : written;
  const rows: Rows = () => fitting(rowsOf(file, found.delimiter, ...found.start), found.width, run);
  const plain = run.edition >= 2 ? withShownStatuses(found, rows) : found;
  const [gathered, layout] = (run.edition >= 2 ? asItems(plain, rows, run) : undefined) ??
    [gather(rows, plain, run.edition), plain];
  addSeries(gathered, layout, run);
  noteSpread(layout, rows, run);
  noteColumns(gathered, layout, run);
}
