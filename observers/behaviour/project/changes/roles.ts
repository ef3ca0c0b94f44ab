/** What a file is for, from its path. */
import { posix } from "node:path";
import type { Role, SourceLanguage } from "./types.ts";

export const EXTENSIONS: Record<SourceLanguage, string[]> = {
  python: ["py"],
  javascript: ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"],
};
export const DOCUMENTS = ["md", "mdx", "markdown", "rst"];

const FOREIGN = new Map(
  Object.entries({
    "Assembly": "s asm",
    "C": "c h",
    "C#": "cs",
    "C++": "cc cpp cxx hh hpp hxx",
    "Clojure": "clj cljs cljc",
    "CoffeeScript": "coffee",
    "CUDA": "cu cuh",
    "Cython": "pyx pxd pxi",
    "Dart": "dart",
    "Elixir": "ex exs",
    "Elm": "elm",
    "Erlang": "erl",
    "F#": "fs",
    "Fortran": "f f90 f95",
    "Go": "go",
    "Groovy": "groovy",
    "Haskell": "hs",
    "Java": "java",
    "Julia": "jl",
    "Kotlin": "kt",
    "Lean": "lean",
    "Lisp": "lisp el scm rkt",
    "Lua": "lua",
    "Nim": "nim",
    "a notebook": "ipynb",
    "Objective-C": "m mm",
    "OCaml": "ml",
    "Perl": "pl pm",
    "PHP": "php",
    "PowerShell": "ps1",
    "R": "r",
    "Ruby": "rb",
    "Rust": "rs",
    "Scala": "scala",
    "shell": "sh bash zsh bat cmd",
    "Solidity": "sol",
    "SQL": "sql",
    "Swift": "swift",
    "a web component": "vue svelte astro",
    "WebAssembly": "wat wasm",
    "Zig": "zig",
  }).flatMap(([name, extensions]) => extensions.split(" ").map((each) => [each, name])),
);

const TEST = new RegExp(
  "(^|/)(tests?|__tests__|__mocks__|__fixtures__|__snapshots__|tap-snapshots|testdata|e2e)/|^spec/|^(bench|benchmarks?)(/|\\.\\w+$)|" +
    "(^|/)(test_[^/]*\\.py|(conftest|tests?)\\.\\w+|test-[^/]*js)$|[._-]tests?(-d)?\\.\\w+$|" +
    "\\.(spec|bench)\\.\\w+$",
);
/** Source by its extension, but about the project rather than of it. */
const TOOLING = new RegExp(
  "(^|/)(\\.[^/]+|node_modules)(/|$)|^(docs?|website)/|\\.(d\\.[cm]?ts|pyi)$|" +
    "\\.(config|conf|setup)\\.[cm]?[jt]s$(?<!(^|/)(src|lib)/.*)|" +
    "(^|/)((setup|noxfile)\\.py$(?<!/.*)|(gulpfile|gruntfile)\\.\\w+$)",
  "i",
);
const PAPERWORK = new RegExp(
  `\\.(${DOCUMENTS.join("|")}|adoc|cff|lock|lockb|png|jpe?g|gif|svg|ico|pdf)$|(^|/)(` +
    "(licen[cs]e|copying|notice|authors|readme|changelog|changes|history|codeowners|news|todo|" +
    "notes|contribut(ing|ors)|maintainers)(-[^/]*|\\.txt)?|(changelog\\.d|news(fragments)?)/[^/]+|" +
    "(package(-lock)?|npm-shrinkwrap|[jt]sconfig.*|deno|jsr|biome|renovate|bower|component|crosscheck)\\.jsonc?|" +
    "(pyproject|tox|ruff)\\.toml|(setup|tox|pytest|mypy)\\.(cfg|ini)|requirements.*\\.(txt|in)|" +
    "(pnpm-.*|mkdocs|codecov|appveyor|(docker-)?compose)\\.ya?ml|" +
    "makefile|justfile|dockerfile|pipfile|manifest\\.in|py\\.typed)$",
  "i",
);

export function extensionOf(path: string): string {
  return posix.extname(path).slice(1).toLowerCase();
}

export function languageOf(path: string): SourceLanguage | undefined {
  const extension = extensionOf(path);
  return (["python", "javascript"] as const).find((each) => EXTENSIONS[each].includes(extension));
}

export function roleOf(path: string): { role: Role; language?: string } {
  const own = languageOf(path), language = own ?? FOREIGN.get(extensionOf(path));
  if (TEST.test(path)) return { role: "test" };
  if (TOOLING.test(path)) return { role: "other" };
  if (language) return { role: own ? "source" : "foreign", language };
  return { role: PAPERWORK.test(path) ? "other" : "data" };
}
