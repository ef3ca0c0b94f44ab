/** Keeps users' text inert where people will read it. */
import { escapeUnit, withoutLogCommands } from "./json/string.ts";

/** Control codes, line separators, direction overrides, non-characters and lone surrogates. */
const UNSAFE =
  // deno-lint-ignore no-control-regex
  /[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff\ud800-\udfff]/gu;

/** GitHub Actions obeys `::` where only white space, or what has no width, comes before it. */
const OPENING_COLONS = /^([^!-~]*):(?=[^ -~]*:)/;

function withoutOpeningCommand(whole: string, before: string): string {
  // Built here because Unicode properties are slow to compile.
  const lettered = before !== "" && new RegExp("[\\p{Lu}\\p{Ll}\\p{Lo}]", "u").test(before);
  return lettered ? whole : before + escapeUnit(":");
}

/** `text` on one line, with whatever could move the cursor, reorder text or command CI spelled out. */
export function visible(text: string): string {
  return withoutLogCommands(text.replace(UNSAFE, escapeUnit)).replace(
    OPENING_COLONS,
    withoutOpeningCommand,
  );
}

// deno-lint-ignore no-control-regex
const COLOUR = /\x1b(\[[\d;]{0,40}[A-Za-z]|\(B)/g;

/** `text` without a terminal's codes for colour and for erasing a line. */
export function withoutColours(text: string): string {
  return text.replace(COLOUR, "");
}

/** The longest text with which both start. */
export function sharedStart(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, length);
}
