/** How bad evidence travels: thrown inside the package, a plain result at its edge. */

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
  readonly hint: string | undefined;

  constructor(reason: string, hint?: string) {
    super(reason);
    this.hint = hint;
  }
}

/** Turns a caught refusal into a result and rethrows anything else. */
export function invalid(error: unknown): Invalid {
  if (!(error instanceof Refusal)) throw error;
  const { message: reason, hint } = error;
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
  return new Refusal(`${place}: ${error.message}`, error.hint);
}

/** Runs `work`, and puts `place` in front of the reason if it refuses. */
export function within<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw placed(place, error);
  }
}
