/** Standard output for data, standard error for messages and progress. */
import { visible } from "../core/text.ts";
import { CannotRun } from "./exit.ts";

const ENCODER = new TextEncoder();
const CLEAR_LINE = "\r\x1b[K";
let progressShown = false;

export function writeAll(
  target: { writeSync(bytes: Uint8Array): number },
  bytes: Uint8Array,
): void {
  for (let at = 0; at < bytes.length;) at += target.writeSync(bytes.subarray(at));
}

function write(target: typeof Deno.stdout, text: string): void {
  try {
    writeAll(target, ENCODER.encode(text));
  } catch (error) {
    // A reader that stops early, such as `head`, must not change the exit code.
    if (error instanceof Deno.errors.BrokenPipe || target === Deno.stderr) return;
    throw new CannotRun(`cannot write to standard output: ${(error as Error).message}`);
  }
}

function clearProgress(): void {
  if (progressShown) write(Deno.stderr, CLEAR_LINE);
  progressShown = false;
}

export function print(text: string): void {
  clearProgress();
  write(Deno.stdout, text);
}

/** One line for the person at the terminal. */
export function inform(line: string): void {
  clearProgress();
  write(Deno.stderr, visible(line) + "\n");
}

export function wantsColour(): boolean {
  return !Deno.noColor && Deno.stdout.isTerminal();
}

/** Shows `text` on a terminal, in a line that the next output replaces. */
export function showProgress(text: string): void {
  write(Deno.stderr, CLEAR_LINE + visible(text));
  progressShown = true;
}

/** A function to call as work proceeds. On a terminal, long work gets a line that updates. */
export function progress(label: string, total?: number): (done: number) => void {
  if (!Deno.stderr.isTerminal()) return () => {};
  let due = performance.now() + 250;
  return (done) => {
    if (performance.now() < due) return;
    due = performance.now() + 100;
    const share = total ? ` (${Math.floor(100 * done / total)}%)` : "";
    showProgress(`Reading ${label.slice(-50)}: ${Math.round(done / 1e6)} MB${share}`);
  };
}
