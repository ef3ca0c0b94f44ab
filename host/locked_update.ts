/**
 * Replaces a file so that neither a crash nor another writer can lose or corrupt it.
 *
 * Writers queue on an operating-system lock on a file beside it, which a dying process releases.
 */
import { linkTarget, writeWhole } from "./atomic.ts";
import { access, fileError, statIfPresent } from "./files.ts";

function lock(path: string): Deno.FsFile {
  for (;;) {
    const file = Deno.openSync(path, { write: true, create: true });
    file.lockSync(true);
    // The writer before us removes the file that we waited on. A lock on that one excludes nobody.
    if (statIfPresent(path)?.ino === file.statSync().ino) return file;
    file.close();
  }
}

/** Replaces the file at `given` with what `update` returns, while no other writer can. */
export function updateFile(
  given: string,
  update: (exists: boolean) => Uint8Array,
): void {
  // Through a symbolic link, the target is what is locked and replaced.
  const path = access("read", given, () => linkTarget(given));
  const lockPath = `${path}.crosscheck-lock`, held = access("write", given, () => lock(lockPath));
  try {
    const bytes = update(statIfPresent(path) !== undefined);
    writeWhole(path, bytes, { draft: `${path}.crosscheck-new` });
  } catch (error) {
    throw fileError("write", given, error);
  } finally {
    Deno.removeSync(lockPath);
    held.close();
  }
}
