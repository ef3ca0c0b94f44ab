/** Asks the analyser, which holds the TypeScript compiler. Its process starts with the first question. */
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { parse } from "../../../../core/json/encoding.ts";
import { start } from "../../../../host/process.ts";
import { temporaryFolder } from "../../../../host/temporary.ts";
import { withLastOutput } from "../../workers/limits.ts";
import type { Description, TypeDescription } from "../../workers/types.ts";
import type { Call, Outline, Snippets } from "../outline.ts";
import { unpack } from "../unpack.ts";

/** Version 7 has another interface. deno.json names the same one. */
const TYPESCRIPT = "6.0.3";

/** `root` is a tree's real path, and every other path is absolute. */
export interface Questions {
  outline(root: string, path: string): Outline;
  calls(root: string, snippets: Snippets, names: string[]): Call[];
  describe(root: string, path: string, name: string): Description;
  /** Compiles these files, and all that they import, into the compiler's folder. */
  build(root: string, paths: string[]): void;
  /** What a type offers that the file at `path` has named. */
  type(root: string, path: string, type: string): TypeDescription | undefined;
  /** The files that the tests are to run, with these probes and a record of these functions' calls. */
  forTests(
    root: string,
    probes: string[],
    functions: [string, string][],
  ): [path: string, text: string][];
  /** Drops what it knows of the trees' settings, once their dependencies are there. */
  forget(): void;
}

/** Why the analyser has no answer, in one line. `absent` is set if it does not run at all. */
export class NoAnswer extends Error {
  absent = false;
}

interface Running {
  folder: string;
  exchange(line: string): Promise<string>;
  stop(): Promise<void>;
}

async function started(signal?: AbortSignal): Promise<Running> {
  const [folder, remove] = await temporaryFolder("crosscheck-compiler-");
  try {
    await unpack(folder, "analyser", "worker");
    const map = JSON.stringify({ imports: { typescript: `npm:typescript@${TYPESCRIPT}` } });
    const flags = [
      "-q",
      "--no-config",
      "--no-lock",
      "--node-modules-dir=none",
      "-RES",
      "--allow-write=.",
    ];
    const child = start(
      [
        Deno.execPath(),
        "run",
        ...flags,
        `--import-map=data:application/json,${map}`,
        "analyser/main.mjs",
      ],
      {
        cwd: folder,
        signal,
        env: { NO_COLOR: "1", RUST_BACKTRACE: "0", DENO_NO_PACKAGE_JSON: "1" },
      },
    )!;
    const writer = child.stdin.getWriter(), errors = new Response(child.stderr).text();
    const lines = createInterface({ input: Readable.from(child.stdout) })[Symbol.asyncIterator]();
    return {
      folder,
      async exchange(line) {
        writer.write(new TextEncoder().encode(`${line}\n`)).catch(() => {});
        const { value } = await lines.next();
        signal?.throwIfAborted();
        if (value !== undefined) return value;
        const said = await errors;
        const reason = /^error: (?!Uncaught).*(npm|package|registry|download|cache)/im.test(said)
          ? `the TypeScript ${TYPESCRIPT} compiler is not cached and cannot be downloaded. Run once with a network`
          : withLastOutput("the TypeScript compiler failed", said);
        throw Object.assign(new NoAnswer(reason), { absent: true });
      },
      async stop() {
        child.end();
        await Promise.all([child.ended, errors, writer.close().catch(() => {})]);
        await remove();
      },
    };
  } catch (error) {
    await remove();
    throw error;
  }
}

export class Compiler {
  readonly #signal?: AbortSignal;
  #running: Promise<Running> | undefined;

  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  #start(): Promise<Running> {
    return this.#running ??= started(this.#signal);
  }

  /** Where the built files are, and the worker's own. */
  async folder(): Promise<string> {
    return (await this.#start()).folder;
  }

  /** Throws {@link NoAnswer}. Questions are answered in the order in which they are asked. */
  async ask<Name extends keyof Questions>(
    name: Name,
    ...args: Parameters<Questions[Name]>
  ): Promise<ReturnType<Questions[Name]>> {
    const line = await (await this.#start()).exchange(JSON.stringify([name, ...args]));
    const { answer, problem } = parse(line) as { answer?: never; problem?: string };
    if (problem !== undefined) throw new NoAnswer(problem);
    return answer as never;
  }

  async forget(): Promise<void> {
    if (this.#running) await this.ask("forget").catch(orReason(() => {}));
  }

  async close(): Promise<void> {
    await this.#running?.then((running) => running.stop(), () => {});
  }
}

/** For a `catch`: gives what `instead` makes of a {@link NoAnswer}, and rethrows all else. */
export function orReason<T>(instead: (error: NoAnswer) => T): (error: unknown) => T {
  return (error) => {
    if (error instanceof NoAnswer) return instead(error);
    throw error;
  };
}
