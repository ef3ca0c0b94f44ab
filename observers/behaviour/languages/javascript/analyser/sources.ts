/** Files as syntax trees. One that two trees have alike is parsed once. */
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import ts from "typescript";
import { Outliner } from "./outline.ts";
import { modulesIn, parse } from "./syntax.ts";

export class ParsedFile {
  readonly file: ts.SourceFile;
  readonly imports: string[];
  #module: Outliner | undefined;

  constructor(name: string, text: string) {
    this.file = parse(name, text);
    this.imports = [...new Set(modulesIn(this.file))];
  }

  get module(): Outliner {
    return this.#module ??= new Outliner(this.file);
  }

  /** The first syntax error, in one line. */
  get error(): string | undefined {
    const { parseDiagnostics } = this.file as unknown as { parseDiagnostics: ts.Diagnostic[] };
    // Code that is not strict may spell a number in octal, or use an octal escape.
    const first = parseDiagnostics.find(({ messageText }) =>
      !/octal|leading zeros/i.test(`${messageText}`)
    );
    if (!first) return undefined;
    const { line } = this.file.getLineAndCharacterOfPosition(first.start ?? 0);
    return `line ${line + 1}: SyntaxError: ${
      ts.flattenDiagnosticMessageText(first.messageText, " ")
    }`;
  }
}

const known = new Map<string, ParsedFile>();

export function sourceAt(path: string): ParsedFile {
  const text = readFileSync(path, "utf8").replace(/^\ufeff/, ""),
    key = `${basename(path)}\0${text}`;
  if (!known.has(key)) known.set(key, new ParsedFile(basename(path), text));
  return known.get(key)!;
}
