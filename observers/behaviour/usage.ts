/** A malformed case or plan is a mistake in the command, not bad evidence. */
import { placed } from "../../core/refusal.ts";
import { CannotRun } from "../../host/exit.ts";

/** Runs `read`, and turns its refusal into a reason why the command cannot run. */
export function asUsage<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const { message, hint } = placed(place, error);
    throw new CannotRun(hint ? `${message}. ${hint}` : message);
  }
}
