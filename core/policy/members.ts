/** Reading the members of a policy, each of which may be absent. */
import { emptyObject, type Json, type JsonObject } from "../json/value.ts";
import { Refusal } from "../refusal.ts";
import { asArray, asObject, asText } from "../shape.ts";

const MAX_RULES = 1000;

/** An object that may be absent, and may hold no key but the `known` ones. */
export function members(value: Json | undefined, path: string, known: string[]): JsonObject {
  const object = value === undefined ? {} : asObject(value, path);
  const unknown = Object.keys(object).find((key) => !known.includes(key));
  if (unknown === undefined) return object;
  throw new Refusal(
    `${path} has the unknown key ${JSON.stringify(unknown)}`,
    `Use: ${known.join(", ")}.`,
  );
}

export function listOf<T>(
  value: Json | undefined,
  path: string,
  read: (item: Json, path: string) => T,
): T[] {
  const items = value === undefined ? [] : asArray(value, path);
  if (items.length > MAX_RULES) throw new Refusal(`${path} has more than ${MAX_RULES} entries`);
  return items.map((item, index) => read(item, `${path}[${index}]`));
}

export function renames(value: Json | undefined, path: string): Record<string, string> {
  const names = emptyObject<string>();
  for (const [from, to] of Object.entries(value === undefined ? {} : asObject(value, path))) {
    names[from] = asText(to, `${path}.${from}`);
  }
  return names;
}
