/**
 * Replaces a file so that neither a crash nor another writer can lose or corrupt it.
 *
 * Writers queue on an operating-system lock on a file beside it, which a dying process releases.
 */
import { linkTarget, writeWhole } from "./atomic.ts";
import { access, fileError, statIfPresent } from "./files.ts";
import { ifPossible } from "./if_possible.ts";

/** Takes the lock of `path`, and gives the function that releases it. Unless told to `wait`, it may fail. */
export function lockFile(path: string, wait: boolean): (() => void) | undefined {
  const lockPath = `${path}.crosscheck-lock`;
  for (;;) {
    const file = Deno.openSync(lockPath, { write: true, create: true });
    if (wait) file.lockSync(true);
    else if (!file.tryLockSync(true)) return void file.close();
    // The writer before us removes the file that we waited on. A lock on that one excludes nobody.
    if (statIfPresent(lockPath)?.ino === file.statSync().ino) {
      return () => {
        ifPossible(() => Deno.removeSync(lockPath));
        file.close();
      };
    }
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
  const unlock = access("write", given, () => lockFile(path, true))!;
  try {
    const bytes = update(statIfPresent(path) !== undefined);
    writeWhole(path, bytes, { draft: `${path}.crosscheck-new` });
  } catch (error) {
    throw fileError("write", given, error);
  } finally {
    unlock();
  }
}
