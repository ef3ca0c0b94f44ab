/** The files, folders and standard input that a command reads as evidence. */
import { EvidenceReader } from "../api/read/evidence.ts";
import type { ByteSink, Source } from "../api/read/source.ts";
import { finish } from "../api/work.ts";
import { NotAChain } from "../core/chain/verifier.ts";
import { byCodePoint, sortByCodePoint } from "../core/json/string.ts";
import { attempt } from "../core/refusal.ts";
import { nudgeCollector } from "../host/collector.ts";
import { CannotRun } from "../host/exit.ts";
import { access, filesIn } from "../host/files.ts";
import { inputName, readChunks, readDocument } from "../host/input.ts";
import { progress } from "../host/terminal.ts";

export interface PathSource extends Source {
  name: string;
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
  const report = progress(name, info?.isFile ? info.size : undefined);
  let done = 0;
  const take = (chunk: Uint8Array): void => {
    sink.push(chunk);
    nudgeCollector(chunk.length);
    report(done += chunk.length);
  };
  if (!info?.isDirectory) return readChunks(path, take);
  for (const entry of receiptFiles(path, sink)) {
    sink.startFile?.(entry);
    readChunks(`${path}/${entry}`, take);
  }
}

/** The evidence at `path`, which is checked to exist but not yet read. */
export function openSource(path: string): PathSource {
  const info = path === "-" ? undefined : access("read", path, () => Deno.statSync(path));
  const name = inputName(path);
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
