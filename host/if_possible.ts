/** For steps whose failure has a fallback, or does not matter. */

/** What `work` gives, or `undefined` if it fails. */
export function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
