/** A tool's settings as the value of a field. */
import { isNumber, isObject, type Json, toDouble } from "../../../core/json/value.ts";
import { digestOf } from "./shared.ts";

/** One spelling for equal settings. Canonical JSON tells 1 from 1.0, and refuses a NaN. */
function spelled(value: Json): string {
  if (isNumber(value)) return String(toDouble(value));
  if (Array.isArray(value)) return `[${value.map(spelled).join()}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{${Object.keys(value).sort().map((key) => spelled([key, value[key]!])).join()}}`;
}

/** A number or a boolean is shown. Anything else may be long or hold a key, and is hashed. */
export function settingsOf(value: Json | undefined): string | undefined {
  if (value === undefined) return undefined;
  const text = spelled(value);
  if (/^(null|\[\]|\{\})$/.test(text)) return "none";
  return isNumber(value) || typeof value === "boolean" ? text : digestOf(text);
}
