/** A table with a column of commits. The rows of one commit and time are a run, and a table of their own. */
import { NEWEST } from "../../core/edition.ts";
import { timeIn } from "../../core/history/time.ts";
import { isObject } from "../../core/json/value.ts";
import { Remarks } from "../../core/measure/remarks.ts";
import type { ReadingHints } from "../../core/measure/run_builder.ts";
import { grouped } from "../../core/name_map.ts";
import { Refusal, within } from "../../core/refusal.ts";
import { sha256 } from "../../core/sha256.ts";
import { readRun, toolFile } from "../tools/file.ts";
import { csv } from "../tools/tables/csv.ts";
import { heading } from "../tools/tables/csv_layout.ts";
import { findSheet, type Sheet, sheetOfRecords } from "../tools/tables/sheet.ts";
import type { PastRun } from "./past_run.ts";

const COMMIT = /^(git_?)?(commit(_?(id|sha|hash))?|sha1?|rev(ision)?)$/;
const DATE = /^((commit|run)_?)?(date(_?time)?|timestamp|created(_at)?)$/;

function sheetIn(text: string): Sheet | undefined {
  const file = toolFile(text), records = file.values.flat();
  if (records.length === 0) return findSheet(file);
  return records.every(isObject) ? sheetOfRecords(records) : undefined;
}

/** The runs in `text`, if it is such a table. */
export function runsOfTable(text: string, asked: ReadingHints): PastRun[] | undefined {
  const sheet = sheetIn(text), names = sheet?.headings.map(heading) ?? [];
  const commitAt = names.findIndex((name) => COMMIT.test(name));
  if (sheet === undefined || commitAt < 0) return undefined;
  const rows = sheet.rows(), unnamed = rows.find(({ cells }) => !cells[commitAt]);
  if (unnamed !== undefined) throw new Refusal(`line ${unnamed.line} has no commit`);
  // A column called time may well be a metric.
  const timeAt = names.findIndex((name, at) =>
    DATE.test(name) ||
    (name === "time" &&
      rows.every(({ cells }) => /\D\d\d\D/.test(cells[at] ?? "") && timeIn(cells[at]!)))
  );
  const kept = [...names.keys()].filter((at) => at !== commitAt && at !== timeAt);
  const delimiter = sheet.delimiter === "|" ? "," : sheet.delimiter;
  const lineOf = (cells: string[]): string =>
    kept.map((at) => `"${(cells[at] ?? "").replaceAll('"', '""')}"`).join(delimiter);
  const runs = grouped(rows, ({ cells }) => JSON.stringify([cells[commitAt], cells[timeAt]]));
  return [...runs.values()].map((own) => {
    const { line, cells } = own[0]!, commit = cells[commitAt]!, time = cells[timeAt] || undefined;
    // One column alone is no table, so it gets the lane that a table without names has.
    const lines = [sheet.headings, ...own.map((row) => row.cells)].map(lineOf)
      .map((line, at) =>
        kept.length > 1 ? line : `${at === 0 ? "name" : "all"}${delimiter}${line}`
      );
    const table = lines.join("\n") + "\n";
    const file = { text: table, values: [], edition: NEWEST };
    const run = within(
      `the rows of commit ${commit}, from line ${line}`,
      () => readRun(csv, file, new Remarks(), {}, asked),
    );
    return { producer: csv.name, source: sha256(`${time}\n${table}`), commit, time, run };
  });
}
