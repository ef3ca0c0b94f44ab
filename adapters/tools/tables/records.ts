/** Tells what a list of JSON objects is: the items of a data set, the rows of a table, or runs. */
import {
  isNumber,
  isObject,
  type Json,
  type JsonObject,
  toDouble,
} from "../../../core/json/value.ts";
import { describe } from "../../../core/measure/quantity.ts";
import { scalar } from "../timings/values.ts";
import { SYNONYMS } from "./csv_layout.ts";
import { isNumeric } from "./csv_number.ts";
import { IS_CORRECT, scoreOfGrade } from "./grades.ts";
import * as is from "./headings.ts";

/** The keys of objects that hold what the user set. */
export const SETTINGS =
  /^(config|configuration|args|params|parameters|hyperparameters|settings|metadata|meta|env|environment)$/;
/** Text that may be new in each run, and so does not show that two records measure different things. */
const OF_A_RUN =
  /^(run|experiment)_|(^|_)(id|uuid|commit|sha|hash|host|hostname|path|dir|status|error|notes?)$/;

function isReading(key: string): boolean {
  return is.isMeasured(key) ||
    [OF_A_RUN, is.WHEN, is.REPETITION, is.SOURCE].some((name) => name.test(key));
}

/** The first key whose text may say what a record measures. */
export function labelOf(record: JsonObject): string | undefined {
  return Object.keys(record).find((key) =>
    typeof record[key] === "string" && key !== "unit" && !isReading(is.keyOf(key))
  );
}

export function holdsNumber(value: Json | undefined): boolean {
  const pending = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (isNumber(next)) return true;
    if (isObject(next) || Array.isArray(next)) {
      for (const inner of Object.values(next)) pending.push(inner);
    }
  }
  return false;
}

/** The first record's members, with those of the objects in it, as a table has them. */
function membersOf([first]: JsonObject[]): [key: string, at: (record: JsonObject) => Json][] {
  return Object.entries(first!).flatMap(([outer, value]) => {
    const own = (record: JsonObject): Json => record[outer] ?? null;
    if (!isObject(value)) return [[is.keyOf(outer), own]];
    return Object.keys(value).map((inner): [string, (record: JsonObject) => Json] => [
      is.keyOf(inner),
      (record) => (own(record) as JsonObject | null)?.[inner] ?? null,
    ]);
  });
}

/**
 * Whether each record is an item: it has an id and a score, or says only whether it was correct.
 * A bare `id` may as well name a run or a metric, so then the scores must be grades or shares.
 */
export function areItems(records: JsonObject[]): boolean {
  const members = membersOf(records);
  const has = (name: RegExp): boolean => members.some(([key]) => name.test(key));
  const ids = Object.keys(records[0]!).map(is.keyOf).filter((key) => is.ID.test(key));
  const isBare = ids.every((key) => /^(id|uu?id)$/.test(key));
  const isGrade = (value: Json): boolean =>
    /^[01]$/.test(scalar(value) ?? "") || scoreOfGrade(scalar(value) ?? "") !== undefined;
  const isShare = (value: Json): boolean => isNumber(value) && Math.abs(toDouble(value)) <= 1;
  if (ids.length === 0) {
    return members.every(([key, at]) =>
      IS_CORRECT.test(key) ? isGrade(at(records[0]!)) : is.LABEL.test(key)
    ) &&
      has(IS_CORRECT);
  }
  return (has(is.PREDICTED) && has(is.EXPECTED)) || members.some(([key, at]) => {
    const isScore = is.GRADE.test(key) ||
      (is.isMeasured(key) && describe(key, "").kind !== "timing");
    const scores = isScore ? records.map(at).filter((value) => scalar(value) !== undefined) : [];
    if (scores.length === 0) return false;
    return !isBare || scores.every(isGrade) || (scores.every(isShare) && fitTable(records));
  });
}

/** Whether a name, a parameter or some other text shows that the records measure different things. */
export function areDistinct(records: JsonObject[]): boolean {
  const members = membersOf(records);
  const areNumbered = members.some(([key, at]) =>
    is.REPETITION.test(key) &&
    new Set(records.map((each) => scalar(at(each)))).size === records.length
  );
  return members.some(([key, at]) => {
    const first = scalar(at(records[0]!));
    if (records.every((record) => scalar(at(record)) === first)) return false;
    if (is.NAMES.includes(key) || SYNONYMS.metric.split(" ").includes(key)) return true;
    // A table knows what to make of an id, unless it is a hash, which only names the run.
    if (is.ID.test(key)) return !/[\da-f]{7}/i.test(first ?? "") && fitTable(records);
    if (isReading(key)) return false;
    return is.PARAMETER.test(key) || (!areNumbered && first !== undefined && !isNumeric(first));
  });
}

/** Whether a table can hold all the records' numbers: none is in a list, or more than two deep. */
export function fitTable(records: JsonObject[]): boolean {
  const isCell = (value: Json | undefined): boolean => isNumber(value) || !holdsNumber(value);
  return records.every((record) =>
    Object.entries(record).every(([key, value]) =>
      SETTINGS.test(is.keyOf(key)) ||
      (isObject(value) ? Object.values(value).every(isCell) : isCell(value))
    )
  );
}

/** Whether the records under `key` repeat a measurement, so that their places in the list mean nothing. */
export function areRepetitions(records: JsonObject[], key: string): boolean {
  const members = membersOf(records);
  const [, nameOf] = members.find(([own]) => is.NAMES.includes(own)) ?? [];
  if (nameOf) return new Set(records.map((record) => scalar(nameOf(record)))).size < records.length;
  return is.REPETITION.test(key.replace(/s$/, "")) ||
    members.some(([own]) => is.REPETITION.test(own));
}
