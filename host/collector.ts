/** Keeps memory flat while a long chain is read. */
import { MIB } from "../core/limits.ts";

const BYTES_BETWEEN_NUDGES = 6 * MIB, NUDGE_BYTES = 72 * MIB, SMALL_HEAP = 48 * MIB;
let sinceNudge = 0;

/**
 * Call it with the size of each chunk read. In Deno each hash leaves native memory that only a full
 * collection frees, and a long chain piles up 70 MB of it. A large buffer that is never touched costs
 * no memory, but makes V8 collect. That is quick only while the heap is small.
 */
export function nudgeCollector(bytesRead: number): void {
  if ((sinceNudge += bytesRead) < BYTES_BETWEEN_NUDGES) return;
  sinceNudge = 0;
  if (Deno.memoryUsage().heapUsed < SMALL_HEAP) new ArrayBuffer(NUDGE_BYTES);
}
