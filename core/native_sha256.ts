/** Importing this module makes `sha256` use the runtime's implementation. */
import { createHash } from "node:crypto";
import { MIB } from "./limits.ts";
import { useHasher } from "./sha256.ts";

const HASHES_BETWEEN_NUDGES = 16_384, NUDGE_BYTES = 72 * MIB, SMALL_HEAP = 48 * MIB;
let hashes = 0;

/**
 * In Deno each hash leaves native memory that only a full collection frees, and a long chain piles up
 * 70 MB of it. A large buffer that is never touched costs no memory, but makes V8 collect. That is
 * quick only while the heap is small.
 */
function nudgeCollector(): void {
  if (typeof Deno !== "undefined" && Deno.memoryUsage().heapUsed < SMALL_HEAP) {
    new ArrayBuffer(NUDGE_BYTES);
  }
}

useHasher((data) => {
  if (++hashes % HASHES_BETWEEN_NUDGES === 0) nudgeCollector();
  return createHash("sha256").update(data).digest("hex");
});
