/** Short ASCII strings from bytes, for which a `TextDecoder` call costs more than the decoding. */

const DECODER = new TextDecoder();
const SLOTS = 4096;
const recent: string[] = new Array(SLOTS).fill("");
const codes: number[][] = [];

/** The text of `bytes[start..end]`, which must all be ASCII. */
export function asciiText(bytes: Uint8Array, start: number, end: number): string {
  if (end - start > 32) return DECODER.decode(bytes.subarray(start, end));
  const units = codes[end - start] ??= new Array(end - start).fill(0);
  for (let at = start; at < end; at++) units[at - start] = bytes[at]!;
  return String.fromCharCode.apply(null, units);
}

/** Whether `bytes[start..end]` spell the ASCII `text`. */
export function spells(bytes: Uint8Array, start: number, end: number, text: string): boolean {
  if (text.length !== end - start) return false;
  for (let at = start; at < end; at++) if (bytes[at] !== text.charCodeAt(at - start)) return false;
  return true;
}

/** As {@link asciiText}, but a text seen lately under the same `hash` is shared, not rebuilt. */
export function internedText(bytes: Uint8Array, start: number, end: number, hash: number): string {
  if (end - start > 64) return asciiText(bytes, start, end);
  const slot = hash & (SLOTS - 1), known = recent[slot]!;
  return spells(bytes, start, end, known) ? known : recent[slot] = asciiText(bytes, start, end);
}
