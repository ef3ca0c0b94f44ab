/** Works out what each column of a wide table is for, and asks where a guess could mislead. */
import type { Edition } from "../../../core/edition.ts";
import { describe } from "../../../core/measure/quantity.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { readUnit } from "../../../core/measure/units.ts";
import { NameMap } from "../../../core/name_map.ts";
import type { Columns } from "../../../core/policy/reading.ts";
import { Refusal } from "../../../core/refusal.ts";
import { few } from "../../../core/wording.ts";
import {
  groupCount,
  isNumbers,
  noteRoles,
  ROLES,
  type SheetColumn,
  unassigned,
  withRole,
} from "./columns.ts";
import { ANNOTATION, splitUnit, SYNONYMS } from "./csv_layout.ts";
import { isNumeric, readCell } from "./csv_number.ts";
import { shownStatus, statusColumns } from "./csv_status.ts";
import { restatesScore, scoreOfGrade } from "./grades.ts";
import * as is from "./headings.ts";
import { findReadings, findSources } from "./readings.ts";

/** Headings under which an item's score may be told again in words. */
const ENDING = /^(status|result|outcome|verdict)$/;

/** Refuses the table, and suggests a policy that spells out the roles guessed so far. */
function ask(columns: SheetColumn[], reason: string, ignore: SheetColumn[] = []): never {
  for (const column of ignore) column.role = "not used";
  const headings = (role: SheetColumn["role"]): string[] | undefined => {
    const found = withRole(columns, role).map(({ written }) => written);
    return found.length > 0 ? found : undefined;
  };
  const policy = {
    id: headings("id")?.[0],
    names: headings("names"),
    conditions: headings("conditions"),
    metrics: headings("metrics") ?? [],
    ignore: ignore.length > 0 ? ignore.map(({ written }) => written) : undefined,
  };
  throw new Refusal(reason, { do: "name columns", policy: JSON.stringify({ columns: policy }) });
}

function isTiming({ written, unit }: SheetColumn): boolean {
  return describe(written, readUnit(unit).base).kind === "timing";
}

/** Whether the column can be an item's score. */
function isScore(column: SheetColumn): boolean {
  const { key, holds, measured, role, cells } = column;
  if (isTiming(column) || /\d ?[mµμnu]?s$/.test(cells[0] ?? "")) return false;
  if (role !== undefined) return role === "metrics";
  if (holds === "flags") return !is.LABEL.test(key) || measured;
  if (measured) return holds !== "text" && !is.EXPECTED.test(key);
  return (holds === "bits" || holds === "numbers") && !is.LABEL.test(key) &&
    !is.PARAMETER.test(key);
}

/** The columns of the predicted and the expected class, if the table has both. */
export function classColumns(columns: SheetColumn[]): [SheetColumn, SheetColumn] | undefined {
  const [predicted, expected] = [is.PREDICTED, is.EXPECTED].map((name) =>
    columns.find(({ key, holds, asked }) => name.test(key) && holds !== "numbers" && !asked)
  );
  return predicted && expected && [predicted, expected];
}

function isWord(cell: string): boolean {
  return /^\p{L}\D+$/u.test(cell);
}

/** The id of a table of items. Not one that only numbers timings, or rows that have names. */
function itemId(columns: SheetColumn[], edition: Edition): SheetColumn | undefined {
  const ids = unassigned(columns).filter(({ key }) => is.ID.test(key));
  const id = ids.reduce(
    (most, next) => groupCount([next]) > groupCount([most]) ? next : most,
    ids[0]!,
  );
  if (id === undefined) return undefined;
  const timed = columns.some((column) => isNumbers(column) && isTiming(column));
  // Beside timings that a bare id numbers, `success` says whether a run ended well.
  const isStatus = ({ key }: SheetColumn): boolean =>
    timed && id.key === "id" && statusColumns([key]).length > 0;
  const scores = columns.filter((column) => column !== id && isScore(column) && !isStatus(column));
  const judged = scores.filter(({ holds }) => holds === "flags" || holds === "bits");
  if (judged.some(({ measured, asked }) => measured || asked) || classColumns(columns)) return id;
  // Ids such as `cpu` and `memory` name different things, whose mean would hide a change in one.
  if (edition >= 3 && id.key === "id" && judged.length === 0 && id.cells.every(isWord)) {
    return undefined;
  }
  const names = columns.filter(({ key, role }) => role ? role === "names" : is.NAMES.includes(key));
  if (names.length > 0 && groupCount(names) === id.cells.length) return undefined;
  return scores.some(({ measured, asked }) => measured || asked || !timed) ? id : undefined;
}

