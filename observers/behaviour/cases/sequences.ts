/** The changes that suit any sequence: the items of a list, or a string's characters or words. */
import type { Supply } from "./vocabulary.ts";

const LONGEST = 2000;

/** A length at which the sources may turn: one of their numbers, or just beside it. */
function tellingLength({ random, vocabulary, reach }: Supply): number {
  const fitting = vocabulary.numbers.filter((number) =>
    Number.isInteger(number) && number > 1 && number <= 20 + reach * LONGEST
  );
  return (random.early(fitting) ?? random.between(2, 20)) + random.between(-1, 1);
}

/** `draw` makes a new item, and `change` a variant of one. */
export function mutateSequence<T>(
  items: T[],
  supply: Supply,
  draw: () => T,
  change: (item: T) => T,
): T[] {
  const { random } = supply, { length } = items;
  if (length === 0) return random.several(random.between(1, 3), draw);
  const at = random.between(0, length - 1), item = items[at]!, end = random.between(at + 1, length);
  const gap = random.pick([0, length, random.between(0, length), random.between(0, length)]);
  const changes: (() => T[])[] = [
    () => items.with(at, change(item)),
    () => items.toSpliced(gap, 0, draw()),
    () => items.toSpliced(at, 1),
    () => items.with(at, draw()),
    () => items.toSpliced(random.chance(0.5) ? at : gap, 0, item),
    () => items.slice(at, end),
    () => items.with(at, items[end - 1]!).with(end - 1, item),
    () => items.map((each) => random.chance(0.5) ? change(each) : each),
    () => items.toSpliced(gap, 0, ...items.slice(at, Math.min(end, at + 20))),
    () => items.toSpliced(at, end - at),
    () => random.chance(0.5) ? items.toReversed() : random.shuffled(items),
    () => {
      const wanted = tellingLength(supply);
      if (wanted <= length) return items.slice(0, wanted);
      return items.toSpliced(at, 0, ...Array<T>(wanted - length).fill(item));
    },
  ];
  return (random.chance(0.5) ? random.early(changes) : random.pick(changes))().slice(
    0,
    LONGEST + 1,
  );
}
