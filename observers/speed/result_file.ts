/** The file that a command leaves its results in. One that was there before is never read. */
import { resolve } from "node:path";
import { MAX_DOCUMENT_BYTES } from "../../core/limits.ts";
import { CannotRun } from "../../host/exit.ts";
import { access, statIfPresent } from "../../host/files.ts";
import { ifPossible } from "../../host/if_possible.ts";

export class ResultFile {
  readonly name: string;
  readonly #path: string;
  readonly #aside: string | undefined;

  /** Moves aside what is there, until {@link ResultFile.restore}. */
  constructor(name: string, cwd: string) {
    const path = resolve(cwd, name);
    [this.name, this.#path] = [name, path];
    if (statIfPresent(path)?.isFile === false) {
      throw new CannotRun(`--read takes stdout or a file, and ${name} is not a plain file`);
    }
    if (!this.#exists()) return;
    const aside = this.#aside = `${path}.before-${crypto.randomUUID().slice(0, 8)}`;
    access("write", path, () => Deno.renameSync(path, aside));
  }

  clear(): void {
    if (this.#exists()) access("write", this.#path, () => Deno.removeSync(this.#path));
  }

  read(): Uint8Array | undefined {
    const info = statIfPresent(this.#path);
    if (!info?.isFile) return undefined;
    if (info.size > MAX_DOCUMENT_BYTES) throw new CannotRun(`${this.name} is too large to read`);
    return access("read", this.#path, () => Deno.readFileSync(this.#path));
  }

  restore(): void {
    if (this.#aside === undefined) ifPossible(() => this.clear());
    else access("write", this.#path, () => Deno.renameSync(this.#aside!, this.#path));
  }

  #exists(): boolean {
    return ifPossible(() => Deno.lstatSync(this.#path)) !== undefined;
  }
}
