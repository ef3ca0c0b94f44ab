/** Finds the file that an import names, and the files that a package offers to others. */
import { posix } from "node:path";
import type { Outline } from "../../languages/outline.ts";
import { type Folder, literally } from "./folder.ts";
import { languageOf } from "./roles.ts";

const { basename, dirname, join } = posix;

function above(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...above(dirname(path))];
}

export function isIndex(path: string): boolean {
  return /^(__init__\.py|(index|mod)\.\w+(?<!\.py))$/.test(basename(path));
}

export class Modules {
  readonly #folder: Folder;
  readonly #outlines: ReadonlyMap<string, Outline>;
  readonly #found = new Map<string, string | undefined>();

  /** JavaScript's imports come resolved in its `outlines`, so a file has to be read first. */
  constructor(folder: Folder, outlines: ReadonlyMap<string, Outline>) {
    this.#folder = folder;
    this.#outlines = outlines;
  }

  packageOf(path: string): Outline["package"] {
    return this.#outlines.get(path)?.package;
  }

  /** A folder with no `__init__.py` is a package too, and is given as if it had one. */
  pythonAt(path: string): string | undefined {
    const init = join(path, "__init__.py");
    return [init, `${path}.py`].find((each) => this.#folder.hasFile(each)) ??
      (path === "." || this.#folder.hasFolder(path) ? init : undefined);
  }

  #python(from: string, name: string): string | undefined {
    const dots = /^\.*/.exec(name)![0].length, rest = name.slice(dots).replaceAll(".", "/");
    if (dots > 0) return this.pythonAt(join(from, "../".repeat(dots), rest, "."));
    const roots = above(from).filter((each) =>
      each === "." || !this.#folder.hasFile(join(each, "__init__.py"))
    );
    const found = roots.flatMap((root) => [root, join(root, "src"), join(root, "lib")])
      .flatMap((root) => this.pythonAt(join(root, rest)) ?? []);
    return found.find((path) => this.#folder.hasFile(path)) ?? found[0];
  }

  /** `undefined` if the module is not in this tree. */
  resolve(from: string, name: string, language = languageOf(from)): string | undefined {
    if (language !== "python") return this.#outlines.get(from)?.resolved?.[name];
    const key = `${dirname(from)}\0${name}`;
    if (!this.#found.has(key)) this.#found.set(key, this.#python(from, name));
    return this.#found.get(key);
  }

  /** Extended regular expressions, of which any import of `path` matches one. */
  importPatterns(path: string): string[] {
    const stem = basename(path).replace(/\.\w+$/, ""), folder = basename(dirname(path));
    if (languageOf(path) === "python") {
      const word = literally(isIndex(path) ? folder : stem);
      return [
        `(import|from) (.*[ .,(])?${word}([ .,)\r]|$)|^[ \t]+${word}(,| as |\r?$)`,
        ...isIndex(path) ? ["from \\.+ +import"] : [],
      ];
    }
    const own = this.packageOf(path), whole = isIndex(path) || own?.entries.includes(path);
    const names = [stem, ...whole ? [folder, ".", "..", own?.name ?? stem] : []].map(literally);
    names.push(...(this.#outlines.get(path)?.aliases ?? []).map(literally));
    return [`["'/](${names.join("|")})(\\.[a-z]+|/)?["']`];
  }
}
