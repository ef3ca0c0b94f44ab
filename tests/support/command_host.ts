/**
 * Calls the command's `main` again and again in one process, which spares each call the start of Deno.
 *
 * That process cannot be the tests' own. Test files run as threads, which share one working folder
 * and one environment, and a test must be able to give the command fewer permissions than it has.
 */

/** `stdin` is in base 64. */
export type Call = { args: string[]; cwd: string; env: Record<string, string>; stdin: string };

export async function* linesOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<string> {
  let rest = "";
  for await (const text of stream.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\n");
    rest = lines.pop();
    yield* lines;
  }
}

export class CommandHost {
  readonly #child: Deno.ChildProcess;
  readonly #calls: WritableStreamDefaultWriter<Uint8Array>;
  readonly #results: AsyncIterator<string>;
  #last: Promise<unknown> = Promise.resolve();

  /** The process ends with its input, which is when the tests do. */
  constructor(allow: string[]) {
    const args = [
      "run",
      "--no-prompt",
      "--no-check",
      ...allow,
      import.meta.resolve("./command_loop.ts"),
    ];
    this.#child = new Deno.Command(Deno.execPath(), { args, stdin: "piped", stdout: "piped" })
      .spawn();
    this.#calls = this.#child.stdin.getWriter();
    this.#results = linesOf(this.#child.stdout);
    addEventListener("unload", () => this.#child.kill());
  }

  run(call: Call) {
    const result = this.#last.then(async () => {
      await this.#calls.write(new TextEncoder().encode(`${JSON.stringify(call)}\n`));
      const { done, value } = await this.#results.next();
      if (done) throw new Error(`The command crashed: ${call.args.join(" ")}`);
      return JSON.parse(value);
    });
    this.#last = result.catch(() => {});
    return result;
  }
}
