/** Bad evidence is thrown as a `Refusal` inside the package, and returned as `Invalid` to callers. */
import { type Adviser, commandAdvice, type Remedy } from "./remedy.ts";

/** Evidence that was refused. */
export interface Invalid {
  /** Always false. */
  valid: false;
  /** The cause, with its position or field. */
  reason: string;
  /** More detail and what to do about it. */
  hint?: string;
}

/** Thrown for bad evidence. Any other exception is a defect and is left to propagate. */
export class Refusal extends Error {
  /** What to do about it: plain text, or a remedy where the front ends differ. */
  readonly advice: string | Remedy | undefined;

  constructor(reason: string, advice?: string | Remedy) {
    super(reason);
    this.advice = advice;
  }

  /** The advice in the command's words. */
  get hint(): string | undefined {
    return invalid(this).hint;
  }
}

/** Turns a caught refusal into a result and rethrows anything else. */
export function invalid(error: unknown, advise: Adviser = commandAdvice): Invalid {
  if (!(error instanceof Refusal)) throw error;
  const { message: reason, advice } = error;
  const hint = typeof advice === "object" ? advise(advice) : advice;
  return hint === undefined ? { valid: false, reason } : { valid: false, reason, hint };
}

/** Runs `work`, and gives its refusal back as a result. */
export function attempt<T>(work: () => T): T | Invalid {
  try {
    return work();
  } catch (error) {
    return invalid(error);
  }
}

/** A caught refusal with `place` in front of its reason. Anything else is rethrown. */
export function placed(place: string, error: unknown): Refusal {
  if (!(error instanceof Refusal)) throw error;
  return new Refusal(`${place}: ${error.message}`, error.advice);
}

/** Runs `work`, and puts `place` in front of the reason if it refuses. */
export function within<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw placed(place, error);
  }
}
