/** From the bytes of a tool's file to its text and its JSON values. */
import type { Edition } from "../../core/edition.ts";
import { toBytes } from "../../core/json/encoding.ts";
import { Reader } from "../../core/json/reader.ts";
import { START } from "../../core/json/syntax_error.ts";
import type { Json } from "../../core/json/value.ts";
import type { ToolFile } from "./tool.ts";

/** UTF-8, or else Windows-1252, in which spreadsheets and older Windows tools save. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/^\ufeff+/, "");
  } catch {
    // Without `stream`, Node 20 reads it as Latin-1.
    return new TextDecoder("windows-1252").decode(bytes, { stream: true });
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
