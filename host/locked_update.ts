/**
 * Replaces a file so that neither a crash nor another writer can lose or corrupt it.
 *
 * Writers queue on an operating-system lock on a file beside it, which a dying process releases. The new
 * content is flushed to another and then renamed over the file, so readers see all or none of it.
 */
import { access, fileError, statIfPresent } from "./files.ts";
import { writeAll } from "./terminal.ts";

function lock(path: string): Deno.FsFile {
  for (;;) {
    const file = Deno.openSync(path, { write: true, create: true });
    file.lockSync(true);
    // The writer before us removes the file that we waited on. A lock on that one excludes nobody.
    if (statIfPresent(path)?.ino === file.statSync().ino) return file;
    file.close();
  }
}

function flushFolder(path: string): void {
  if (Deno.build.os === "windows") return;
  const folder = Deno.openSync(path.slice(0, path.lastIndexOf("/") + 1) || ".");
  try {
    folder.syncSync();
  } finally {
    folder.close();
  }
}

function replace(path: string, bytes: Uint8Array, mode: number | null | undefined): void {
  const temporary = `${path}.crosscheck-new`;
  const file = Deno.openSync(temporary, { write: true, create: true, truncate: true });
  try {
    if (mode && Deno.build.os !== "windows") Deno.chmodSync(temporary, mode & 0o777);
    writeAll(file, bytes);
    file.syncSync();
  } catch (error) {
    Deno.removeSync(temporary);
    throw error;
  } finally {
    file.close();
  }
  Deno.renameSync(temporary, path);
  flushFolder(path);
}

/** Replaces the file at `given` with what `update` returns, while no other writer can. */
export async function updateFile(
  given: string,
  update: (exists: boolean) => Promise<Uint8Array>,
): Promise<void> {
  // Through a symbolic link, the target is what is locked and replaced.
  const path = statIfPresent(given) ? access("read", given, () => Deno.realPathSync(given)) : given;
  const lockPath = `${path}.crosscheck-lock`, held = access("write", given, () => lock(lockPath));
  try {
    const before = statIfPresent(path);
    replace(path, await update(before !== undefined), before?.mode);
  } catch (error) {
    throw fileError("write", given, error);
  } finally {
    Deno.removeSync(lockPath);
    held.close();
  }
}
