/** Readers of a document's members. Each gives the value with its type, or refuses it by its path. */
import type { Json, JsonObject } from "./json/value.ts";
import { brief } from "./json/writer.ts";
import { Refusal } from "./refusal.ts";
import { asArray, asObject, mustBe } from "./shape.ts";

export type Read<T> = (value: Json | undefined, path: string) => T;

export const string: Read<string> = (value, path) =>
  typeof value === "string" ? value : mustBe("a string", value, path);

export const boolean: Read<boolean> = (value, path) =>
  typeof value === "boolean" ? value : mustBe("true or false", value, path);

export const natural: Read<number> = (value, path) =>
  Number.isSafeInteger(value) && (value as number) >= 0
    ? value as number
    : mustBe("a whole number that is not negative", value, path);

/** A value that passes `test`. `wanted` describes it in a refusal. */
export function satisfying<T>(wanted: string, test: (value?: Json) => boolean): Read<T> {
  return (value, path) => test(value) ? value as T : mustBe(wanted, value, path);
}

export function oneOf<const T extends string>(choices: readonly T[]): Read<T> {
  return (value, path) =>
    choices.find((choice) => choice === value) ??
      mustBe(choices.map((choice) => `"${choice}"`).join(" or "), value, path);
}

const OPTIONAL = new WeakSet<Read<unknown>>();

export function optional<T>(read: Read<T>): Read<T | undefined> {
  const made: Read<T | undefined> = (value, path) =>
    value === undefined ? undefined : read(value, path);
  OPTIONAL.add(made);
  return made;
}

export function nullable<T>(read: Read<T>): Read<T | null> {
  return (value, path) => value === null ? null : read(value, path);
}

export function listOf<T>(read: Read<T>): Read<T[]> {
  return (value, path) => asArray(value, path).map((item, at) => read(item, `${path}[${at}]`));
}

/** An object under any keys. */
export function tableOf<T>(read: Read<T>): Read<Record<string, T>> {
  return (value, path) => {
    const table = asObject(value, path);
    for (const key of Object.keys(table)) read(table[key], `${path}.${key}`);
    return table as Record<string, T>;
  };
}

/** `T`, in which each member that can be `undefined` may also be left out. */
type WithOptional<T> = Partial<T> & { [K in keyof T as undefined extends T[K] ? never : K]: T[K] };

function unknownMember(path: string, key: string): string {
  return `${path || "it"} has the unknown member ${brief(key)}`;
}

/** An object with these members and no others. `reason` words the refusal of any other. */
export function objectOf<T>(
  members: { [K in keyof T]-?: Read<T[K]> },
  reason = unknownMember,
): Read<WithOptional<T>> {
  const readers = Object.entries<Read<unknown>>(members)
    .map(([key, reader]) => ({ key, reader, isOptional: OPTIONAL.has(reader) }));
  return (value, path) => {
    const given: JsonObject = asObject(value, path || "it"), read: Record<string, unknown> = {};
    for (const key of Object.keys(given)) {
      if (given[key] === undefined || Object.hasOwn(members, key)) continue;
      throw new Refusal(reason(path, key));
    }
    for (const { key, reader, isOptional } of readers) {
      // Most members of a trial are absent, and spelling their paths would double the time.
      if (isOptional && given[key] === undefined) continue;
      const member = reader(given[key], path === "" ? key : `${path}.${key}`);
      if (member !== undefined) read[key] = member;
    }
    return read as WithOptional<T>;
  };
}
