/** Decides whether a missing value is a failure: a lane that only some runs have, or an `N/A`. */
import type { Omission } from "../verdict/explanation.ts";

const PATCHY = "missing from ";
const NOT_APPLICABLE = ", not applicable";

export function patchy(lane: string, runs: string): Omission {
  return { subject: lane, reason: PATCHY + runs };
}

export function isPatchy({ reason }: Omission): boolean {
  return reason.startsWith(PATCHY);
}

/** The failure of a metric whose cell says that it does not apply. */
export function notApplicable(failure: string): string {
  return failure + NOT_APPLICABLE;
}

export function isNotApplicable(failure: string | undefined): boolean {
  return failure?.endsWith(NOT_APPLICABLE) ?? false;
}
