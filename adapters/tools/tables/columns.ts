/** The columns of a sheet: what each holds, and the roles that it may have. */
import type { Edition } from "../../../core/edition.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import { Refusal } from "../../../core/refusal.ts";
import { readCell, splitSpread } from "./csv_number.ts";
import { BAD, type StatusColumn } from "./csv_status.ts";
import { holdsGrades } from "./grades.ts";
import { ID, isMeasured, keyOf, PERCENTILE, unitOf } from "./headings.ts";
import { BOOLEAN, MAX_COLUMNS, type Sheet } from "./sheet.ts";

/** In the order and the words of the note that shows them. */
export const ROLES = [
  "id",
  "names",
  "metric names",
  "conditions",
  "metrics",
  "units",
  "spreads",
  "count",
  "status",
  "repetitions",
  "not used",
] as const;

export interface SheetColumn {
  index: number;
  written: string;
  key: string;
  /** The unit in its heading. */
  unit: string;
  cells: string[];
  /** `flags` are booleans, and `bits` only 0 and 1. */
  holds: "nothing" | "text" | "flags" | "bits" | "integers" | "numbers";
  /** Whether its heading, or a unit of time in its cells, shows it to be measured. */
  measured: boolean;
  /** Set if its flags are grades in words, such as `incorrect`. */
  graded?: boolean;
  role?: typeof ROLES[number];
  /** Whether the policy gave it its role. */
  asked?: boolean;
  /** For a metric, the column of its standard deviation. */
  spread?: SheetColumn;
  /** Set for a metric that is left out by default. */
  minor?: boolean;
  status?: StatusColumn;
}

/** What stands where a number could not be had. */
const ABSENT = /^(|-+|—|n\/?a|-?nan|-?inf(inity)?|none|null|#.*|error|time(d )?out|oom|dnf)$/i;

/** Headings under which `FAILED` is a score of 0, and not a measurement that is missing. */
const JUDGED = /correct|pass|success|solved|resolved|match|(^|_)em$/;

function contents(cells: string[]): Pick<SheetColumn, "holds"> & { timed: boolean } {
  let given = 0, flags = 0, numbers = 0, whole = true, bits = true, timed = false;
  for (const text of cells) {
    if (ABSENT.test(text)) continue;
    given++;
    const { value = NaN, unit } = readCell(splitSpread(text)[0]) ?? {};
    if (Number.isNaN(value)) {
      if (BOOLEAN.test(text)) flags++;
      continue;
    }
    numbers++;
    whole &&= Number.isInteger(value);
    bits &&= value === 0 || value === 1;
    timed ||= unit !== undefined && !/b$/i.test(unit);
  }
  if (given === 0) return { holds: "nothing", timed };
  if (flags > 0 && bits && flags + numbers === given) return { holds: "flags", timed };
  if (numbers * 2 < given) return { holds: "text", timed: false };
  return { holds: bits ? "bits" : whole ? "integers" : "numbers", timed };
}

export function isNumbers({ holds }: SheetColumn): boolean {
  return holds === "bits" || holds === "integers" || holds === "numbers";
}

export function columnsOf(sheet: Sheet, edition: Edition): SheetColumn[] {
  if (sheet.headings.length > MAX_COLUMNS) {
    throw new Refusal(`the table has more than ${MAX_COLUMNS} columns`);
  }
  const hasIds = sheet.headings.some((heading) => ID.test(keyOf(heading)));
  return sheet.headings.map((heading, index): SheetColumn => {
    const cells = sheet.rows().map((row) => row.cells[index] ?? "");
    const { holds, timed } = contents(cells);
    const written = heading || `column_${index + 1}`, unit = unitOf(written);
    const key = keyOf(written);
    const measured = timed || isMeasured(written) || (edition >= 3 && PERCENTILE.test(written));
    if (edition >= 3 && holdsGrades(key, cells, hasIds)) {
      return { index, written, key, unit, cells, holds: "flags", measured: true, graded: true };
    }
    // A column in which every run failed is still a metric, and not a condition.
    const failed = measured && (holds === "text" || holds === "flags") && !JUDGED.test(key) &&
      (unit !== "" || cells.some((cell) => BAD.test(cell)));
    return { index, written, key, unit, cells, holds: failed ? "nothing" : holds, measured };
  });
}

export function withRole(columns: SheetColumn[], ...roles: SheetColumn["role"][]): SheetColumn[] {
  return columns.filter(({ role }) => roles.includes(role));
}

export function unassigned(columns: SheetColumn[]): SheetColumn[] {
  return withRole(columns, undefined);
}

/** Into how many groups `by` divides the rows. */
export function groupCount(by: SheetColumn[]): number {
  const seen = new NameMap<true>();
  by[0]?.cells.forEach((_, row) =>
    seen.set(JSON.stringify(by.map(({ cells }) => cells[row])), true)
  );
  return seen.size || 1;
}

/** Notes which columns were read as what. */
export function noteRoles(run: RunBuilder, roles: [role: string, headings: string[]][]): void {
  const parts = roles.filter(([, headings]) => headings.length > 0)
    .map(([role, headings]) => `${role}: ${headings.join(", ")}`);
  run.remarks.notes.add(`The columns were read as ${parts.join("; ")}.`);
}
