/**
 * Editions of the rules that read, judge and gate evidence. A stored document is verified by judging
 * it again, so correcting a rule would make honest evidence INVALID. Each correction therefore names
 * the edition that it came in, as `edition >= 3`, and the old rule stays beside it.
 */
import { Refusal } from "./refusal.ts";

/** Edition 1 is commit `0009bc7`, and edition 2 is `1d97e14`. */
export type Edition = 1 | 2 | 3;

/** Newest first. */
const EDITIONS: readonly Edition[] = [3, 2, 1];

/** The edition of every new comparison. */
export const NEWEST: Edition = EDITIONS[0]!;

/** What `check` gives under the newest edition that accepts it. If none does, the newest's refusal. */
export function underSomeEdition<T>(check: (edition: Edition) => T): T {
  let first: Refusal | undefined;
  for (const edition of EDITIONS) {
    try {
      return check(edition);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      first ??= error;
    }
  }
  throw first;
}

/** The warning for evidence that only an older edition gives. `today` is what the newest does. */
export function olderEdition(edition: Edition, today: string): string {
  return `It was made under edition ${edition} of the rules, which have since been corrected. Today ${today}.`;
}

export const NEWER = "made by a newer version of crosscheck";

/** Whether a schema that is not known is one of ours all the same. */
export function isNewer(schema: unknown): boolean {
  return typeof schema === "string" && /^crosscheck\.[\w.-]{1,80}$/.test(schema);
}

/** Refuses a schema that is not known, if it is one of ours. */
export function refuseNewer(schema: unknown, path = "schema"): void {
  if (!isNewer(schema)) return;
  throw new Refusal(`${path} is ${schema}, so it was ${NEWER}`, "Upgrade to read it.");
}
