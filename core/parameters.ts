/** Checks options, so that a misspelt one cannot switch a check off in silence. */
import { isInput } from "./json/encoding.ts";
import { isObject } from "./json/value.ts";

const KINDS = {
  "a string": (value: unknown): boolean => typeof value === "string",
  "a number or a string": (value: unknown): boolean =>
    typeof value === "number" || typeof value === "string",
  "a count": (value: unknown): boolean => typeof value === "number" && value >= 0,
  "an array of strings": (value: unknown): boolean =>
    Array.isArray(value) && value.every((item) => typeof item === "string"),
  "text or bytes": isInput,
  "text, bytes or an object": (value: unknown): boolean => isInput(value) || isObject(value),
};

/** Throws a `TypeError` unless `options` has only the `known` members, each of its kind. */
export function checkOptions<Options extends object>(
  caller: string,
  options: Options,
  known: Record<keyof Options, keyof typeof KINDS>,
): void {
  const wrong = (why: string): TypeError =>
    new TypeError(
      `Cannot call ${caller}(): ${why}. Its options are ${Object.keys(known).join(", ")}`,
    );
  if (!isObject(options)) throw wrong("options must be an object");
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(known, name)) throw wrong(`unknown option ${name}`);
    const kind = known[name as keyof Options];
    if (value !== undefined && !KINDS[kind](value)) throw wrong(`${name} must be ${kind}`);
  }
}
