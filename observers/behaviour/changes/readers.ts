/** Starts each language's own parser, for outlines and for calls. */
import { Buffer } from "node:buffer";
import { basename, extname, join } from "node:path";
import { parse } from "../../../core/json/encoding.ts";
import { CannotRun } from "../../../host/exit.ts";
import { type CommandLine, run } from "../../../host/process.ts";
import { pythonOf } from "../drivers/launch.ts";
import { environment } from "../drivers/limits.ts";
import { callsIn } from "./javascript/calls.ts";
import { outlineOf } from "./javascript/outline.ts";
import type { Syntax } from "./javascript/syntax.ts";
import { type Call, type Outline, type Snippets, unreadable } from "./outline.ts";
import { languageOf } from "./roles.ts";
import type { ChangeRequest, SourceLanguage } from "./types.ts";

const FILES = [
  ...["calls", "literals", "main", "outline"].map((name) => `python/${name}.py`),
  "../drivers/python/values.py",
  "javascript/parser.mjs",
];
const START_PYTHON = `import sys
if sys.version_info < (3, 9): sys.exit("Python 3.9 or later is needed, not " + sys.version.split()[0])
sys.path.insert(0, ".")
from reader.main import main
main()`;
const TIMEOUT_MS = 120_000;

export interface SourceFile {
  file: string;
  text: string;
}

type Parsed = { tree: Syntax; text: string; error?: never } | { tree?: never; error: string };

export class Readers {
  readonly #scratch: string;
  readonly #options: Pick<ChangeRequest, "python" | "signal">;
  /** By extension and text, so that a file which both trees have is read once. */
  readonly #outlines = new Map<string, Outline>();

  private constructor(scratch: string, options: Pick<ChangeRequest, "python" | "signal">) {
    this.#scratch = scratch;
    this.#options = options;
  }

  /** Copies the parsers' files, since the package may have been loaded from a URL. */
  static async open(scratch: string, options: ChangeRequest): Promise<Readers> {
    await Deno.mkdir(join(scratch, "reader"));
    await Promise.all(FILES.map(async (name) => {
      const response = await fetch(new URL(name, import.meta.url));
      if (!response.ok) throw new CannotRun(`cannot load ${name}: status ${response.status}`);
      await Deno.writeFile(join(scratch, "reader", basename(name)), await response.bytes());
    }));
    return new Readers(scratch, options);
  }

  /** What a parser printed, or why it failed. */
  async #start(command: CommandLine, input?: unknown): Promise<Uint8Array | string> {
    const { signal } = this.#options;
    const { ending, stdout, stderr } = await run(command, {
      ...environment(),
      cwd: this.#scratch,
      input: Buffer.from(JSON.stringify(input) ?? ""),
      timeoutMs: TIMEOUT_MS,
      signal,
    });
    signal?.throwIfAborted();
    if (ending.kind === "exited" && ending.code === 0) return stdout;
    if (ending.kind === "not found") return `${command[0]} is not installed`;
    const said = Buffer.from(stderr).toString().trim().split("\n").at(-1);
    return `its parser failed: ${said || ending.kind}`;
  }

  async #python<T>(request: unknown): Promise<T[] | string> {
    const command = [pythonOf(this.#options), "-ISB", "-c", START_PYTHON] as const;
    const answer = await this.#start(command, request);
    return typeof answer === "string" ? answer : parse(Buffer.from(answer).toString()) as T[];
  }

  async #trees(sources: SourceFile[]): Promise<Parsed[]> {
    if (sources.length === 0) return [];
    const request = sources.map(({ file, text }) => ({ name: `source${extname(file)}`, text }));
    await Deno.writeTextFile(join(this.#scratch, "request.json"), JSON.stringify(request));
    const flags = ["--no-config", "--no-lock", "--no-check", "--allow-read=.", "--allow-write=."];
    const error = await this.#start([Deno.execPath(), "test", ...flags, "reader/parser.mjs"]);
    if (typeof error === "string") return sources.map(() => ({ error }));
    return JSON.parse(await Deno.readTextFile(join(this.#scratch, "answer.json")));
  }

  async #read(language: SourceLanguage, sources: SourceFile[]): Promise<Outline[]> {
    if (language === "python") {
      const answer = await this.#python<Outline>({ files: sources.map(({ file }) => file) });
      return typeof answer === "string" ? sources.map(() => unreadable(answer)) : answer;
    }
    return (await this.#trees(sources)).map((parsed) => {
      try {
        return parsed.tree ? outlineOf(parsed.tree, parsed.text) : unreadable(parsed.error);
      } catch (error) {
        if (error instanceof RangeError) return unreadable("it is nested too deeply");
        throw error;
      }
    });
  }

  async outlines(sources: SourceFile[]): Promise<Outline[]> {
    const keyOf = ({ file, text }: SourceFile): string => `${extname(file)} ${text}`;
    const fresh = new Map(sources.map((source) => [keyOf(source), source]));
    for (const key of fresh.keys()) if (this.#outlines.has(key)) fresh.delete(key);
    const groups = Map.groupBy(fresh.values(), ({ file }) => languageOf(file)!);
    await Promise.all([...groups].map(async ([language, group]) => {
      const outlines = await this.#read(language, group);
      group.forEach((source, at) => this.#outlines.set(keyOf(source), outlines[at]!));
    }));
    return sources.map((source) => this.#outlines.get(keyOf(source))!);
  }

  /** For each of `snippets`, its calls of anything that is named one of `names`. */
  async calls(language: SourceLanguage, snippets: Snippets[], names: string[]): Promise<Call[][]> {
    if (snippets.length === 0) return [];
    if (language === "python") {
      const request = { snippets: snippets.map(({ pieces }) => pieces), names };
      const answer = await this.#python<Call[]>(request);
      return typeof answer === "string" ? snippets.map(() => []) : answer;
    }
    const pieces = snippets.flatMap(({ path, pieces }, owner) =>
      pieces.map((text) => ({ owner, text, file: languageOf(path) ? path : "snippet.ts" }))
    );
    const trees = await this.#trees(pieces);
    // A piece that does not parse, such as one that shows its output, is read line by line.
    const lines = pieces.flatMap((piece, at) =>
      trees[at]!.tree ? [] : piece.text.split("\n").filter((line) => /\(|import/.test(line))
        .map((text) => ({ ...piece, text }))
    );
    const all = [...pieces, ...lines], parsed = [...trees, ...await this.#trees(lines)];
    return snippets.map((_, owner) =>
      callsIn(
        parsed.filter((_, at) => all[at]!.owner === owner).flatMap(({ tree }) => tree ?? []),
        names,
      )
    );
  }
}
