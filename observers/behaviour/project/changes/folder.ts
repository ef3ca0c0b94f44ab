/** The files of one tree, found and read only when asked for. */
import { Buffer } from "node:buffer";
import { dirname, join, posix } from "node:path";
import { git } from "../../../../host/git.ts";
import { ifPossible } from "../../../../host/if_possible.ts";

/** Matches `text` in an extended regular expression. */
export function literally(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
}

export class Folder {
  readonly root: string;
  readonly #signal?: AbortSignal;
  readonly #listings = new Map<string, Map<string, boolean>>();

  constructor(root: string, signal?: AbortSignal) {
    this.root = root;
    this.#signal = signal;
  }

  /** Whether it is a folder, or `undefined` if it is not there. */
  #isFolder(path: string): boolean | undefined {
    if (path.startsWith("..")) return undefined;
    const folder = posix.dirname(path);
    if (!this.#listings.has(folder)) {
      const entries = ifPossible(() => [...Deno.readDirSync(join(this.root, folder))]) ?? [];
      this.#listings.set(folder, new Map(entries.map((each) => [each.name, each.isDirectory])));
    }
    return this.#listings.get(folder)!.get(posix.basename(path));
  }

  hasFile(path: string): boolean {
    return this.#isFolder(path) === false;
  }

  hasFolder(path: string): boolean {
    return this.#isFolder(path) === true;
  }

  /** With `\n` for every line's end. */
  text(path: string): string | undefined {
    return ifPossible(() => Deno.readTextFileSync(join(this.root, path)))
      ?.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  }

  /** The files with one of `extensions` that hold a match of any of `patterns`. */
  async grep(patterns: string[], extensions: string[]): Promise<string[]> {
    if (patterns.length === 0) return [];
    const found = await git({ top: this.root, signal: this.#signal }, [
      ...["grep", "--no-index", "--no-color", "--no-exclude-standard", "-lzE", "-f", "-", "--"],
      ...extensions.map((each) => `*.${each}`),
      ...["node_modules", "site-packages"].map((name) => `:(exclude,glob)**/${name}/**`),
    ], {
      env: { LC_ALL: "C", GIT_CEILING_DIRECTORIES: dirname(this.root) },
      input: Buffer.from(`${[...new Set(patterns)].join("\n")}\n`),
      accepts: 1,
      content: true,
    });
    return found.split("\0").filter(Boolean).sort();
  }
}
