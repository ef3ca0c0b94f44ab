/**
 * SHA-256 (FIPS 180-4) as lowercase hex.
 *
 * Loading any `node:` module doubles Deno's start-up time, which is more than a small comparison
 * takes. So this module starts with a portable implementation, and `native_sha256.ts` swaps in the
 * runtime's own wherever there is enough to hash. Both give the same digests.
 */

type Hasher = (data: Uint8Array | string) => string;

/** The first 32 bits of the fractions of the cube and square roots of the first primes. */
const ROUND = new Int32Array(64), INITIAL = new Int32Array(8);
for (let candidate = 2, found = 0; found < 64; candidate++) {
  let divisor = 2;
  while (divisor * divisor <= candidate && candidate % divisor !== 0) divisor++;
  if (divisor * divisor <= candidate) continue;
  if (found < 8) INITIAL[found] = Math.sqrt(candidate) * 2 ** 32;
  ROUND[found++] = Math.cbrt(candidate) * 2 ** 32;
}
const words = new Int32Array(64);

function compress(state: Int32Array, bytes: Uint8Array, at: number): void {
  let a = state[0]!, b = state[1]!, c = state[2]!, d = state[3]!;
  let e = state[4]!, f = state[5]!, g = state[6]!, h = state[7]!;
  for (let round = 0; round < 64; round++, at += 4) {
    let word: number;
    if (round < 16) {
      word = bytes[at]! << 24 | bytes[at + 1]! << 16 | bytes[at + 2]! << 8 | bytes[at + 3]!;
    } else {
      const x = words[round - 15]!, y = words[round - 2]!;
      const s0 = (x >>> 7 | x << 25) ^ (x >>> 18 | x << 14) ^ x >>> 3;
      const s1 = (y >>> 17 | y << 15) ^ (y >>> 19 | y << 13) ^ y >>> 10;
      word = (words[round - 16]! + s0 + words[round - 7]! + s1) | 0;
    }
    words[round] = word;
    const sumE = (e >>> 6 | e << 26) ^ (e >>> 11 | e << 21) ^ (e >>> 25 | e << 7);
    const sumA = (a >>> 2 | a << 30) ^ (a >>> 13 | a << 19) ^ (a >>> 22 | a << 10);
    const first = (h + sumE + (e & f ^ ~e & g) + ROUND[round]! + word) | 0;
    const second = (sumA + (a & b ^ a & c ^ b & c)) | 0;
    h = g, g = f, f = e, e = (d + first) | 0;
    d = c, c = b, b = a, a = (first + second) | 0;
  }
  state[0]! += a, state[1]! += b, state[2]! += c, state[3]! += d;
  state[4]! += e, state[5]! += f, state[6]! += g, state[7]! += h;
}

/** SHA-256 in plain JavaScript. */
export function portableSha256(data: Uint8Array | string): string {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  const state = INITIAL.slice(), rest = bytes.length % 64, whole = bytes.length - rest;
  for (let at = 0; at < whole; at += 64) compress(state, bytes, at);
  const tail = new Uint8Array(rest < 56 ? 64 : 128);
  tail.set(bytes.subarray(whole));
  tail[rest] = 0x80;
  new DataView(tail.buffer).setBigUint64(tail.length - 8, BigInt(bytes.length) * 8n);
  for (let at = 0; at < tail.length; at += 64) compress(state, tail, at);
  return Array.from(state, (word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

let hasher: Hasher = portableSha256;

/** Replaces the implementation behind {@link sha256}. */
export function useHasher(faster: Hasher): void {
  hasher = faster;
}

/** The digest of bytes, or of text as UTF-8. */
export function sha256(data: Uint8Array | string): string {
  return hasher(data);
}
