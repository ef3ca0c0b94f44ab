/** Finds the file that an import names, and the files that a package offers to others. */
import { posix } from "node:path";
import { ifPossible } from "../../../host/if_possible.ts";
import { type Folder, literally } from "./folder.ts";
import { EXTENSIONS, languageOf } from "./roles.ts";

const { basename, dirname, join } = posix;
const SCRIPT = /(\.d)?\.[cm]?[jt]sx?$/;
const BUILT = /^((dist|lib|build|out|esm?|cjs|umd|types|distribution)\/)+/;

interface Package {
  folder: string;
  name?: string;
  /** Empty if any file may be imported, or if none is known. */
  entries: string[];
  /** Patterns of import names, each with what it stands for. */
  aliases: [string, string][];
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(stringsIn) : [];
}

function above(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...above(dirname(path))];
}

export function isIndex(path: string): boolean {
  return /^(__init__\.py|(index|mod)\.\w+(?<!\.py))$/.test(basename(path));
}

export class Modules {
  readonly #folder: Folder;
  readonly #packages = new Map<string, Package | undefined>();
  readonly #found = new Map<string, string | undefined>();

  constructor(folder: Folder) {
    this.#folder = folder;
  }

  #settings(folder: string, name: string): Record<string, unknown> | undefined {
    const path = join(folder, name), text = this.#folder.hasFile(path) && this.#folder.text(path);
    if (!text) return undefined;
    const strict = text.replace(/("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g, "$1")
      .replace(/,(?=\s*[}\]])/g, "");
    return ifPossible(() => Object(JSON.parse(strict)));
  }

  #script(path: string): string | undefined {
    const stems = [path, path.replace(SCRIPT, ""), join(path, "index")];
    const guesses = stems.flatMap((stem) => EXTENSIONS.javascript.map((each) => `${stem}.${each}`));
    return [path, ...guesses].find((guess) => this.#folder.hasFile(guess));
  }

  #package(folder: string): Package | undefined {
    const settings = ["package.json", "deno.json", "deno.jsonc"]
      .map((name) => this.#settings(folder, name)).find(Boolean);
    if (!settings) return undefined;
    const { exports, main, module, source, imports, name } = settings;
    const named = stringsIn([exports, main, module, source]).filter((each) =>
      !/\.json$/.test(each)
    );
    // A built file stands for the source of the same name.
    const entries = named.flatMap((each) => {
      const path = join(each), rest = path.replace(BUILT, "");
      return [join("src", rest), join("source", rest), path, rest]
        .flatMap((guess) => this.#script(join(folder, guess)) ?? []);
    });
    const { paths, baseUrl = "." } = Object(
      this.#settings(folder, "tsconfig.json")?.compilerOptions,
    );
    const aliases = [[imports, "."], [paths, `${baseUrl}`]].flatMap(([table, from]) =>
      Object.entries(Object(table)).map(([key, to]): [string, string] => [
        key.replace(/\/$/, "/*"),
        join(folder, from, stringsIn(to)[0]?.replace(/\/$/, "/*") ?? ""),
      ])
    );
    const open = named.some((each) => each.includes("*"));
    const known = entries.filter((path) => !/\.d\.[cm]?ts$/.test(path));
    return { folder, name: stringsIn(name)[0], entries: open ? [] : known, aliases };
  }

  packageOf(path: string): Package | undefined {
    for (const folder of above(path)) {
      if (!this.#packages.has(folder)) this.#packages.set(folder, this.#package(folder));
      if (this.#packages.get(folder)) return this.#packages.get(folder);
    }
  }

  #javascript(from: string, name: string): string | undefined {
    if (/^\.\.?(\/|$)/.test(name)) {
      const path = join(dirname(from), name, "."), own = this.packageOf(join(path, "any"));
      return (own?.folder === path ? own.entries[0] : undefined) ?? this.#script(path);
    }
    const own = this.packageOf(from);
    if (own?.name === name) return own.entries[0] ?? this.#script(own.folder);
    for (const [pattern, to] of own?.aliases ?? []) {
      const match = new RegExp(`^${literally(pattern).replace("\\*", "(.*)")}$`).exec(name);
      if (match) return this.#script(to.replace("*", () => match[1] ?? ""));
    }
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
    const key = `${language} ${dirname(from)}\0${name}`;
    if (!this.#found.has(key)) {
      const found = language === "python" ? this.#python(from, name) : this.#javascript(from, name);
      this.#found.set(key, found);
    }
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
    const aliases = (own?.aliases ?? []).filter(([, to]) => this.#script(to) === path);
    names.push(...aliases.map(([name]) => literally(name)));
    return [`["'/](${names.join("|")})(\\.[a-z]+|/)?["']`];
  }
}
