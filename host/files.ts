/** File operations whose failures name the path and the remedy. */
import { CannotRun } from "./exit.ts";

/** Runs `work`, which reads or writes `path`. */
export function access<T>(action: "read" | "write", path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw fileError(action, path, error);
  }
}

export function fileError(action: "read" | "write", path: string, error: unknown): unknown {
  const cannot = (why: string): CannotRun => new CannotRun(`cannot ${action} ${path}: ${why}`);
  if (error instanceof Deno.errors.NotCapable) {
    if (/--allow-all/.test(error.message)) {
      return cannot("Deno opens such a path only with -A; use - for standard input");
    }
    return cannot(`Deno needs permission. Run it with ${action === "read" ? "-R" : "-RW"}`);
  }
  if (error instanceof Deno.errors.NotFound) return cannot("no such file or folder");
  if (error instanceof Deno.errors.IsADirectory) return cannot("it is a folder");
  if (error instanceof Deno.errors.AlreadyExists) {
    return cannot("it already exists, and is not overwritten");
  }
  const system = error instanceof Error && /^(.*) \(os error \d+\)/.exec(error.message);
  return system ? cannot(system[1]!.toLowerCase()) : error;
}

/** What the system refused, as with a full disk, if that is what `error` is. */
export function systemFailure(error: unknown): string | undefined {
  const [, why, what = ""] = /^(?:\w+: )?(.*?) \(os error \d+\)(.*)/s.exec(`${error}`) ?? [];
  const isFull = /No space left|quota exceeded/i.test(why ?? "");
  return why &&
    why.toLowerCase() + what + (isFull ? ". Free some space, or set TMPDIR to another folder" : "");
}

/** The folder that holds `path`. */
export function folderOf(path: string): string {
  return path.replace(/[^\\/]*$/, ".");
}

/** What is at `path`, or `undefined` if nothing is. */
export function statIfPresent(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw fileError("read", path, error);
  }
}

/** The paths in `folder`, and if `deep` in its own folders, but for hidden ones. */
export function filesIn(folder: string, deep = false): string[] {
  return access("read", folder, () => [...Deno.readDirSync(folder)])
    .filter(({ name }) => !name.startsWith("."))
    .flatMap(({ name, isDirectory }) =>
      deep && isDirectory
        ? filesIn(`${folder}/${name}`, true).map((inner) => `${name}/${inner}`)
        : [name]
    );
}
