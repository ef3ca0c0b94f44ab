/** The files, folders and standard input that a command reads. */
import { EvidenceReader } from "../api/read/evidence.ts";
import { type ByteSink, readWhole, type Source } from "../api/read/source.ts";
import { finish } from "../api/work.ts";
import { NotAChain } from "../core/chain/verifier.ts";
import { byCodePoint, sortByCodePoint } from "../core/json/string.ts";
import { attempt, within } from "../core/refusal.ts";
import { nudgeCollector } from "../host/collector.ts";
import { CannotRun } from "../host/exit.ts";
import { access, filesIn } from "../host/files.ts";
import { progress } from "../host/terminal.ts";

const CHUNK = 128 * 1024;

let stdinTaken = false;

export interface PathSource extends Source {
  name: string;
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

function chainsInOrder(folder: string, names: string[]): boolean {
  const feed = (sink: ByteSink): void => {
    for (const name of names) {
      sink.startFile?.(name);
      openFile(`${folder}/${name}`).feed(sink);
    }
  };
  return "chain" in attempt(() => finish(new EvidenceReader().read({ feed })));
}

/** The receipt files of a folder, in name order if they chain so, and else with `9` before `10`. */
function receiptFiles(folder: string, sink: ByteSink): string[] {
  const names = filesIn(folder);
  const isReceipt = (name: string): boolean => /\.(json|jsonl|ndjson)$/i.test(name);
  const others = sortByCodePoint(names.filter((name) => !isReceipt(name)));
  if (others.length === names.length) {
    throw new NotAChain("The folder holds no .json, .jsonl or .ndjson file.");
  }
  if (others.length > 0) sink.skipFiles?.(others);
  const plain = sortByCodePoint(names.filter(isReceipt));
  const padded = (name: string): string =>
    name.replace(/\d+/g, (digits) => digits.padStart(30, "0"));
  const numbered = plain.toSorted((a, b) => byCodePoint(padded(a), padded(b)));
  const agree = numbered.every((name, index) => name === plain[index]);
  return agree || chainsInOrder(folder, plain) ? plain : numbered;
}

function feed(path: string, name: string, info: Deno.FileInfo | undefined, sink: ByteSink): void {
  const report = progress(name, info?.isFile ? info.size : undefined),
    buffer = new Uint8Array(info?.isFile ? Math.min(CHUNK, info.size || CHUNK) : CHUNK);
  let done = 0;
  const take = (chunk: Uint8Array): void => {
    sink.push(chunk);
    nudgeCollector(chunk.length);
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
export function openSource(path: string): PathSource {
  if (path === "-" && stdinTaken) throw new CannotRun("standard input (-) can be read only once");
  stdinTaken ||= path === "-";
  const info = path === "-" ? undefined : access("read", path, () => Deno.statSync(path));
  const name = path === "-" ? "standard input" : path;
  return {
    name,
    feed: (sink) => feed(path, name, info, sink),
    ...info?.isDirectory && {
      folder: {
        paths: () => filesIn(path, true),
        read: (inner) => readDocument(`${path}/${inner}`),
      },
    },
  };
}

/** As {@link openSource}, for what cannot be a folder. */
export function openFile(path: string): PathSource {
  const source = openSource(path);
  if (source.folder) throw new CannotRun(`cannot read ${path}: it is a folder`);
  return source;
}

/** All the bytes of one document. */
export function readDocument(path: string): Uint8Array {
  const source = openFile(path);
  return within(source.name, () => finish(readWhole(source)));
}