/** The cells of a column of items that only restate their scores, as `failed: wrong answer` does. */
function restatements(column: SheetColumn, columns: SheetColumn[]): Map<string, boolean> {
  const score = columns.find((other) =>
    other !== column && other.measured && isScore(other) && !ENDING.test(other.key) &&
    (is.GRADE.test(other.key) || describe(other.written, "").better === "higher")
  );
  const found = new NameMap<boolean>();
  score?.cells.forEach((own, row) => {
    const cell = column.cells[row]!;
    const value = readCell(scoreOfGrade(own) ?? own)?.value ?? NaN;
    found.set(cell, (found.get(cell) ?? true) && restatesScore(cell, score.key, value));
  });
  return found;
}

function findStatuses(columns: SheetColumn[], perItem: boolean, edition: Edition): void {
  for (const column of unassigned(columns)) {
    const { key, index, cells, holds } = column;
    const mayRestate = edition >= 3 && perItem;
    if (mayRestate && ENDING.test(key)) {
      const restated = [...restatements(column, columns).values()];
      if (restated.length > 0 && restated.every(Boolean)) column.role = "not used";
    }
    if (column.graded || column.role) continue;
    // An item that did not pass is a score of 0, and an error of 0.03 is a number.
    if (perItem && (holds === "flags" || holds === "bits") && !/error|exit|code/.test(key)) {
      continue;
    }
    if (holds === "numbers" || (holds === "integers" && !/code|exit|^rc$/.test(key))) continue;
    const [known] = statusColumns([key]);
    column.status = known
      ? [key, index, key === "error" ? /^(|0|false|none|null|-)$/i : known[2]]
      : shownStatus(key, index, () => cells);
    if (column.status === undefined) continue;
    column.role = "status";
    if (!mayRestate) continue;
    const good = column.status[2];
    const restated = restatements(column, columns);
    if (!cells.some((cell) => !good.test(cell) && restated.get(cell))) continue;
    column.status[2] = { test: (cell) => good.test(cell) || restated.get(cell) === true };
  }
}

function findSpreads(columns: SheetColumn[]): void {
  // Beside a mean, `Error` is its margin.
  const margin = unassigned(columns).find(({ key }) => key === "error");
  if (margin && columns.some(({ key }) => key === "mean")) margin.role = "not used";
  const spreads = unassigned(columns).filter((column) =>
    column.holds !== "text" && is.DEVIATION.test(column.key)
  );
  const means = withRole(columns, undefined, "metrics").filter(isNumbers)
    .filter((column) => !spreads.includes(column) && !is.EXTREME.test(column.key))
    .map((column) => ({ column, stem: is.stemOf(column.key) }));
  for (const spread of spreads) {
    const stem = is.stemOf(spread.key), free = means.filter(({ column }) => !column.spread);
    const alike = free.filter((mean) =>
      stem === "" ? mean.column.measured || mean.column.asked : mean.stem === stem
    )
      .map(({ column }) => column);
    const averages = alike.filter(({ key }) => is.CENTRE.test(key) && !key.includes("median"));
    const among = averages.length > 0 ? averages : alike;
    const mean = among.findLast(({ index }) => index < spread.index) ?? among[0];
    if (mean === undefined || is.MARGIN.test(spread.key)) spread.role = "not used";
    else [mean.role, mean.spread, spread.role] = ["metrics", spread, "spreads"];
  }
  if (withRole(columns, "spreads").length === 0) return;
  const whole = unassigned(columns).filter(({ holds }) => holds === "integers" || holds === "bits");
  // Beside scores alone, `samples` is the size of the data set.
  const scored = columns.every(({ spread, written }) =>
    !spread || describe(written, "").kind === "score"
  );
  const count = is.COUNTS.filter((name) => !(scored && name.includes("sample"))).map((name) =>
    whole.find(({ key }) => key === name)
  ).find(Boolean);
  // An `n` that varies may be the size of the input.
  if (count && (count.key !== "n" || groupCount([count]) === 1)) count.role = "count";
}

