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
  const { kind, hash, pinned, notes } = result;
  const [what, hashName] = "terminal" in result
    ? [`${kind} chain of ${count(result.length, "receipt")}`, "terminal"]
    : [`${kind}, with verdict ${result.verdict}`, "hash"];
  return [
    `${paint("CONSISTENT", "VALID")}: ${visible(name)}: ${what}`,
    `  ${hashName} ${hash}${pinned ? " (pinned)" : ""}`,
    ...notes.map((note) => `  ${paint("faint", visible(note))}`),
  ].join("\n") + "\n";
}
