/** Values to text: the three canonical forms, and an indented one for files that people read. */
import { MAX_DEPTH, MAX_NUMBER_LENGTH } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import { sha256 } from "../sha256.ts";
import { spellNumber } from "./number.ts";
import { quote, sortedKeys, withoutLogCommands } from "./string.ts";
import { isNumber, isObject, type Json, type JsonObject } from "./value.ts";

/**
 * A canonical form: what CPython's `json.dumps(value, sort_keys=True)` prints with compact
 * separators (`compact-ascii`), with those and `ensure_ascii=False` (`compact-utf8`), or with its
 * defaults (`spaced-ascii`).
 */
export type CanonicalForm = "compact-ascii" | "compact-utf8" | "spaced-ascii";

interface Style {
  ascii: boolean;
  comma: string;
  colon: string;
  indent: string;
  keys: (object: object) => string[];
}

const COMPACT: Style = { ascii: true, comma: ",", colon: ":", indent: "", keys: sortedKeys };
const INDENTED: Style = { ...COMPACT, colon: ": ", indent: "  ", keys: Object.keys };
const FORMS: Record<CanonicalForm, Style> = {
  "compact-ascii": COMPACT,
  "compact-utf8": { ...COMPACT, ascii: false },
  "spaced-ascii": { ...COMPACT, comma: ", ", colon: ": " },
};

function writeScalar(value: unknown, style: Style): string {
  if (typeof value === "string") return quote(value, style.ascii);
  if (value === null || typeof value === "boolean") return `${value}`;
  if (!isNumber(value)) {
    const kind = typeof value === "object" ? value.constructor?.name : typeof value;
    throw new Refusal(`a value of type ${kind} has no JSON form`, "Convert it to plain data.");
  }
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new Refusal(`${value} has no JSON form`, "Record a state such as FAILED instead.");
  }
  const text = spellNumber(value);
  if (text.length > MAX_NUMBER_LENGTH) {
    throw new Refusal(`a number is longer than ${MAX_NUMBER_LENGTH} characters`);
  }
  return text;
}

function writeItems(items: unknown[], style: Style, depth: number, inner: string): string {
  const between = style.comma + inner;
  let body = "", text = "";
  for (let at = 0; at < items.length; at++) {
    // A dual receipt lists one source object again for every result.
    if (at === 0 || !Object.is(items[at], items[at - 1])) {
      text = write(items[at], style, depth, inner);
    }
    body += (at === 0 ? inner : between) + text;
  }
  return body;
}

function writeMembers(object: JsonObject, style: Style, depth: number, inner: string): string {
  const parts: string[] = [];
  for (const key of style.keys(object)) {
    const member = object[key];
    if (member !== undefined) {
      parts.push(quote(key, style.ascii) + style.colon + write(member, style, depth, inner));
    }
  }
  return parts.length === 0 ? "" : inner + parts.join(style.comma + inner);
}

function write(value: unknown, style: Style, depth: number, margin: string): string {
  const isList = Array.isArray(value);
  if (!isList && !isObject(value)) return writeScalar(value, style);
  if (depth >= MAX_DEPTH) {
    throw new Refusal(`nesting is deeper than ${MAX_DEPTH} levels, or a value contains itself`);
  }
  const inner = margin + style.indent;
  const body = isList
    ? writeItems(value, style, depth + 1, inner)
    : writeMembers(value, style, depth + 1, inner);
  const end = body === "" ? "" : margin;
  return isList ? `[${body}${end}]` : `{${body}${end}}`;
}

/** Refuses a text that is longer than the runtime's longest string. */
export function withinLongestString(make: () => string): string {
  try {
    return make();
  } catch (error) {
    if (!(error instanceof RangeError && /string length/.test(error.message))) throw error;
    throw new Refusal(
      "the result is too large to write: it passes 512 MiB, the longest text that the runtime holds",
      "Compare fewer sides at once, or split the files.",
    );
  }
}

/** The canonical text of `value`. Refuses what JSON cannot hold. */
export function canonicalText(value: unknown, form: CanonicalForm = "compact-ascii"): string {
  if (!Object.hasOwn(FORMS, form)) throw new TypeError(`Unknown canonical form: ${form}`);
  return withinLongestString(() => write(value, FORMS[form], 0, ""));
}

/** The SHA-256 of the canonical text of `value`. */
export function digest(value: unknown, form: CanonicalForm = "compact-ascii"): string {
  return sha256(canonicalText(value, form));
}

/** `value` as an indented ASCII file that reads back to the same hashes. */
export function fileText(value: unknown): string {
  return withinLongestString(() => withoutLogCommands(write(value, INDENTED, 0, "\n")) + "\n");
}

/** Canonical equality, under which `1`, `1.0` and `true` all differ. Absence equals nothing. */
export function same(a: Json | undefined, b: Json | undefined): boolean {
  if (a === undefined || b === undefined) return false;
  if (Object.is(a, b)) return true;
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length &&
      a.every((item, index) => same(item, b[index]));
  }
  if (!isObject(a) || !isObject(b)) {
    return isNumber(a) && isNumber(b) && spellNumber(a) === spellNumber(b);
  }
  const present = (object: JsonObject): string[] =>
    Object.keys(object).filter((key) => object[key] !== undefined);
  const keys = present(a);
  return keys.length === present(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && same(a[key], b[key]));
}

/** A short rendering of `value` for a message. */
export function brief(value: Json | undefined): string {
  if (value === undefined) return "absent";
  const text = typeof value === "string" ? JSON.stringify(value) : canonicalText(value);
  return text.length > 100 ? `${text.slice(0, 96)}…` : text;
}
