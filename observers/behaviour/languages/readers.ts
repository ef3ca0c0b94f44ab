/** Asks each language's analyser for outlines and for calls. Neither runs any of the user's code. */
import { Buffer } from "node:buffer";
import { parse } from "../../../core/json/encoding.ts";
import { run } from "../../../host/process.ts";
import { languageOf } from "../project/changes/roles.ts";
import type { ChangeRequest, SourceLanguage } from "../project/changes/types.ts";
import { pythonOf, startPython } from "../workers/launch.ts";
import { environment } from "../workers/limits.ts";
import { type Compiler, orReason } from "./javascript/compiler.ts";
import { type Call, type Outline, type Snippets, unreadable } from "./outline.ts";
import { unpack } from "./unpack.ts";

const TIMEOUT_MS = 120_000;

export interface SourceFile {
  root: string;
  file: string;
  text: string;
}

type Tools = Pick<ChangeRequest, "python" | "signal"> & { compiler: Compiler };

export class Readers {
  readonly #scratch: string;
  readonly #tools: Tools;
  #unpacked: Promise<void> | undefined;
  /** Python's, by text, so that a file which both trees have is read once. */
  readonly #outlines = new Map<string, Outline>();

  constructor(scratch: string, tools: Tools) {
    this.#scratch = scratch;
    this.#tools = tools;
  }

  /** The analyser's answer, or why it gave none. */
  async #python<T>(request: unknown): Promise<T[] | string> {
    await (this.#unpacked ??= unpack(this.#scratch, "python"));
    const { signal } = this.#tools, python = pythonOf(this.#tools);
    const { ending, stdout, stderr } = await run([
      python,
      "-IB",
      "-c",
      startPython("analyser"),
      this.#scratch,
    ], {
      ...environment(),
      cwd: this.#scratch,
      input: Buffer.from(JSON.stringify(request)),
      timeoutMs: TIMEOUT_MS,
      signal,
    });
    signal?.throwIfAborted();
    if (ending.kind === "exited" && ending.code === 0) return parse(stdout) as T[];
    if (ending.kind === "not found") return `${python} is not installed`;
    const said = Buffer.from(stderr).toString().trim().split("\n").at(-1);
    return `its parser failed: ${said || ending.kind}`;
  }

  async #readPython(sources: SourceFile[]): Promise<void> {
    const fresh = [...new Map(sources.map((it) => [it.text, it.file]))].filter(([text]) =>
      !this.#outlines.has(text)
    );
    if (fresh.length === 0) return;
    const answer = await this.#python<Outline>({ files: fresh.map(([, file]) => file) });
    fresh.forEach(([text], at) =>
      this.#outlines.set(text, typeof answer === "string" ? unreadable(answer) : answer[at]!)
    );
  }

  outlines(sources: SourceFile[]): Promise<Outline[]> {
    const isPython = ({ file }: SourceFile): boolean => languageOf(file) === "python";
    const read = this.#readPython(sources.filter(isPython));
    return Promise.all(
      sources.map((source) =>
        isPython(source)
          ? read.then(() => this.#outlines.get(source.text)!)
          : this.#tools.compiler.ask("outline", source.root, source.file)
            .catch(orReason(({ message }) => unreadable(message)))
      ),
    );
  }

  /** For each of `snippets`, its calls of anything that is named one of `names`. */
  async calls(
    language: SourceLanguage,
    root: string,
    snippets: Snippets[],
    names: string[],
  ): Promise<Call[][]> {
    if (language === "javascript" || snippets.length === 0) {
      return await Promise.all(
        snippets.map(({ path, pieces }) =>
          this.#tools.compiler.ask("calls", root, { path, pieces }, names).catch(orReason(() => []))
        ),
      );
    }
    const answer = await this.#python<Call[]>({
      snippets: snippets.map(({ pieces }) => pieces),
      names,
    });
    return typeof answer === "string" ? snippets.map(() => []) : answer;
  }

  /** For each Python package, the names by which it is imported, if it is installed. */
  async modulesOf(distributions: string[]): Promise<string[][]> {
    const answer = distributions.length > 0 ? await this.#python<string[]>({ distributions }) : [];
    return typeof answer === "string" ? distributions.map(() => []) : answer;
  }
}
