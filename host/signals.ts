/** Lets work clean up after itself when the user or the system says stop. */
import { CannotRun } from "./exit.ts";

export const NOTHING_WRITTEN = "interrupted; nothing was written";

export class Interrupted extends CannotRun {}

export function stopSignals(): Deno.Signal[] {
  return Deno.build.os === "windows" ? ["SIGINT"] : ["SIGINT", "SIGTERM", "SIGHUP"];
}

/** Runs `work`. Ctrl-C or the like aborts its signal and, once it has settled, throws `message`. */
export async function interruptible<T>(
  message: string,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController(),
    abort = (): void => controller.abort(new Interrupted(message));
  const signals = stopSignals();
  for (const signal of signals) Deno.addSignalListener(signal, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of signals) Deno.removeSignalListener(signal, abort);
    controller.signal.throwIfAborted();
  }
}
