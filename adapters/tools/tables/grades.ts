/** Answers that are graded in words. A wrong one is a score of 0, and not a run that failed. */
import { GRADE, ID, keyOf, LABEL } from "./headings.ts";
import { BOOLEAN, type Sheet } from "./sheet.ts";

const RIGHT = /^(true|yes|pass(ed)?|correct|right|accepted|(re)?solved|c)$/i;
const WRONG = /^(false|no|fail(ed)?(:.*)?|incorrect|wrong([ _]answer)?|un(re)?solved|i|n)$/i;
export const IS_CORRECT = /^((is_)?correct|exact_match|em)$/;
const PARTLY = /^(partial(ly[ _]correct)?|p)$/i;

/** The score that a grade stands for, as a cell. */
export function scoreOfGrade(cell: string): string | undefined {
  return RIGHT.test(cell) ? "1" : WRONG.test(cell) ? "0" : PARTLY.test(cell) ? "0.5" : undefined;
}

/** Whether a column holds nothing but grades. Words such as `C` or `right` need a heading to say so. */
export function holdsGrades(key: string, cells: string[], hasIds: boolean): boolean {
  const given = cells.filter((cell) => cell !== "");
  if (given.length === 0 || !given.every(scoreOfGrade)) return false;
  // `P` and `N` by themselves may be positive and negative.
  if (given.every((cell) => /^[pn]$/i.test(cell))) return false;
  // A `result` that is only ever pass or fail may as well say how a run ended.
  const isStatus = /(result|outcome|verdict)$/.test(key) &&
    given.every((cell) => BOOLEAN.test(cell));
  if (hasIds && GRADE.test(key)) return !isStatus;
  return (GRADE.test(key) || key === "status") && given.some((cell) => /correct$/i.test(cell));
}

/** `sheet` with an id for each row, if it has nothing but answers and whether they were correct. */
export function withItemIds(sheet: Sheet): Sheet {
  const keys = sheet.headings.map(keyOf);
  const isOfItems = keys.some((key) => IS_CORRECT.test(key)) &&
    keys.every((key) => IS_CORRECT.test(key) || (LABEL.test(key) && !ID.test(key)));
  const isFlag = (cell: string, at: number): boolean =>
    !IS_CORRECT.test(keys[at] ?? "") || /^[01]?(\.0)?$/.test(cell) || BOOLEAN.test(cell);
  if (!isOfItems || !sheet.rows().every(({ cells }) => cells.every(isFlag))) return sheet;
  const rows = sheet.rows().map(({ line, cells }, at) => ({
    line,
    cells: [`${at + 1}`, ...cells],
  }));
  return { ...sheet, headings: ["idx", ...sheet.headings], written: undefined, rows: () => rows };
}

/** Scores for which the answer is run, so that its crash or its timeout is a wrong answer too. */
const TESTED = /^(is_)?(pass(ed|es)?|(re)?solved)$/;
const SAYS_WRONG =
  /^fail(ed)?\b|wrong|incorrect|assert|mismatch|unresolved|limit exceeded|runtime error|compil/i;
const NEVER_GRADED =
  /rate.?limit|quota|\bapi|connection|^(pending|running|cancel|skip|interrupt|incomplete)/i;

/** Whether a status that is not a known good one only restates the item's `score`, under `key`. */
export function restatesScore(status: string, key: string, score: number): boolean {
  if (NEVER_GRADED.test(status) || Number.isNaN(score)) return false;
  if (score >= 1) return RIGHT.test(status);
  return TESTED.test(key) || SAYS_WRONG.test(status);
}
