/** Any JSON of numbers. An object is a lane, named by its path, and each number in it a metric. */
import { isNumber, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import { isNotApplicable, notApplicable } from "../../../core/measure/absence.ts";
import { describe } from "../../../core/measure/quantity.ts";
import type { ObservedValue, RunBuilder } from "../../../core/measure/run_builder.ts";
import { readUnit } from "../../../core/measure/units.ts";
import { NameMap } from "../../../core/name_map.ts";
import { Refusal } from "../../../core/refusal.ts";
import { few } from "../../../core/wording.ts";
import { documentsOf } from "../runs.ts";
import { numberOf } from "../scores/shared.ts";
import { numbering } from "../timings/lanes.ts";
import { meanWithSpread, scalar } from "../timings/values.ts";
import type { Tool } from "../tool.ts";
import { splitUnit } from "./csv_layout.ts";
import { readCell } from "./csv_number.ts";
import { shown } from "./csv_series.ts";
import { endingOf, shownStatus, statusColumns } from "./csv_status.ts";
import { scoreOfGrade } from "./grades.ts";
import * as is from "./headings.ts";
import { type StatedSpread, warnOfSpread } from "./measures.ts";
import {
  areDistinct,
  areItems,
  areRepetitions,
  fitTable,
  holdsNumber,
  labelOf,
  SETTINGS,
} from "./records.ts";
import { sheetOfRecords } from "./sheet.ts";
import { readWide } from "./wide.ts";

const MAX_DEPTH = 32;
/** Numbers that say what a file is, or when it was made. */
const BOOKKEEPING =
  /(^|_)(version|schema|revision)$|^(v|format|pid|port|created|updated|(build|run|pr)_(number|id))$/;
const RESULTS = /^(results?|metrics|scores|timings|benchmarks)$/i;
const NO_VALUE = /^(null|n\/a)$/i;

/** What `root` leads to. A key may itself hold dots. */
function atRoot(value: Json, root: string): Json {
  for (let rest = root; rest !== "";) {
    const keys = isObject(value) || Array.isArray(value) ? Object.keys(value) : [];
    const matching = keys.filter((key) => `${rest}.`.startsWith(`${key}.`));
    const [key] = matching.sort((a, b) => b.length - a.length);
    if (key === undefined) {
      const hint = `Where ${JSON.stringify(rest)} should be, it has ${few(keys)}.`;
      const reason = `the policy's root ${JSON.stringify(root)} is not in the file`;
      throw new Refusal(reason, keys.length > 0 ? hint : undefined);
    }
    [value, rest] = [(value as JsonObject)[key]!, rest.slice(key.length + 1)];
  }
  return value;
}

/** Why the object says that its run failed, if it does. */
function failureOf(object: JsonObject, mayBeItem: boolean): string | undefined {
  const isItem = mayBeItem &&
    !Object.keys(object).some((key) => describe(key, "").kind === "timing");
  for (const [written, value] of Object.entries(object)) {
    const key = is.keyOf(written), text = scalar(value);
    // An answer that has not `passed` scores 0, whereas the time of a run that has not is no time.
    if (isItem && key === "passed" && typeof value === "boolean") continue;
    // A number of errors, or of tests passed, is a metric.
    if (text === undefined || (isNumber(value) && !/code|^exit|^rc$/.test(key))) continue;
    const status = statusColumns([key])[0] ?? shownStatus(key, 0, () => [text]);
    if (status === undefined || (key === "error" && value === false)) continue;
    if (endingOf([status], [text]) !== undefined) return `its ${written} is ${shown(text)}`;
  }
}

/** Whether a list says of each item of a data set that it was right or wrong. */
function isOfAnswers(written: string, marks: (string | undefined)[]): boolean {
  const isScore = is.GRADE.test(is.keyOf(written).replace(/s$/, "")) ||
    describe(written, "").kind === "score";
  return isScore && marks.length > 1 && marks.every((mark) => mark === "0" || mark === "1");
}

type Found = [written: string, observed: ObservedValue, unit?: string];

class Walker {
  /** The keys that hold neither a metric nor a spread. */
  readonly declared = new NameMap<true>();
  /** They are declared last, since a table within the file lists those that it lacks as unknown. */
  readonly conditions: Parameters<RunBuilder["field"]>[] = [];
  readonly uncounted: StatedSpread[] = [];
  /** The sorts of number that were met. One is `unread` in a list of lists. */
  readonly #met = new Set<"result" | "unknown" | "unread">();
  readonly #run: RunBuilder;

  constructor(run: RunBuilder) {
    this.#run = run;
  }

  /** Whether a verdict would rest on what was measured. */
  hasResult(): boolean {
    return this.#met.has("result") || (this.#met.has("unknown") && !this.#met.has("unread"));
  }

  walk(object: JsonObject, path: string[], settings = false): void {
    if (path.length > MAX_DEPTH) throw new Refusal(`it is nested more than ${MAX_DEPTH} deep`);
    const lane = path.join("/") || "all";
    const mayBeItem = this.#run.edition >= 3 && path.length > 1;
    const failure = settings ? undefined : failureOf(object, mayBeItem);
    if (failure !== undefined) {
      this.#met.add("result");
      return path.length === 0 ? this.#run.failRun(failure) : this.#run.fail(lane, failure);
    }
    const found: Found[] = [];
    for (const [written, value = null] of Object.entries(object)) {
      const key = is.keyOf(written), inner = [...path, written];
      if (isObject(value)) this.walk(value, inner, settings || SETTINGS.test(key));
      else if (Array.isArray(value) && value.some(isObject)) this.list(value, inner, settings);
      else {
        const aside = settings || [is.WHEN, is.REPETITION, is.ID].some((name) => name.test(key)) ||
          (this.#run.edition >= 3 && BOOKKEEPING.test(key));
        const read = aside ? undefined : this.#observe(written, value, path.at(-1) ?? "");
        if (read !== undefined) found.push([written, ...read]);
        else if (key !== "unit") {
          if (this.#run.edition >= 3 && !aside) this.#other(lane, inner, value);
          if (this.#run.edition >= 3) this.#condition(inner, value, settings);
          this.declared.set(settings ? path.join(".") : written, true);
          const text = Array.isArray(value) ? value.map(scalar).join() : scalar(value);
          if (!is.WHEN.test(key)) this.#run.declare(inner.join("."), text);
        }
      }
    }
    this.#add(lane, path.at(-1) ?? "", found, typeof object.unit === "string" ? object.unit : "");
  }

  /** Keeps what is no metric from hiding a change: a flag, a grade, or a null where a number was. */
  #other(lane: string, path: string[], value: Json): void {
    const written = path.at(-1)!;
    const key = is.keyOf(written);
    if (statusColumns([key]).length > 0) return;
    if (value === null) {
      const failure = notApplicable("it is null");
      this.#run.add(lane, written, { kind: "score", headline: false }, { failure });
    } else if (holdsNumber(value)) {
      this.#met.add("unread");
      this.#run.skip(`${lane} / ${written}`, "a list of lists");
    } else if (
      typeof value === "boolean" ? !key.includes("dirty") : is.GRADE.test(key)
    ) this.conditions.push([path.join("."), scalar(value), "all"]);
  }

  /** What would be a known condition in a table must match here too. */
  #condition(path: string[], value: Json, settings: boolean): void {
    const key = is.keyOf(path.at(-1)!);
    const isParameter = settings && isNumber(value) && is.PARAMETER.test(key) &&
      !BOOKKEEPING.test(key);
    if (isParameter || key === "dataset" || key === "model") {
      this.conditions.push([path.join("."), scalar(value), "all"]);
    } else if (key === "cpu" || key === "gpu") {
      this.conditions.push([path.join("."), scalar(value), "timing"]);
    }
  }

  list(items: Json[], path: string[], settings: boolean): void {
    if (this.#run.edition >= 3 && !settings && path.length > 0 && items.every(isObject)) {
      const repeats = fitTable(items) && items.some(holdsNumber) &&
        areRepetitions(items, is.keyOf(path.at(-1)!));
      if (repeats || areItems(items)) {
        this.#met.add("result");
        return readWide(sheetOfRecords(items), this.#run, path);
      }
    }
    const numbered = numbering();
    for (const [index, item] of items.entries()) {
      const object = isObject(item) ? item : { value: item };
      const name = is.NAMES.map((key) => object[key]).find((value) => typeof value === "string");
      const inner = [...path, numbered(name ?? `${index}`)];
      this.walk(object, inner, settings);
      // Records without names meet by their place, so another order must not go unseen.
      const label = this.#run.edition >= 3 && !settings && name === undefined && labelOf(object);
      if (label) this.conditions.push([label, scalar(object[label]), "all", inner.join("/")]);
    }
  }

  #observe(written: string, value: Json, parent: string): [ObservedValue, string?] | undefined {
    if (isNumber(value)) return [{ value: numberOf(value) }];
    const isNew = this.#run.edition >= 3;
    const isAmongResults = isNew &&
      (is.isMeasured(parent) || RESULTS.test(parent));
    if (Array.isArray(value)) {
      const isNested = isNew && !value.some(isNumber) && holdsNumber(value);
      if (isNested && (isAmongResults || is.isMeasured(written))) {
        return [{ failure: "it is a list of lists, which does not say what its numbers are" }];
      }
      const marks = value.map((each) => scoreOfGrade(scalar(each) ?? "") ?? scalar(each));
      if (isNew && isOfAnswers(written, marks)) {
        return [{ byItem: new NameMap(marks.map((mark, at) => [`${at + 1}`, Number(mark)])) }];
      }
      if (!value.some(isNumber)) return undefined;
      this.#run.remarks.notes.add("A list of numbers was read as repetitions.");
      return [{ samples: value.map(numberOf) }];
    }
    const text = scalar(value) ?? "null", cell = readCell(text);
    // A number in a string is a result if it has a unit of time, or stands among results.
    const isQuoted = isNew && Number.isFinite(cell?.value) &&
      !is.PARAMETER.test(is.keyOf(written)) &&
      (isAmongResults || readUnit(cell!.unit ?? "").base === "s");
    if (!isQuoted && !is.isMeasured(written)) return undefined;
    if (typeof value === "boolean") return [{ value: Number(value) }];
    if (isNew && NO_VALUE.test(text)) return [{ failure: notApplicable(`it is ${text}`) }];
    if (/^(|null|n\/a|-?nan|-?inf(inity)?|error|failed|timeout)$/i.test(text)) {
      return [{ failure: `it is ${text || "empty"}` }];
    }
    if (cell === undefined || Number.isNaN(cell.value)) return undefined;
    return cell.doubt === ","
      ? [{ failure: `${text} is ambiguous` }]
      : [{ value: cell.value }, cell.unit];
  }

  #add(lane: string, parent: string, found: Found[], stated: string): void {
    const values = new NameMap<number>();
    const spreads = new NameMap<number>();
    const uses = new NameMap<number>();
    for (const [written, observed] of found) {
      const key = is.keyOf(written), { name } = describe(splitUnit(written)[0], "");
      uses.set(name, (uses.get(name) ?? 0) + 1);
      if (!("value" in observed)) continue;
      if (is.DEVIATION.test(key) && !is.MARGIN.test(key)) {
        spreads.set(`${is.stemOf(key)} ${is.unitOf(written)}`, observed.value);
      } else values.set(key, observed.value);
    }
    const counted = spreads.size > 0 ? is.COUNTS.find((key) => values.has(key)) : undefined;
    const n = counted === undefined ? undefined : values.get(counted);
    // An object of nothing but nulls is compared only against a side that has numbers there.
    const areNull = found.every(([, own]) => "failure" in own && isNotApplicable(own.failure));
    for (let [written, observed, unit] of found) {
      const key = is.keyOf(written), stem = is.stemOf(key), [bare] = splitUnit(written);
      // In `"latency_ms": {"mean": 3}` the outer key says what the number is.
      const statistic = stem === "" || /^(value|p\d\d+)$/.test(key);
      unit ||= is.unitOf(written) || (statistic ? stated || is.unitOf(parent) : "");
      const { base } = readUnit(unit), own = describe(bare, base);
      const { kind = "score", better } = statistic && own.better === undefined
        ? describe(parent, base)
        : own;
      const isNoise = is.DEVIATION.test(key) || is.MARGIN.test(key) || key === counted;
      const stddev = spreads.get(`${stem} ${is.unitOf(written)}`);
      if (!isNoise && "value" in observed && stddev !== undefined && !/median|min|max/.test(key)) {
        if (n === undefined) this.uncounted.push([lane, observed.value, stddev]);
        observed = meanWithSpread(observed.value, stddev, n);
      }
      const headline = !isNoise && !areNull &&
        !(stem === "" && is.EXTREME.test(key) && values.has("mean"));
      if (is.isMeasured(written) || is.isMeasured(parent) || RESULTS.test(parent)) {
        this.#met.add("result");
      } else if (!is.PARAMETER.test(key) && !is.EFFORT.test(key)) this.#met.add("unknown");
      const quantity = isNoise ? { unit, kind, headline } : { unit, kind, better, headline };
      this.#run.add(lane, uses.get(own.name)! > 1 ? written : own.name, quantity, observed);
    }
  }
}

export const json: Tool = {
  name: "json",
  documentPerRun: true,
  onlyByName: true,
  splitRuns(file, { columns, root }) {
    const { values } = file;
    const areRows = root === undefined && values.every(isObject) &&
      (columns !== undefined || areItems(values) || areDistinct(values));
    return areRows ? [file] : documentsOf(file);
  },
  detect: ({ values }) => values.length > 0,
  read({ values }, run) {
    const roots = values.map((value) => atRoot(value, run.asked.root ?? ""));
    const [only] = roots, records = roots.length === 1 && Array.isArray(only) ? only : roots;
    const isList = records.length > 0 && (roots.length > 1 || records === only);
    const walker = new Walker(run);
    if (isList && records.every(isObject)) {
      const isTable = run.edition < 3 || run.asked.columns !== undefined || areItems(records) ||
        fitTable(records);
      if (isTable) return readWide(sheetOfRecords(records), run);
      walker.list(records, [], false);
    } else if (roots.length > 1) {
      throw new Refusal("the file holds several JSON values, and not all are objects");
    } else walker.walk(isObject(only) ? only : { value: only! }, []);
    if (run.edition >= 3 && !walker.hasResult()) {
      throw new Refusal(
        "the file holds no result",
        "A version, a setting or a list of lists is none. Write each result under its own name.",
      );
    }
    for (const condition of walker.conditions) run.field(...condition);
    run.nameByKeys();
    warnOfSpread(walker.uncounted, "Add a key runs with their number.", run);
    const declared = [...walker.declared.keys()];
    if (declared.length > 0) {
      run.remarks.notes.add(`These keys were not read as metrics: ${few(declared)}.`);
    }
  },
};
