/**
 * Cleans up after this process if it dies with no chance to do so, as by SIGKILL. One small shell
 * is told what there is to undo, and undoes it once its input closes. Windows has no such shell.
 */
import { ifPossible } from "./if_possible.ts";

/** Each line replaces the one before, and one that was cut short is not taken. */
const SCRIPT = "nl='\n'; while IFS= read -r line; do undo=$line; done; eval \"$undo\"";

const pending = new Set<{ command: string }>();
let watchdog: WritableStreamDefaultWriter<Uint8Array> | undefined;

function started(): typeof watchdog {
  const streams = { stdin: "piped", stdout: "null", stderr: "null" } as const;
  const child = new Deno.Command("/bin/sh", { args: ["-c", SCRIPT], ...streams, detached: true })
    .spawn();
  child.unref();
  return child.stdin.getWriter();
}

function tell(): void {
  // The last thing begun is undone first, so a process ends before its folder goes.
  const line = [...pending].reverse().map(({ command }) => command).join("; ");
  watchdog ??= ifPossible(started);
  watchdog?.write(new TextEncoder().encode(`${line}\n`)).catch(() => {});
}

/** `text` as one word of a command for {@link ifKilled}, on one line. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`).replaceAll("\n", `'"$nl"'`)}'`;
}

/**
 * Has the shell run `command` if this process dies before it calls the function that is given back.
 * The command must do no harm where it has nothing left to do.
 */
export function ifKilled(command: string): () => void {
  const entry = { command };
  pending.add(entry);
  tell();
  return () => {
    if (pending.delete(entry)) tell();
  };
}
