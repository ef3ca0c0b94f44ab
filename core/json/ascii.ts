/** Short ASCII strings from bytes, for which a `TextDecoder` call costs more than the decoding. */

const DECODER = new TextDecoder();
const SLOTS = 1024, SLOT_SIZE = 128;
/** The bytes of each text in `recent`, closed by a zero. They compare faster than strings do. */
const recentBytes = new Uint8Array(SLOTS * SLOT_SIZE);
const recent: string[] = new Array(SLOTS).fill("");
const codes: number[][] = [];

/** The text of `bytes[start..end]`, which must all be ASCII. */
export function asciiText(bytes: Uint8Array, start: number, end: number): string {
  if (end - start > 64) return DECODER.decode(bytes.subarray(start, end));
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

/** As {@link asciiText}, for printable text. One seen lately under the same `hash` is shared. */
export function internedText(bytes: Uint8Array, start: number, end: number, hash: number): string {
  const size = end - start;
  if (size >= SLOT_SIZE) return asciiText(bytes, start, end);
  const slot = hash & (SLOTS - 1), known = slot * SLOT_SIZE;
  let at = 0;
  while (at < size && recentBytes[known + at] === bytes[start + at]) at++;
  if (at === size && recentBytes[known + size] === 0) return recent[slot]!;
  for (; at < size; at++) recentBytes[known + at] = bytes[start + at]!;
  recentBytes[known + size] = 0;
  return recent[slot] = asciiText(bytes, start, end);
}
