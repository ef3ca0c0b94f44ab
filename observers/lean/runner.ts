/** Runs the programs of one observation: logged, and ended with all their children on abort. */
import { MAX_OUTPUT, run } from "../../host/process.ts";

/** Something kept the observer from seeing. The message goes into the record's `errors`. */
export class CannotObserve extends Error {}

/** How a program ended, and what it printed. */
export interface Ran {
  code: number;
  stdout: string;
  stderr: string;
}

export class LakeRunner {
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
    const { env, signal } = this;
    signal.throwIfAborted();
    this.log += `$ ${[program, ...args].join(" ")}\n`;
    const ran = await run([program, ...args], { cwd: this.#folder, env, signal });
    const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
    const { ending } = ran, stdout = text(ran.stdout), stderr = text(ran.stderr);
    this.log += (options.quiet ? "" : stdout) + stderr;
    signal.throwIfAborted();
    if (ending.kind === "not found") throw new Deno.errors.NotFound(`'${program}' is not found`);
    if (!("code" in ending)) {
      throw new CannotObserve(`${program} printed more than ${MAX_OUTPUT / 2 ** 20} MiB`);
    }
    this.log += `exit ${ending.code}\n`;
    return { code: ending.code, stdout, stderr };
  }
}
