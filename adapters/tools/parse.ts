/** From the bytes of a tool's file to its text and its JSON values. */
import type { Edition } from "../../core/edition.ts";
import { toBytes } from "../../core/json/encoding.ts";
import { Reader } from "../../core/json/reader.ts";
import { START } from "../../core/json/syntax_error.ts";
import type { Json } from "../../core/json/value.ts";
import type { ToolFile } from "./tool.ts";

/** Windows-1252 from 0x80 to 0x9F, which not every runtime's decoder has. The rest is Latin-1. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/** UTF-8, or else Windows-1252, in which spreadsheets and older Windows tools save. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/^\ufeff+/, "");
  } catch {
    return new TextDecoder("latin1").decode(bytes).replace(
      /[\x80-\x9f]/g,
      (unit) => WINDOWS_1252[unit.charCodeAt(0) - 0x80]!,
    );
  }
}

/** JSON, or the start of it, as opposed to a log line such as `[INFO] done` or `{'loss': 1}`. */
const OPENS_JSON = /^\s*(\{\s*("|\}|$)|\[\s*([[{]|$))/;

/** Every JSON value of `text`, which must hold nothing else. */
export function allJson(text: string, edition: Edition): ToolFile {
  const reader = new Reader(toBytes(text), START, true), values: Json[] = [];
  do values.push(reader.value()); while (reader.peek() >= 0);
  const { forgave, repeatedKey } = reader;
  return { text, values, edition, strict: values.length === 1 && !forgave, repeatedKey };
}

/** The JSON values that stand on lines of their own. One that is damaged is refused, never skipped. */
export function jsonAmongLogs(text: string, edition: Edition): ToolFile {
  const bytes = toBytes(text), reader = new Reader(bytes, START, true), decoder = new TextDecoder();
  const values: Json[] = [], logLines: string[] = [];
  while (reader.peek() >= 0) {
    const newline = bytes.indexOf(0x0a, reader.at), end = newline < 0 ? bytes.length : newline;
    const line = decoder.decode(bytes.subarray(reader.at, Math.min(end, reader.at + 200)));
    if (OPENS_JSON.test(line)) {
      values.push(reader.value());
      continue;
    }
    logLines.push(line.trimEnd());
    reader.at = end;
  }
  return { text, values, edition, logLines, repeatedKey: reader.repeatedKey };
}
