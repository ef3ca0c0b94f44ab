/**
 * A bundle, `crosscheck.bundle.v1`: `sides` holds each input, `receipt` their comparison, and `hash`
 * the digest of all the other members in compact ASCII form.
 */
import { createHash } from "node:crypto";
import { checkDocumentSize, parse } from "./json/encoding.ts";
import { withoutLogCommands } from "./json/string.ts";
import { canonicalText } from "./json/writer.ts";
import type { BundledSide } from "./measure/side.ts";

export const BUNDLE_SCHEMA = "crosscheck.bundle.v1";

/** A JSON array with a line for each item. */
function arrayOf(items: string[], indent: string): string {
  return `[\n${indent}  ${items.join(`,\n${indent}  `)}\n${indent}]`;
}

/** Hashed piece by piece, since the compact text would be a second copy of every side. */
function hashOf(receipt: string, sides: BundledSide[]): string {
  const hash = createHash("sha256");
  const add = (value: BundledSide | BundledSide[]): void => {
    if (!Array.isArray(value)) return void hash.update(value);
    hash.update("[");
    for (const [at, item] of value.entries()) {
      if (at > 0) hash.update(",");
      add(item);
    }
    hash.update("]");
  };
  add(`{"receipt":${canonicalText(parse(receipt))},"schema":"${BUNDLE_SCHEMA}","sides":`);
  add(sides);
  return hash.update("}").digest("hex");
}

/**
 * `receipt` is the receipt's text. The sides stay text throughout, since a recording of a million
 * cases takes many times the memory once it is parsed.
 */
export function writeBundle(receipt: string, sides: BundledSide[]): { text: string; hash: string } {
  checkDocumentSize(sides.flat().reduce((sum, { length }) => sum + length, receipt.length));
  const hash = hashOf(receipt, sides);
  const each = sides.map((side) => Array.isArray(side) ? arrayOf(side, "    ") : side);
  const text = withoutLogCommands(`{
  "schema": "${BUNDLE_SCHEMA}",
  "receipt": ${receipt.trimEnd().replaceAll("\n", "\n  ")},
  "sides": ${arrayOf(each, "  ")},
  "hash": "${hash}"
}
`);
  checkDocumentSize(text.length);
  return { text, hash };
}
