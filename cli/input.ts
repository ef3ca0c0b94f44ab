/** The files, folders and standard input that a command reads. */
import type { ByteSink, Source } from "../api/read/source.ts";
import { NotAChain } from "../core/chain/verifier.ts";
import { checkDocumentSize, concat } from "../core/json/encoding.ts";
import { sortByCodePoint } from "../core/json/string.ts";
import { within } from "../core/refusal.ts";
import { CannotRun } from "../host/exit.ts";
import { access } from "../host/files.ts";
import { progress } from "../host/terminal.ts";

const CHUNK = 128 * 1024;

/** From this many bytes on, the runtime's SHA-256 repays the time that it takes to load. */
const WORTH_NATIVE_HASH = 1024 * 1024;

let stdinTaken = false;

export interface PathSource extends Source {
  name: string;
  isFolder: boolean;
  /** Whether it is cheap, and possible, to read it twice. */
  isSmallFile: boolean;
}

function drain(
  file: Pick<Deno.FsFile, "readSync">,
  name: string,
  take: (chunk: Uint8Array) => void,
  buffer: Uint8Array,
): void {
  for (let size; (size = access("read", name, () => file.readSync(buffer))) !== null;) {
    take(buffer.subarray(0, size));
  }
}

/** The receipt files of a folder, in name order. */
function receiptFiles(folder: string, sink: ByteSink): string[] {
  const names = access("read", folder, () => [...Deno.readDirSync(folder)])
    .map(({ name }) => name).filter((name) => !name.startsWith("."));
  const isReceipt = (name: string): boolean => /\.(json|jsonl|ndjson)$/i.test(name);
  const others = sortByCodePoint(names.filter((name) => !isReceipt(name)));
  if (others.length === names.length) {
    throw new NotAChain("The folder holds no .json, .jsonl or .ndjson file.");
  }
  if (others.length > 0) sink.skipFiles?.(others);
  return sortByCodePoint(names.filter(isReceipt));
}

function feed(path: string, name: string, info: Deno.FileInfo | undefined, sink: ByteSink): void {
  const report = progress(name, info?.isFile ? info.size : undefined),
    buffer = new Uint8Array(info?.isFile ? Math.min(CHUNK, info.size || CHUNK) : CHUNK);
  let done = 0;
  const take = (chunk: Uint8Array): void => {
    sink.push(chunk);
    report(done += chunk.length);
  };
  if (info === undefined) return drain(Deno.stdin, name, take, buffer);
  for (const entry of info.isDirectory ? receiptFiles(path, sink) : [undefined]) {
    const file = entry === undefined ? path : `${path}/${entry}`;
    if (entry !== undefined) sink.startFile?.(entry);
    const handle = access("read", file, () => Deno.openSync(file));
    try {
      drain(handle, file, take, buffer);
    } finally {
      handle.close();
    }
  }
}

/** The evidence at `path`, which is checked to exist but not yet read. */
export async function openSource(path: string): Promise<PathSource> {
  if (path === "-" && stdinTaken) throw new CannotRun("standard input (-) can be read only once");
  stdinTaken ||= path === "-";
  const info = path === "-" ? undefined : access("read", path, () => Deno.statSync(path));
  const isSmallFile = info?.isFile === true && info.size < WORTH_NATIVE_HASH;
  if (!isSmallFile) await import("../core/native_sha256.ts");
  const name = path === "-" ? "standard input" : path;
  return {
    name,
    isSmallFile,
    isFolder: info?.isDirectory ?? false,
    feed: (sink) => feed(path, name, info, sink),
  };
}

/** All the bytes of one document. */
export async function readWhole(path: string): Promise<Uint8Array> {
  const source = await openSource(path), chunks: Uint8Array[] = [];
  if (source.isFolder) throw new CannotRun(`cannot read ${path}: it is a folder`);
  let size = 0;
  within(source.name, () =>
    source.feed({
      push(chunk: Uint8Array): void {
        checkDocumentSize(size += chunk.length);
        chunks.push(chunk.slice());
      },
    }));
  return concat(chunks);
}

export async function readOptional(path: string | undefined): Promise<Uint8Array | undefined> {
  return path === undefined ? undefined : await readWhole(path);
}
