/**
 * A folder of a tool's files as one text, `{"crosscheck_folder": {PATH: TEXT}}`, so that it is
 * hashed, sealed, bundled and uploaded as any file is.
 */
import { sortedKeys } from "../../core/json/string.ts";
import { dig, type Json } from "../../core/json/value.ts";
import { canonicalText } from "../../core/json/writer.ts";
import { string } from "../../core/members.ts";
import { asObject } from "../../core/shape.ts";

const MEMBER = "crosscheck_folder";

export function folderText(files: Iterable<[path: string, text: string]>): string {
  return canonicalText({ [MEMBER]: Object.fromEntries(files) });
}

/** The text of each file, by its path, if `value` is a folder. */
export function filesOf(value: Json | undefined): Map<string, string> | undefined {
  const files = dig(value, MEMBER);
  if (files === undefined) return undefined;
  const texts = asObject(files, MEMBER);
  return new Map(sortedKeys(texts).map((path) => [path, string(texts[path], path)]));
}
