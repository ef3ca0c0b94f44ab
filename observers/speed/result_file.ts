/** The file that a command leaves its results in. One that was there before is never read, nor lost. */
import { dirname } from "node:path";
import { MAX_DOCUMENT_BYTES } from "../../core/limits.ts";
import { writeWhole } from "../../host/atomic.ts";
import { CannotRun } from "../../host/exit.ts";
import { access, statIfPresent } from "../../host/files.ts";
import { ifPossible } from "../../host/if_possible.ts";
import { lockFile } from "../../host/locked_update.ts";
import { ifKilled, quoted } from "../../host/watchdog.ts";

function exists(path: string): boolean {
  return ifPossible(() => Deno.lstatSync(path)) !== undefined;
}

export class ResultFile {
  readonly name: string;
  readonly #path: string;
  readonly #unlock: (() => void) | undefined;
  /** The user's own file. Its bytes are kept too, since a command may clean the whole folder. */
  readonly #own: { aside: string; bytes?: Uint8Array; cancel(): void } | undefined;

  /** Keeps other sessions from `path`, and moves aside what is there, until {@link ResultFile.restore}. */
  constructor(name: string, path: string) {
    [this.name, this.#path] = [name, path];
    if (statIfPresent(path)?.isFile === false) {
      throw new CannotRun(`--read takes stdout or a file, and ${name} is not a plain file`);
    }
    // The command may make the folder itself, and then nothing is there to lose.
    if (!exists(dirname(path))) return;
    this.#unlock = access("write", path, () => lockFile(path, false));
    if (this.#unlock === undefined) {
      throw new CannotRun(`another run is reading its results from ${name}. Wait for it to end`);
    }
    if (!exists(path)) return;
    try {
      const bytes = this.read(), aside = `${path}.before-${crypto.randomUUID().slice(0, 8)}`;
      const lock = quoted(`${path}.crosscheck-lock`);
      const cancel = ifKilled(`mv -f ${quoted(aside)} ${quoted(path)} && rm -f ${lock}`);
      access("write", path, () => Deno.renameSync(path, aside));
      this.#own = { aside, bytes, cancel };
    } catch (error) {
      this.#unlock();
      throw error;
    }
  }

  clear(): void {
    if (exists(this.#path)) access("write", this.#path, () => Deno.removeSync(this.#path));
  }

  read(): Uint8Array | undefined {
    const info = statIfPresent(this.#path);
    if (!info?.isFile) return undefined;
    if (info.size > MAX_DOCUMENT_BYTES) throw new CannotRun(`${this.name} is too large to read`);
    return access("read", this.#path, () => Deno.readFileSync(this.#path));
  }

  restore(): void {
    const path = this.#path, own = this.#own;
    ifPossible(() => this.clear());
    access("write", path, () => {
      if (own && exists(own.aside)) Deno.renameSync(own.aside, path);
      else if (own?.bytes) {
        Deno.mkdirSync(dirname(path), { recursive: true });
        writeWhole(path, own.bytes);
      }
    });
    own?.cancel();
    this.#unlock?.();
  }
}
