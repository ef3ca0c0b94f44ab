/** Lists, counts and shares as messages spell them. */

/** `A`, `A and B`, `A, B and C`. */
export function listed(names: string[]): string {
  return names.length < 2 ? names.join("") : `${names.slice(0, -1).join(", ")} and ${names.at(-1)}`;
}

/** As {@link listed}, but a long list says how many names it leaves out. */
export function few(names: string[], most = 12): string {
  const cut = names.length > most + 1;
  return listed(
    cut ? [...names.slice(0, most), count(names.length - most, "more", "more")] : names,
  );
}

export function clipped(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/** The sentences that apply, from a list in which each is written as `condition && sentence`. */
export function applicable(sentences: (string | false | undefined)[]): string[] {
  return sentences.filter((sentence) => typeof sentence === "string");
}

/** Remarks on each side in turn, each marked with all the sides that it applies to. */
export function bySide(...sides: Iterable<string>[]): string[] {
  const labels = new Map<string, string[]>();
  sides.forEach((texts, index) => {
    for (const text of texts) {
      labels.set(text, [...labels.get(text) ?? [], String.fromCharCode(65 + index)]);
    }
  });
  return [...labels].map(([text, applies]) => `${listed(applies)}: ${text}`);
}

/** `1 lane`, `2 lanes`, `1,000 lanes`. */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${`${amount}`.replace(/\B(?=(\d{3})+$)/g, ",")} ${amount === 1 ? noun : plural}`;
}

/** A share as a percentage with three significant digits. */
export function percent(share: number): string {
  return `${Number((share * 100).toPrecision(3))}%`;
}
