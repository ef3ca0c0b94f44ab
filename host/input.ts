/** Reads files and standard input, which the path `-` stands for. */
import { checkDocumentSize, concat } from "../core/json/encoding.ts";
import { within } from "../core/refusal.ts";
import { access } from "./files.ts";

const CHUNK = 128 * 1024;

/** What messages call `path`. */
export function inputName(path: string): string {
  return path === "-" ? "standard input" : path;
}

/** Gives `take` the bytes at `path`, in chunks that are overwritten once it returns. */
export function readChunks(path: string, take: (chunk: Uint8Array) => void): void {
  const file = path === "-" ? undefined : access("read", path, () => Deno.openSync(path));
  // A folder may hold many small files, and a whole chunk for each would cost more than reading it.
  const buffer = new Uint8Array(Math.min(CHUNK, file?.statSync().size || CHUNK));
  const read = (): number | null => (file ?? Deno.stdin).readSync(buffer);
  try {
    for (let size; (size = access("read", inputName(path), read)) !== null;) {
      take(buffer.subarray(0, size));
    }
  } finally {
    file?.close();
  }
}

/** All the bytes of one document. */
export function readDocument(path: string): Uint8Array {
  const chunks: Uint8Array[] = [];
  let size = 0;
  readChunks(path, (chunk) => {
    within(inputName(path), () => checkDocumentSize(size += chunk.length));
    chunks.push(chunk.slice());
  });
  return concat(chunks);
}