function assignItems(columns: SheetColumn[], id: SheetColumn, edition: Edition): void {
  const rows = id.cells.length, unnamed = withRole(columns, "names").length === 0;
  for (const column of unassigned(columns)) {
    const { key } = column;
    if (is.REPETITION.test(key)) column.role = "repetitions";
    else if (unnamed && is.GROUPS.test(key) && (rows === 1 || groupCount([column]) < rows)) {
      column.role = "names";
    } else if (key === "model" || (edition >= 3 && key === "filter")) column.role = "conditions";
    else if (isScore(column) || (isNumbers(column) && isTiming(column) && !is.WHEN.test(key))) {
      column.role = "metrics";
    } else if (isNumbers(column) && !is.LABEL.test(key) && !is.WHEN.test(key)) {
      [column.role, column.minor] = ["metrics", true];
    }
  }
  const keys = withRole(columns, "id", "names", "conditions", "metric names", "repetitions");
  const rest = unassigned(columns);
  if (groupCount(keys) < rows && !id.asked) {
    const telling = rest.find((column) =>
      !is.LABEL.test(column.key) && groupCount([...keys, column]) === rows
    );
    if (telling !== undefined) telling.role = "conditions";
    ask(
      columns,
      `an id in ${id.written} comes twice, and it is not clear what tells its rows apart`,
    );
  }
  for (const column of rest) column.role = "not used";
  const grades = rest.filter(({ key, holds }) => holds === "text" && is.GRADE.test(key));
  const isScored = withRole(columns, "metrics").some((column) =>
    (column.measured || column.asked) && isScore(column)
  );
  if (edition >= 3 && grades.length > 0 && !isScored && !classColumns(columns)) {
    const which = few(grades.map(({ written }) => written));
    ask(columns, `${which} may hold grades, which can be compared only as numbers`, grades);
  }
  if (withRole(columns, "metrics").some(({ minor }) => !minor) || classColumns(columns)) return;
  ask(columns, "it is not clear which column scores the items");
}

function roleOf(column: SheetColumn): SheetColumn["role"] {
  const { key, holds, measured } = column;
  if (is.REPETITION.test(key)) return "repetitions";
  if (is.WHEN.test(key) || is.MARGIN.test(key)) return "not used";
  if (measured && holds !== "text") return "metrics";
  if (key === "column_1") {
    // An index that pandas wrote only numbers the rows, unless a word such as `macro avg` is in it.
    return column.cells.some((cell) => cell !== "" && !isNumeric(cell)) ? "conditions" : "not used";
  }
  if (key === "id" && holds === "text") return "conditions";
  if (holds === "nothing" || (ANNOTATION.test(key) && !is.EXTREME.test(key))) return "not used";
  if (!isNumbers(column) || is.NAMES.includes(key) || is.ID.test(key)) return "conditions";
  return is.PARAMETER.test(key) || is.EFFORT.test(key) ? "conditions" : undefined;
}

