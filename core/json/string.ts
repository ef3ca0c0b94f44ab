/** The string rules: what is escaped, and how keys are ordered. */
import { Refusal } from "../refusal.ts";

const SURROGATE = /[\ud800-\udfff]/;
const BEYOND_ASCII = /[\x7f-\uffff]/g;

/** Matches half of a surrogate pair that stands alone. */
export const LONE_SURROGATE = /\p{Surrogate}/gu;

/** One UTF-16 unit as `\uxxxx`. */
export function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/**
 * GitHub Actions, Azure Pipelines and TeamCity obey `##[`, `##vso[` and `##teamcity[` anywhere in a
 * line. .NET's search passes over characters that have no width, so none beyond ASCII breaks one up.
 */
const LOG_COMMAND = /#(?=[\x80-\uffff]*#[A-Za-z\x80-\uffff]*\[)/g;

/** `text` with the first `#` of each CI command escaped. In JSON, that changes no value. */
export function withoutLogCommands(text: string): string {
  return text.includes("#") ? text.replace(LOG_COMMAND, escapeUnit) : text;
}

function isPlain(text: string): boolean {
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit < 0x20 || unit > 0x7e || unit === 0x22 || unit === 0x5c) return false;
  }
  return true;
}

/** `text` as a JSON string, with 0x7F and above escaped if `ascii`. */
export function quote(text: string, ascii: boolean): string {
  if (isPlain(text)) return `"${text}"`;
  // ECMAScript escapes quotes, backslashes and control codes exactly as Python does.
  if (ascii) return JSON.stringify(text).replace(BEYOND_ASCII, escapeUnit);
  if (text.search(LONE_SURROGATE) >= 0) {
    throw new Refusal("a string holds a lone surrogate, which has no UTF-8 form");
  }
  return JSON.stringify(text);
}

/** Orders by code point, as Python does. JavaScript's own order is by UTF-16 unit. */
export function byCodePoint(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  let at = 0;
  while (at < shared && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  if (at === shared) return a.length - b.length;
  // The difference may lie in the second half of a pair.
  const before = at > 0 ? a.codePointAt(at - 1)! - b.codePointAt(at - 1)! : 0;
  return before || a.codePointAt(at)! - b.codePointAt(at)!;
}

/** Sorts `texts` in place by code point. */
export function sortByCodePoint(texts: string[]): string[] {
  if (texts.length > 16) {
    // Without surrogates the runtime's own order is the same, and much faster.
    return texts.some((text) => SURROGATE.test(text)) ? texts.sort(byCodePoint) : texts.sort();
  }
  for (let next = 1; next < texts.length; next++) {
    const text = texts[next]!;
    let at = next;
    for (; at > 0 && byCodePoint(texts[at - 1]!, text) > 0; at--) texts[at] = texts[at - 1]!;
    texts[at] = text;
  }
  return texts;
}

/** The keys of `object` in canonical order. */
export function sortedKeys(object: object): string[] {
  return sortByCodePoint(Object.keys(object));
}

const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Just past the quote that closes the string opened at `start`, or -1 if none does by `end`. */
export function stringEnd(bytes: Uint8Array, start: number, end: number): number {
  for (let at = start + 1; at < end; at++) {
    if (bytes[at] === 0x22) return at + 1;
    if (bytes[at] === 0x5c) at++;
  }
  return -1;
}

/** The text of a string token, quotes included, or `undefined` if it is malformed. */
export function stringFromToken(token: Uint8Array): string | undefined {
  try {
    return JSON.parse(UTF8.decode(token));
  } catch {
    return undefined;
  }
}
