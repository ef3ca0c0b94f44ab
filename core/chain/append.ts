/** Adds receipts to the text of a chain, in its own layout, leaving what is there as it is. */
import type { JsonObject } from "../json/value.ts";
import { canonicalText, fileText } from "../json/writer.ts";

/** `text`, which holds a verified chain of `length`, followed by `receipts`. */
export function appendReceipts(text: string, length: number, receipts: JsonObject[]): string {
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const items = (): string => fileText(receipts).slice(1).replaceAll("\n", lineEnd);
  const body = text.trim();
  if (body.startsWith("[")) return `${text.trimEnd().slice(0, -1).trimEnd()},${items()}`;
  if (length === 1 && body.includes("\n")) return `[${lineEnd}${body},${items()}`;
  const lines = receipts.map((receipt) => canonicalText(receipt) + lineEnd);
  return (text.endsWith("\n") ? text : text + lineEnd) + lines.join("");
}
