/** A folder that lasts as long as the work that is done in it. */
import { access } from "./files.ts";
import { ifKilled, quoted } from "./watchdog.ts";

/** Nothing can be removed from a read-only folder, as Go's module cache is. Links are not followed. */
function unlock(folder: string): void {
  Deno.chmodSync(folder, 0o700);
  for (const { name, isDirectory } of Deno.readDirSync(folder)) {
    if (isDirectory) unlock(`${folder}/${name}`);
  }
}

/** Gives `work` the real path of a new folder, and removes it however `work` ends. */
export async function withTemporaryFolder<T>(
  prefix: string,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const made = access("write", "a temporary folder", () => Deno.makeTempDirSync({ prefix }));
  // A child that has just been killed may still be writing, so there is a second try.
  const remove = `chmod -R u+rwX ${quoted(made)}; rm -rf ${quoted(made)}`;
  const cancel = ifKilled(`${remove} || { sleep 1; ${remove}; }`);
  try {
    return await work(Deno.realPathSync(made));
  } finally {
    // A second try also outlasts the last write of a process that was just killed.
    await Deno.remove(made, { recursive: true }).catch((error) =>
      error instanceof Deno.errors.NotFound || access("write", made, () => {
        unlock(made);
        Deno.removeSync(made, { recursive: true });
      })
    );
    cancel();
  }
}

/** A temporary folder that outlasts one piece of work, and the way to remove it. */
export async function temporaryFolder(
  prefix: string,
): Promise<[folder: string, remove: () => Promise<void>]> {
  const made = Promise.withResolvers<string>(), released = Promise.withResolvers<void>();
  const removed = withTemporaryFolder(prefix, (folder) => {
    made.resolve(folder);
    return released.promise;
  });
  await Promise.race([made.promise, removed]);
  return [await made.promise, () => (released.resolve(), removed)];
}
