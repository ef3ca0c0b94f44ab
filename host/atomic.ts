/**
 * Writes a file all or nothing: the bytes are flushed to a draft beside it, which then takes its name.
 * Where no draft can, the file is written in place, in the order that loses least.
 */
import { ifPossible } from "./if_possible.ts";
import { access, folderOf } from "./files.ts";
import { mayRead, mayUse } from "./permissions.ts";
import { writeAll } from "./terminal.ts";

export interface WriteOptions {
  /** Refuses a path at which anything stands, a dangling link included. */
  createNew?: boolean;
  /** For a new file. An existing one keeps its own. */
  mode?: number;
  /** The draft's path, for a caller who holds a lock: the next write clears what a kill left. */
  draft?: string;
}

/** Names for a file that is already open, such as a redirected standard output. */
const DESCRIPTOR = /^\/(proc\/|dev\/(fd\/|std(in|out|err)$))/;
const MAX_LINKS = 40;

/** Where the symbolic links at `path` lead, whether or not a file is there yet. */
export function linkTarget(path: string): string {
  for (let links = 0; links < MAX_LINKS && !DESCRIPTOR.test(path); links++) {
    const next = ifPossible(() => Deno.readLinkSync(path));
    if (next === undefined) break;
    // From the real folder, because Deno would cancel a `..` against a linked one.
    path = /^(\w:)?[\\/]/.test(next) ? next : `${Deno.realPathSync(folderOf(path))}/${next}`;
  }
  return path;
}

function create(path: string, bytes: Uint8Array, mode?: number, like?: Deno.FileInfo): void {
  const file = Deno.openSync(path, { write: true, createNew: true, mode: like ? 0o600 : mode });
  try {
    // Not every user may give a file away, and not every file system has modes.
    if (like) ifPossible(() => Deno.chownSync(path, like.uid, like.gid));
    if (like) ifPossible(() => Deno.chmodSync(path, like.mode! & 0o777));
    writeAll(file, bytes);
    file.syncSync();
  } catch (error) {
    ifPossible(() => Deno.removeSync(path));
    throw error;
  } finally {
    file.close();
  }
}

/** Grows the file before it overwrites any of it, so that a full disk leaves it as it was. */
function overwrite(file: Deno.FsFile, bytes: Uint8Array): void {
  // A pipe or a device has no size, and is just written to.
  const size = ifPossible(() => file.seekSync(0, Deno.SeekMode.End)) ?? 0;
  try {
    writeAll(file, bytes.subarray(size));
  } catch (error) {
    ifPossible(() => file.truncateSync(size));
    throw error;
  }
  if (size > 0) file.seekSync(0, Deno.SeekMode.Start);
  writeAll(file, bytes.subarray(0, size));
  if (size > bytes.length) file.truncateSync(bytes.length);
}

function writeInPlace(path: string, bytes: Uint8Array, { createNew, mode }: WriteOptions): void {
  try {
    return create(path, bytes, mode);
  } catch (error) {
    if (createNew || !(error instanceof Deno.errors.AlreadyExists)) throw error;
  }
  const file = Deno.openSync(path, { write: true, create: true, mode });
  try {
    overwrite(file, bytes);
  } finally {
    file.close();
  }
}

/** False if no draft can take the place of `path`, which is then untouched. */
function writeByDraft(path: string, bytes: Uint8Array, options: WriteOptions): boolean {
  const draft = options.draft ?? `${folderOf(path)}crosscheck-${crypto.randomUUID().slice(0, 8)}`;
  if (DESCRIPTOR.test(path) || !mayRead(draft) || !mayUse({ name: "write", path: draft })) {
    return false;
  }
  const before = ifPossible(() => Deno.lstatSync(path));
  if (before && (options.createNew || !before.isFile)) return false;
  // A rename would replace a read-only file.
  if (before) Deno.openSync(path, { write: true }).close();
  if (options.draft) ifPossible(() => Deno.removeSync(draft));
  try {
    create(draft, bytes, options.mode, before);
  } catch (error) {
    if (/^(EACCES|EPERM|EROFS|ENOENT)$/.test((error as { code?: string }).code ?? "")) return false;
    throw error;
  }
  try {
    // Unlike a rename, a link fails if another writer came first.
    (options.createNew ? Deno.linkSync : Deno.renameSync)(draft, path);
  } catch {
    // A file system without hard links, or a file that is a mount point.
    return false;
  } finally {
    ifPossible(() => Deno.removeSync(draft));
  }
  const folder = ifPossible(() => Deno.openSync(folderOf(path)));
  ifPossible(() => folder?.syncSync());
  folder?.close();
  return true;
}

/** Makes `bytes` the content of `path`. If that fails, the earlier file is whole, or there is none. */
export function writeWhole(path: string, bytes: Uint8Array, options: WriteOptions = {}): void {
  access("write", path, () => {
    const target = options.createNew || !mayRead(path) ? path : linkTarget(path);
    if (!writeByDraft(target, bytes, options)) writeInPlace(path, bytes, options);
  });
}
