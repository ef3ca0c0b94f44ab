/**
 * A bundle, `crosscheck.bundle.v1`: `sides` holds each input, `receipt` their comparison, and `hash`
 * the digest of all the other members in compact ASCII form.
 */
import { checkDocumentSize, parse } from "./json/encoding.ts";
import { withoutLogCommands } from "./json/string.ts";
import { canonicalText } from "./json/writer.ts";
import type { BundledSide } from "./measure/side.ts";
import { sha256 } from "./sha256.ts";

export const BUNDLE_SCHEMA = "crosscheck.bundle.v1";

/** A JSON array. With an `indent`, each item gets a line. */
function arrayOf(items: string[], indent?: string): string {
  if (indent === undefined) return `[${items.join(",")}]`;
  return `[\n${indent}  ${items.join(`,\n${indent}  `)}\n${indent}]`;
}

/**
 * `receipt` is the receipt's text. The sides stay text throughout, since a recording of a million
 * cases takes many times the memory once it is parsed.
 */
export function writeBundle(receipt: string, sides: BundledSide[]): { text: string; hash: string } {
  checkDocumentSize(sides.flat().reduce((sum, { length }) => sum + length, receipt.length));
  const each = (indent?: string): string[] =>
    sides.map((side) => Array.isArray(side) ? arrayOf(side, indent) : side);
  const compact = canonicalText(parse(receipt));
  const hash = sha256(
    `{"receipt":${compact},"schema":"${BUNDLE_SCHEMA}","sides":${arrayOf(each())}}`,
  );
  const text = withoutLogCommands(`{
  "schema": "${BUNDLE_SCHEMA}",
  "receipt": ${receipt.trimEnd().replaceAll("\n", "\n  ")},
  "sides": ${arrayOf(each("    "), "  ")},
  "hash": "${hash}"
}
`);
  checkDocumentSize(text.length);
  return { text, hash };
}
