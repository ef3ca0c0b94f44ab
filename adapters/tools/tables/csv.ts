/** A table as a spreadsheet saves it, with one value a row or a column for each metric. */
import type { Edition } from "../../../core/edition.ts";
import { Refusal } from "../../../core/refusal.ts";
import type { Tool } from "../tool.ts";
import { columnsOf } from "./columns.ts";
import { findLayout, heading, type Layout, NoValueColumn } from "./csv_layout.ts";
import { ID, isMeasured, WHEN } from "./headings.ts";
import { readLong } from "./long.ts";
import { findSheet, type Sheet } from "./sheet.ts";
import { readWide } from "./wide.ts";

/** Whether a column such as `score` is only one of several metrics, and not the table's value. */
function isWide(layout: Layout, sheet: Sheet, edition: Edition): boolean {
  const { metric, header, conditions } = layout;
  if (metric >= 0 || sheet.headings.map(heading).join() !== header.join()) return false;
  // An item that has not `passed` scores 0. It is not a failed run.
  if (header.includes("passed") && header.some((name) => name !== "id" && ID.test(name))) {
    return true;
  }
  if (edition >= 3 && header.some((name) => ID.test(name))) {
    const isScored = header[layout.value] === "score" && layout.statuses.length > 0;
    if (isScored || columnsOf(sheet, edition).some(({ graded }) => graded)) return true;
  }
  const others = conditions.filter(([name, at]) =>
    !WHEN.test(name) && isMeasured(sheet.headings[at]!)
  );
  if (others.length === 0) return false;
  const columns = columnsOf(sheet, edition);
  return others.some(([, at]) => columns[at]!.holds !== "text");
}

export const csv: Tool = {
  name: "csv",
  detect: (file) =>
    file.values.length === 0 &&
    (findLayout(file) !== undefined || (file.edition >= 2 && isResults(findSheet(file)))),
  read(file, run) {
    const layout = findLayout(file), sheet = run.since(2) && findSheet(file);
    if (layout instanceof Refusal && !(sheet && layout instanceof NoValueColumn)) throw layout;
    if (layout === undefined || layout instanceof Refusal) return readWide(sheet!, run);
    const headed = sheet !== undefined && layout.header.length > 0;
    if (headed && (run.asked.columns !== undefined || isWide(layout, sheet, run.edition))) {
      readWide(sheet, run);
    } else readLong(file, layout, run);
  },
};

/** Prose and logs have commas too, so a table that is not plainly one must say what it holds. */
function isResults(sheet: Sheet | undefined): boolean {
  return sheet?.above.length === 0 &&
    sheet.headings.some((name) => ID.test(heading(name)) || isMeasured(name));
}