function assignRows(columns: SheetColumn[], edition: Edition): void {
  for (const column of unassigned(columns)) column.role = roleOf(column);
  if (withRole(columns, "names").length === 0) {
    const free = withRole(columns, "conditions").filter(({ asked }) => !asked);
    const name = is.NAMES.map((name) => free.find(({ key }) => key === name)).find(Boolean) ??
      free.find(({ key, holds, measured }) =>
        key === "column_1" || (holds === "text" && !measured)
      );
    if (name !== undefined) name.role = "names";
  }
  if (withRole(columns, "metric names").length > 0 && columns.some(({ key }) => key === "value")) {
    for (const column of unassigned(columns)) column.role = "conditions";
  }
  const readings = edition >= 3 ? findReadings(columns) : [];
  const first = withRole(columns, "metrics")[0]?.index, unknown = unassigned(columns);
  const keys = withRole(columns, "names", "conditions", "metric names", "repetitions");
  const repeats = groupCount(keys) < columns[0]!.cells.length;
  // Taken as a metric, a parameter would pool rows that measure different things.
  const doubtful = unknown.filter((column) =>
    first === undefined ||
    (repeats && (column.index < first || column.holds !== "numbers") &&
      groupCount([...keys, column]) > groupCount(keys))
  );
  for (const column of unknown) {
    column.role = doubtful.includes(column) && column.index < (first ?? 0)
      ? "conditions"
      : "metrics";
  }
  if (doubtful.length + readings.length > 0) {
    const which = few([...doubtful, ...readings].map(({ written }) => written));
    ask(
      columns,
      `it is not clear what was measured and what is a condition, among the columns ${which}`,
      readings,
    );
  }
  if (first === undefined) ask(columns, "no column seems to hold a measurement");
  const metrics = withRole(columns, "metrics");
  const centres = new Set(
    metrics.filter(({ key }) => is.CENTRE.test(key)).map(({ key }) => is.stemOf(key)),
  );
  for (const column of metrics) {
    const stem = is.stemOf(column.key);
    column.minor = !column.asked && is.EXTREME.test(column.key) && centres.size > 0 &&
      (stem === "" || centres.has(stem));
  }
}

/** Assigns the roles that the policy states. A missing column is refused, unless it is ignored. */
function applyPolicy(columns: SheetColumn[], policy: Columns): void {
  const give = (name: string, role: SheetColumn["role"]): SheetColumn | undefined => {
    const column = columns.find(({ written }) => written === name) ??
      columns.find(({ written }) => splitUnit(written)[0].toLowerCase() === name.toLowerCase());
    if (column === undefined && role === "not used") return undefined;
    if (column === undefined) {
      throw new Refusal(
        `the policy names the column ${JSON.stringify(name)}, which the table does not have`,
        `It has ${few(columns.map(({ written }) => written))}.`,
      );
    }
    if ((column.role ?? role) !== role) {
      throw new Refusal(`the policy gives the column ${JSON.stringify(name)} two roles`);
    }
    return Object.assign(column, { role, asked: true });
  };
  for (const role of ["names", "conditions", "metrics"] as const) {
    for (const name of policy[role] ?? []) give(name, role);
  }
  if (policy.id !== undefined) give(policy.id, "id");
  for (const name of policy.ignore ?? []) give(name, "not used");
  for (const [metric, spread] of Object.entries(policy.spreads ?? {})) {
    give(metric, "metrics")!.spread = give(spread, "spreads");
  }
}

/** Gives every column a role. */
export function assignRoles(columns: SheetColumn[], policy: Columns, edition: Edition): void {
  applyPolicy(columns, policy);
  for (const column of unassigned(columns)) {
    if (column.holds !== "text" && column.holds !== "nothing") continue;
    if (/^(time_)?units?$/.test(column.key)) column.role = "units";
    else if (SYNONYMS.metric.split(" ").includes(column.key)) column.role = "metric names";
  }
  const id = withRole(columns, "id")[0] ?? itemId(columns, edition);
  if (id !== undefined) id.role = "id";
  findStatuses(columns, id !== undefined, edition);
  if (id !== undefined) return assignItems(columns, id, edition);
  findSpreads(columns);
  if (edition >= 3) findSources(columns);
  assignRows(columns, edition);
}

export function noteAssignedRoles(columns: SheetColumn[], run: RunBuilder): void {
  const shownAs = ({ written, role }: SheetColumn): string => {
    const mean = role === "spreads" && columns.find(({ spread }) => spread?.written === written);
    return mean ? `${written} (of ${mean.written})` : written;
  };
  noteRoles(run, ROLES.map((role) => [role, withRole(columns, role).map(shownAs)]));
}
