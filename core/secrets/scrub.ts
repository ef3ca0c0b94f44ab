/** Masks secrets where they stand in a text. */

export function scrubberOf(known: string[]): (text: string) => string {
  return (text) => known.reduce((rest, secret) => rest.replaceAll(secret, "[masked]"), text);
}
