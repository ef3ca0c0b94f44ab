/** Seeded choices, the same on every machine. */
import { sha256 } from "../../../core/sha256.ts";

export class Random {
  #state: number;

  /** Each `purpose` has a stream of its own, so that one function's sweep never shifts another's. */
  constructor(seed: number, purpose: string) {
    this.#state = parseInt(sha256(`${seed} ${purpose}`).slice(0, 8), 16);
  }

  /** From 0 up to 1: a Weyl sequence through MurmurHash3's finaliser. */
  share(): number {
    let bits = this.#state = (this.#state + 0x9e3779b9) | 0;
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  chance(share: number): boolean {
    return this.share() < share;
  }

  /** An integer from `least` to `most`. */
  between(least: number, most: number): number {
    return least + Math.floor(this.share() * (most - least + 1));
  }

  /** From 0 to `most`, and more often low. */
  low(most: number): number {
    return Math.floor(this.share() * this.share() * (most + 1));
  }

  pick<T>(items: ArrayLike<T>): T {
    return items[this.between(0, items.length - 1)]!;
  }

  /** As `pick`, but more often from the start. */
  early<T>(items: ArrayLike<T>): T {
    return items[this.low(items.length - 1)]!;
  }

  several<T>(count: number, make: () => T): T[] {
    return Array.from({ length: count }, make);
  }

  shuffled<T>(items: readonly T[]): T[] {
    return items.map((item) => ({ item, place: this.share() }))
      .sort((a, b) => a.place - b.place).map(({ item }) => item);
  }
}
