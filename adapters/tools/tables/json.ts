/** Any JSON of numbers. An object is a lane, named by its path, and each number in it a metric. */
import { isNumber, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import { describe } from "../../../core/measure/quantity.ts";
import type { ObservedValue, RunBuilder } from "../../../core/measure/run_builder.ts";
import { readUnit } from "../../../core/measure/units.ts";
import { NameMap } from "../../../core/name_map.ts";
import { Refusal } from "../../../core/refusal.ts";
import { few } from "../../../core/wording.ts";
import { numberOf } from "../scores/shared.ts";
import { numbering } from "../timings/lanes.ts";
import { meanWithSpread, scalar } from "../timings/values.ts";
import type { Tool } from "../tool.ts";
import { splitUnit } from "./csv_layout.ts";
import { readCell } from "./csv_number.ts";
import { shown } from "./csv_series.ts";
import { endingOf, shownStatus, statusColumns } from "./csv_status.ts";
import * as is from "./headings.ts";
import { type StatedSpread, warnOfSpread } from "./measures.ts";
import { sheetOfRecords } from "./sheet.ts";
import { readWide } from "./wide.ts";

const MAX_DEPTH = 32;
/** The keys of objects that hold what the user set. */
const SETTINGS =
  /^(config|configuration|args|params|parameters|hyperparameters|settings|metadata|meta|env|environment)$/;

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
function failureOf(object: JsonObject): string | undefined {
  for (const [written, value] of Object.entries(object)) {
    const key = is.keyOf(written), text = scalar(value);
    // A number of errors, or of tests passed, is a metric.
    if (text === undefined || (isNumber(value) && !/code|^exit|^rc$/.test(key))) continue;
    const status = statusColumns([key])[0] ?? shownStatus(key, 0, () => [text]);
    if (status === undefined || (key === "error" && value === false)) continue;
    if (endingOf([status], [text]) !== undefined) return `its ${written} is ${shown(text)}`;
  }
}

type Found = [written: string, observed: ObservedValue, unit?: string];

class Walker {
  /** The keys that hold neither a metric nor a spread. */
  readonly declared = new NameMap<true>();
  readonly uncounted: StatedSpread[] = [];
  readonly #run: RunBuilder;

  constructor(run: RunBuilder) {
    this.#run = run;
  }

  walk(object: JsonObject, path: string[], settings = false): void {
    if (path.length > MAX_DEPTH) throw new Refusal(`it is nested more than ${MAX_DEPTH} deep`);
    const lane = path.join("/") || "all", failure = settings ? undefined : failureOf(object);
    if (failure !== undefined) {
      return path.length === 0 ? this.#run.failRun(failure) : this.#run.fail(lane, failure);
    }
    const found: Found[] = [];
    for (const [written, value] of Object.entries(object)) {
      const key = is.keyOf(written), inner = [...path, written];
      if (isObject(value)) this.walk(value, inner, settings || SETTINGS.test(key));
      else if (Array.isArray(value) && value.some(isObject)) this.#list(value, inner, settings);
      else {
        const aside = settings || [is.WHEN, is.REPETITION, is.ID].some((name) => name.test(key));
        const read = aside ? undefined : this.#observe(written, value);
        if (read !== undefined) found.push([written, ...read]);
        else if (key !== "unit") {
          this.declared.set(settings ? path.join(".") : written, true);
          const text = Array.isArray(value) ? value.map(scalar).join() : scalar(value);
          if (!is.WHEN.test(key)) this.#run.declare(inner.join("."), text);
        }
      }
    }
    this.#add(lane, path.at(-1) ?? "", found, typeof object.unit === "string" ? object.unit : "");
  }

  #list(items: Json[], path: string[], settings: boolean): void {
    const numbered = numbering();
    for (const [index, item] of items.entries()) {
      const object = isObject(item) ? item : { value: item };
      const name = is.NAMES.map((key) => object[key]).find((value) => typeof value === "string");
      this.walk(object, [...path, numbered(name ?? `${index}`)], settings);
    }
  }

  #observe(written: string, value: Json | undefined): [ObservedValue, unit?: string] | undefined {
    if (isNumber(value)) return [{ value: numberOf(value) }];
    if (Array.isArray(value)) {
      if (!value.some(isNumber)) return undefined;
      this.#run.remarks.notes.add("A list of numbers was read as repetitions.");
      return [{ samples: value.map(numberOf) }];
    }
    if (!is.isMeasured(written)) return undefined;
    if (typeof value === "boolean") return [{ value: Number(value) }];
    const text = scalar(value) ?? "null", cell = readCell(text);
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
      const headline = !isNoise && !(stem === "" && is.EXTREME.test(key) && values.has("mean"));
      const quantity = isNoise ? { unit, kind, headline } : { unit, kind, better, headline };
      this.#run.add(lane, uses.get(own.name)! > 1 ? written : own.name, quantity, observed);
    }
  }
}

export const json: Tool = {
  name: "json",
  documentPerRun: true,
  onlyByName: true,
  detect: ({ values }) => values.length > 0,
  read({ values }, run) {
    const roots = values.map((value) => atRoot(value, run.asked.root ?? ""));
    const [only] = roots, records = roots.length === 1 && Array.isArray(only) ? only : roots;
    if (records.length > 0 && (roots.length > 1 || records === only) && records.every(isObject)) {
      return readWide(sheetOfRecords(records), run);
    }
    if (roots.length > 1) {
      throw new Refusal("the file holds several JSON values, and not all are objects");
    }
    const walker = new Walker(run);
    walker.walk(isObject(only) ? only : { value: only! }, []);
    warnOfSpread(walker.uncounted, "Add a key runs with their number.", run);
    const declared = [...walker.declared.keys()];
    if (declared.length > 0) {
      run.remarks.notes.add(`These keys were not read as metrics: ${few(declared)}.`);
    }
  },
};
