/** The result of `verify`, as text or as a line of JSON. */
import type { Broken, Intact } from "../api/verify.ts";
import { count } from "../core/explanation.ts";
import { escapeUnit } from "../core/json/string.ts";
import { visible } from "../core/text.ts";
import { painter } from "./terminal.ts";

/** One line of ASCII JSON. */
export function verificationJson(result: Intact | Broken, path?: string): string {
  return JSON.stringify({ path, ...result }).replace(/[\x7f-\uffff]/g, escapeUnit) + "\n";
}

export function verificationText(result: Intact | Broken, name: string, colour: boolean): string {
  const paint = painter(colour);
  if (!result.valid) {
    const hint = result.hint ? ` ${result.hint}` : "";
    return `${paint("INVALID", "INVALID")}: ${visible(`${name}: ${result.reason}.${hint}`)}\n`;
  }
  const { kind, length, verdict, hash, pinned, notes } = result;
  const what = length === undefined ? kind : `${kind} chain of ${count(length, "receipt")}`;
  return [
    `${paint("CONSISTENT", "VALID")}: ${visible(name)}: ${what}${
      verdict ? `, with verdict ${verdict}` : ""
    }`,
    `  ${length === undefined ? "hash" : "terminal"} ${hash}${pinned ? " (pinned)" : ""}`,
    ...notes.map((note) => `  ${paint("faint", visible(note))}`),
  ].join("\n") + "\n";
}
