/** The options that say how to judge, for the commands that do more than compare. */
import { type CrosscheckOptions, termsOf } from "../api/crosscheck.ts";
import { NEWEST } from "../core/edition.ts";
import { within } from "../core/refusal.ts";

/** Refuses a bad tolerance or policy by its flag, as `compare` does. */
export function checkTerms({ tolerance, policy }: CrosscheckOptions): void {
  within("--tol", () => termsOf({ tolerance }, NEWEST));
  within("--policy", () => termsOf({ policy }, NEWEST));
}
