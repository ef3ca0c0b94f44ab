/** The columns of a log that were read off as it ran. They were not set, so they name no lane. */
import { groupCount, type SheetColumn, unassigned, withRole } from "./columns.ts";
import * as is from "./headings.ts";

const MOMENT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/;
/** Seconds or milliseconds since 1970. A large count looks the same, so this only ever leads to asking. */
const EPOCH = /^1[4-9]\d{8}(\d{3}|\.\d+)?$/;

function isSource({ key, holds }: SheetColumn): boolean {
  return is.SOURCE.test(key) || (holds === "text" && /^(thread|worker)$/.test(key));
}

/** When a row was taken, or by which thread, only tells samples apart, unless nothing else names it. */
export function findSources(columns: SheetColumn[]): void {
  for (const column of unassigned(columns)) {
    const isMoment = column.holds === "text" && column.cells.every((cell) => MOMENT.test(cell));
    if (isMoment) column.role = "not used";
  }
  const sources = unassigned(columns).filter(isSource);
  const isNamed = withRole(columns, undefined, "names").some((column) =>
    !sources.includes(column) && column.holds === "text" && !is.WHEN.test(column.key)
  );
  for (const column of sources) {
    if (isNamed || /(id|no|index|idx|vu)$/.test(column.key)) column.role = "repetitions";
  }
}

/**
 * In a log, which stamps each row with its time, a column may hold a reading: `pool-3`, or a count
 * of threads as they start. As a condition it would cut the samples of a lane into many lanes.
 */
export function findReadings(columns: SheetColumn[]): SheetColumn[] {
  const names = withRole(columns, "names", "metric names");
  const varies = (column: SheetColumn): boolean =>
    groupCount([...names, column]) > groupCount(names);
  const isStamp = ({ key, cells }: SheetColumn): boolean =>
    is.WHEN.test(key) || cells.every((cell) => MOMENT.test(cell) || EPOCH.test(cell));
  if (!columns.some((column) => isStamp(column) && varies(column))) return [];
  const varying = withRole(columns, "conditions")
    .filter((column) => !column.asked && !is.NAMES.includes(column.key) && varies(column));
  const isSerial = ({ holds, cells }: SheetColumn): boolean =>
    holds === "text" && (cells.every((cell) => /^[\da-f-]{8,}$/i.test(cell)) ||
      cells.every((cell) => /[ #_-]\d+$/.test(cell)) &&
        new Set(cells.map((cell) => cell.replace(/\d+/g, ""))).size <= groupCount(names));
  const hasSource = columns.some(isSource) || varying.some(isSerial);
  if (!hasSource || varying.length === 0) return [];
  return [...unassigned(columns).filter(isStamp), ...varying];
}
