/** Extends the chain in a file, safely against crashes and against other writers. */
import { detectEncoding } from "../core/json/encoding.ts";
import { readDocument } from "../host/input.ts";
import { updateFile } from "../host/locked_update.ts";

/** `text` in the encoding of `original`, with a byte order mark if that had one. */
function encodeLike(original: Uint8Array, text: string): Uint8Array {
  const marked = original[0]! >= 0xef ? `\ufeff${text}` : text, encoding = detectEncoding(original);
  if (encoding === "utf-8") return new TextEncoder().encode(marked);
  const view = new DataView(new ArrayBuffer(2 * marked.length));
  for (let at = 0; at < marked.length; at++) {
    view.setUint16(2 * at, marked.charCodeAt(at), encoding === "utf-16le");
  }
  return new Uint8Array(view.buffer);
}

/** `extend` gets the file's bytes, if there is one, while no other writer can change them. */
export function extendFile<Made extends { text: string }>(
  path: string,
  extend: (original: Uint8Array | undefined) => Made,
): Made {
  let made: Made;
  updateFile(path, (exists) => {
    const original = exists ? readDocument(path) : undefined;
    made = extend(original);
    return encodeLike(original ?? new Uint8Array(), made.text);
  });
  return made!;
}
