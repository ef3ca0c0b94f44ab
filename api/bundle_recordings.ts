/** The bundle of recordings that have just been judged. `bundle` would judge them again, and hold every case. */
import { createHash } from "node:crypto";
import { BUNDLE_SCHEMA } from "./documents.ts";
import { checkDocumentSize, parse } from "../core/json/encoding.ts";
import { withoutLogCommands } from "../core/json/string.ts";
import { canonicalText } from "../core/json/writer.ts";

/** Has the members and the hash that `bundle` gives. `recordings` are JSON Lines, in ASCII. */
export function bundleOf(receipt: string, recordings: string[]): { text: string; hash: string } {
  checkDocumentSize(recordings.reduce((sum, { length }) => sum + length, receipt.length));
  const sides = recordings.map((text) => text.trimEnd().split("\n"));
  const body = canonicalText({ receipt: parse(receipt), schema: BUNDLE_SCHEMA, sides: [] });
  const opening = body.slice(0, -"]}".length), digest = createHash("sha256").update(opening);
  for (const [side, lines] of sides.entries()) {
    for (const [at, line] of lines.entries()) {
      digest.update((at > 0 ? "," : side > 0 ? "],[" : "[") + canonicalText(parse(line)));
    }
  }
  const hash = digest.update("]]}").digest("hex");
  const listed = sides.map((lines) => `[\n${lines.join(",\n")}\n]`).join(",");
  const text = withoutLogCommands(`${opening}${listed}],"hash":"${hash}"}\n`);
  checkDocumentSize(text.length);
  return { text, hash };
}
