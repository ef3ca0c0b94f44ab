/** Naming lanes. */
import { sortByCodePoint, sortedKeys } from "../../../core/json/string.ts";
import { dig, type Json } from "../../../core/json/value.ts";
import { NameMap } from "../../../core/name_map.ts";
import { Refusal } from "../../../core/refusal.ts";
import { asObject, mustBe } from "../../../core/shape.ts";
import { isAbsent, scalar } from "./values.ts";

/** Each one costs a pass over the rows. */
const MAX_SETTINGS = 200;

export type LaneParameter = [name: string, value: string | undefined];

/** `name [a=1, b=2]`, without the parameters that have no value. */
export function laneName(name: string, parameters: LaneParameter[]): string {
  const given = parameters.filter(([, value]) => value !== undefined).map(([key, value]) =>
    `${key}=${/[,"]/.test(value!) ? JSON.stringify(value) : value}`
  );
  return given.length === 0 ? name : `${name} [${given.join(", ")}]`;
}

/** The members of an optional object, in order of name. Each is a value, or `{"value": …}`. */
export function parametersOf(value: Json | undefined, path: string): LaneParameter[] {
  const object = isAbsent(value) ? {} : asObject(value, path);
  return sortedKeys(object).map((key) => [
    key,
    scalar(dig(object[key], "value") ?? object[key]) ??
      mustBe("a string or a number", object[key], `${path}.${key}`),
  ]);
}

/** Gives `name`, then `name #2` and so on, for benchmarks that only their order tells apart. */
export function numbering(): (name: string) => string {
  const seen = new NameMap<number>();
  return (name) => {
    const nth = (seen.get(name) ?? 0) + 1;
    seen.set(name, nth);
    return nth === 1 ? name : `${name} #${nth}`;
  };
}

/** The length of the list that `names` goes through twice or more, as appended runs do, if it does. */
export function periodOf(names: string[]): number | undefined {
  const period = names.indexOf(names[0]!, 1);
  const repeats = period > 0 && names.length >= 2 * period &&
    names.every((name, index) => name === names[index % period]);
  return repeats ? period : undefined;
}

/** A result whose settings are conditions to compare, except where the file sweeps over them. */
export interface Configured {
  name: string;
  settings: Map<string, string | undefined>;
}

/** Groups `rows` by each of `keys` in turn, and returns the keys that split a group further. */
export function splittingKeys<Row, Key>(
  rows: Row[],
  keys: Key[],
  valueOf: (row: Row, key: Key) => string | undefined,
): Key[] {
  let groups = rows.map(() => 0);
  let size = 1;
  return keys.filter((key) => {
    const ids = new NameMap<number>();
    groups = rows.map((row, index) => {
      const id = `${groups[index]} ${valueOf(row, key)}`;
      return ids.get(id) ?? ids.set(id, ids.size).get(id)!;
    });
    const before = size;
    size = ids.size;
    return size > before;
  });
}

/** The settings that tell `results` apart, without those that only repeat what another says. */
function sweptSettings(results: Configured[]): string[] {
  const keys = new Set(results.flatMap(({ settings }) => [...settings.keys()]));
  if (keys.size > MAX_SETTINGS) {
    const name = JSON.stringify(results[0]!.name);
    throw new Refusal(`the rows of ${name} have more than ${MAX_SETTINGS} settings between them`);
  }
  return splittingKeys(
    results,
    sortByCodePoint([...keys]),
    ({ settings }, key) => settings.get(key),
  );
}

/** Sorts results into lanes. Those with one name and equal settings are repetitions. */
export function sweepLanes<T extends Configured>(results: T[]): Map<string, T[]> {
  const byName = new NameMap<T[]>(), lanes = new NameMap<T[]>();
  for (const result of results) append(byName, result.name, result);
  for (const [name, namesakes] of byName) {
    const swept = namesakes.length === 1 ? [] : sweptSettings(namesakes);
    for (const result of namesakes) {
      append(lanes, laneName(name, swept.map((key) => [key, result.settings.get(key)])), result);
    }
  }
  return lanes;
}

export function distinct(names: string[]): string[] {
  return [...new NameMap(names.map((name) => [name, true])).keys()];
}

export function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list === undefined) lists.set(key, [item]);
  else list.push(item);
}

/** Each module's file name, with just as many folders as tell it from its namesakes. */
export function shortNames(origins: string[]): Map<string, string> {
  const modules = distinct(origins).map((origin) => ({
    origin,
    parts: origin.split("/"),
    tail: "",
  }));
  // Each group shares its tail, so only the next folder needs comparing.
  const groups = [modules];
  for (let group = groups.pop(); group !== undefined; group = groups.pop()) {
    const byPart = new NameMap<typeof modules>();
    for (const module of group) {
      const part = module.parts.pop()!;
      module.tail = part + (module.tail && `/${module.tail}`);
      append(byPart, part, module);
    }
    for (const namesakes of byPart.values()) {
      if (namesakes.length > 1) groups.push(namesakes.filter(({ parts }) => parts.length > 0));
    }
  }
  return new NameMap(modules.map(({ origin, tail }) => [origin, tail]));
}
