/**
 * Calls the command's `main` again and again in one process, which spares each call the start of Deno.
 *
 * That process cannot be the tests' own. Test files run as threads, which share one working folder
 * and one environment, and a test must be able to give the command fewer permissions than it has.
 */
import { Buffer } from "node:buffer";
import process from "node:process";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";

/** `stdin` is in base 64. */
type Call = { args: string[]; cwd: string; env: Record<string, string>; stdin: string };

export class CommandHost {
  readonly #child: Deno.ChildProcess;
  readonly #calls: WritableStreamDefaultWriter<Uint8Array>;
  readonly #results: AsyncIterator<string>;
  #last: Promise<unknown> = Promise.resolve();

  /** The process ends with its input, which is when the tests do. */
  constructor(allow: string[]) {
    const args = ["run", "--no-prompt", "--no-check", ...allow, import.meta.url];
    this.#child = new Deno.Command(Deno.execPath(), { args, stdin: "piped", stdout: "piped" })
      .spawn();
    this.#calls = this.#child.stdin.getWriter();
    this.#results = createInterface(Readable.fromWeb(this.#child.stdout))[Symbol.asyncIterator]();
    addEventListener("unload", () => this.#child.kill());
  }

  run(call: Call) {
    const result = this.#last.then(async () => {
      await this.#calls.write(Buffer.from(`${JSON.stringify(call)}\n`));
      const { done, value } = await this.#results.next();
      if (done) throw new Error(`The command crashed: ${call.args.join(" ")}`);
      return JSON.parse(value);
    });
    this.#last = result.catch(() => {});
    return result;
  }
}

async function serve(): Promise<void> {
  const { main } = await import("../../cli/main.ts");
  const { writeAll } = await import("../../host/terminal.ts");
  const results = { writeSync: Deno.stdout.writeSync.bind(Deno.stdout) }, home = Deno.cwd();
  const calls = createInterface(process.stdin);
  Object.defineProperty(Deno, "mainModule", { value: import.meta.resolve("../../cli.ts") });
  for await (const line of calls) {
    const { args, cwd, env, stdin }: Call = JSON.parse(line);
    const printed = { stdout: [], stderr: [] };
    let unread = Buffer.from(stdin, "base64");
    for (const [name, chunks] of Object.entries(printed)) {
      Deno[name].writeSync = (bytes) => (chunks.push(bytes.slice()), bytes.length);
      Deno[name].isTerminal = () => false;
    }
    Deno.stdin.readSync = (buffer) => {
      const size = unread.copy(buffer);
      unread = unread.subarray(size);
      return size || null;
    };
    const before = Object.keys(env).map((name) => [name, Deno.env.get(name)]);
    for (const [name, value] of Object.entries(env)) Deno.env.set(name, value);
    Deno.chdir(cwd);
    const code = await main(args);
    Deno.chdir(home);
    for (const [name, value] of before) {
      if (value === undefined) Deno.env.delete(name);
      else Deno.env.set(name, value);
    }
    const [stdout, stderr] = Object.values(printed).map((chunks) => `${Buffer.concat(chunks)}`);
    writeAll(results, Buffer.from(`${JSON.stringify({ code, stdout, stderr })}\n`));
  }
}

if (import.meta.main) await serve();
