/** The wording and position of JSON syntax errors. Lines count from 1, and columns in bytes. */
import { Refusal } from "../refusal.ts";

/** A place in a file. */
export interface Origin {
  line: number;
  column: number;
}

export const START: Origin = { line: 1, column: 1 };

/** The text is not JSON at all, as opposed to JSON that says something wrong. */
export class MalformedJson extends Refusal {}

type Fault = { expected: string } | { problem: string; hint?: string };

/** The place of `bytes[offset]`, given that of `bytes[0]`. */
function placeOf(bytes: Uint8Array, offset: number, origin: Origin): string {
  let line = origin.line, lineStart = 1 - origin.column;
  for (let at = 0; at < offset; at++) {
    if (bytes[at] === 0x0a) [line, lineStart] = [line + 1, at + 1];
  }
  return `line ${line}, column ${offset - lineStart + 1}`;
}

function unexpected(bytes: Uint8Array, offset: number, expected: string): [string, string] {
  if (offset >= bytes.length) {
    return [`expected ${expected} but the input ends`, "The file may be empty or cut short."];
  }
  const ahead = new TextDecoder("utf-8", { ignoreBOM: true })
    .decode(bytes.subarray(offset, offset + 12));
  const found = /^[-+.\w]+|^./su.exec(ahead)![0];
  const hint = /^[-+]?(nan|inf)/i.test(found)
    ? "NaN and Infinity are not JSON. Record a state such as FAILED instead."
    : "Restore the file as its producer wrote it: strict JSON, without comments or trailing commas.";
  return [`expected ${expected} but found ${JSON.stringify(found)}`, hint];
}

/** The refusal for a fault at `bytes[offset]`. */
export function syntaxError(
  bytes: Uint8Array,
  offset: number,
  origin: Origin,
  fault: Fault,
): MalformedJson {
  const [problem, hint] = "expected" in fault
    ? unexpected(bytes, offset, fault.expected)
    : [fault.problem, fault.hint];
  return new MalformedJson(`malformed JSON at ${placeOf(bytes, offset, origin)}: ${problem}`, hint);
}
