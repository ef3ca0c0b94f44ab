/**
 * Remembers how an object was transcoded, for when the very same bytes come again. The receipts of
 * a chain nearly always repeat their context, which is most of their size.
 */

/** Whether `view` holds all the bytes of `expected` from offset `start` on. */
export function holdsBytes(view: DataView, start: number, expected: DataView): boolean {
  const size = expected.byteLength;
  let at = 0;
  while (at + 4 <= size && view.getInt32(start + at, true) === expected.getInt32(at, true)) at += 4;
  while (at < size && view.getUint8(start + at) === expected.getUint8(at)) at++;
  return at === size;
}

/** One member's value in an earlier receipt. */
export interface Repeat {
  input: DataView;
  output: Uint8Array;
  ascii: boolean;
  /** How many line feeds the input holds, and the offset just past the last. */
  lines: number;
  lineStart: number;
}

const SLOTS = 16, LARGEST = 16 * 1024;

/** A value that failed to repeat is replaced only this often, so that trying costs little. */
const MISSES_PER_RETRY = 64;

/** The latest value for each position among a receipt's members. */
export class Repeats {
  readonly #values: (Repeat | undefined)[] = new Array(SLOTS).fill(undefined);
  readonly #misses = new Int32Array(SLOTS);

  /** The value of member `slot`, if the input from `start` to `end` opens with it. */
  find(
    slot: number,
    view: DataView,
    start: number,
    end: number,
    ascii: boolean,
  ): Repeat | undefined {
    const repeat = slot < SLOTS ? this.#values[slot] : undefined;
    const fits = repeat?.ascii === ascii && start + repeat.input.byteLength <= end;
    return fits && holdsBytes(view, start, repeat.input) ? repeat : undefined;
  }

  /** Counts a miss, and says whether the new value, of `size` bytes, should be kept. */
  wants(slot: number, size: number): boolean {
    return slot < SLOTS && size <= LARGEST && this.#misses[slot]!++ % MISSES_PER_RETRY === 1;
  }

  keep(slot: number, repeat: Repeat): void {
    this.#values[slot] = repeat;
  }
}
