/** Runs the programs of one observation: logged, and ended with all their children on abort. */

/** How a program ended, and what it printed. */
export interface Ran {
  code: number;
  stdout: string;
  stderr: string;
}

/** The most of one stream that is kept. A build can print without end. */
const MAX_OUTPUT = 64 * 1024 * 1024;

/** Ends a process that leads its own group, and all that it started. */
function endTree(child: Deno.ChildProcess): void {
  try {
    if (Deno.build.os !== "windows") Deno.kill(-child.pid, "SIGKILL");
    else new Deno.Command("taskkill", { args: ["/T", "/F", "/PID", `${child.pid}`] }).outputSync();
  } catch {
    // They have all ended already.
  }
}

export class Runner {
  /** Every command, with what it printed. */
  log = "";
  /** Added to the environment of every command. */
  env: Record<string, string> = {};
  readonly signal: AbortSignal;
  readonly #folder: string;
  readonly #show: (status: string) => void;

  constructor(folder: string, signal: AbortSignal, show: (status: string) => void) {
    [this.#folder, this.signal, this.#show] = [folder, signal, show];
  }

  /** Says what is being done now, and notes it in the log. */
  step(status: string): void {
    this.log += `# ${status}\n`;
    this.#show(status);
  }

  /** Lets a time-out or an interrupt through. Long work in this process must call it often. */
  async breathe(): Promise<void> {
    await new Promise((resume) => setTimeout(resume));
    this.signal.throwIfAborted();
  }

  /** Runs a program to its end. Throws the signal's reason if it was aborted. */
  async run(program: string, args: string[], options: { quiet?: boolean } = {}): Promise<Ran> {
    this.signal.throwIfAborted();
    this.log += `$ ${[program, ...args].join(" ")}\n`;
    const streams = { stdin: "null", stdout: "piped", stderr: "piped" } as const;
    const child = new Deno.Command(program, {
      args,
      cwd: this.#folder,
      env: this.env,
      detached: true,
      ...streams,
    }).spawn();
    const end = (): void => endTree(child);
    this.signal.addEventListener("abort", end);
    try {
      const [stdout, stderr, { code }] = await Promise.all([
        this.#gather(child.stdout, !options.quiet),
        this.#gather(child.stderr, true),
        // A child that it left behind would hold the pipes open.
        child.status.finally(end),
      ]);
      this.signal.throwIfAborted();
      this.log += `exit ${code}\n`;
      return { code, stdout, stderr };
    } finally {
      this.signal.removeEventListener("abort", end);
    }
  }

  async #gather(stream: ReadableStream<Uint8Array<ArrayBuffer>>, logged: boolean): Promise<string> {
    let all = "";
    for await (const text of stream.pipeThrough(new TextDecoderStream(), { signal: this.signal })) {
      if (all.length > MAX_OUTPUT) continue;
      all += text;
      if (logged) this.log += text;
    }
    return all;
  }
}
