/** The files, folders and standard input that a command reads as evidence. */
import { feedChain } from "../api/read/folder_chain.ts";
import type { ByteSink, Source } from "../api/read/source.ts";
import { nudgeCollector } from "../host/collector.ts";
import { CannotRun } from "../host/exit.ts";
import { access, filesIn } from "../host/files.ts";
import { inputName, readChunks, readDocument } from "../host/input.ts";
import { progress } from "../host/terminal.ts";

export interface PathSource extends Source {
  name: string;
}

function feed(path: string, name: string, info: Deno.FileInfo | undefined, sink: ByteSink): void {
  const report = progress(name, info?.isFile ? info.size : undefined);
  let done = 0;
  const feedFile = (file: string, to: ByteSink): void =>
    readChunks(file, (chunk) => {
      to.push(chunk);
      nudgeCollector(chunk.length);
      if (to === sink) report(done += chunk.length);
    });
  if (info?.isDirectory) {
    feedChain(filesIn(path), (entry, to) => feedFile(`${path}/${entry}`, to), sink);
  } else feedFile(path, sink);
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
