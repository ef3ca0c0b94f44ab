/** The tolerance of a comparison. `0` and `0.0` hash differently, so its spelling is kept. */
import { numberFromToken } from "../json/number.ts";
import { float, isNumber, type JsonNumber, toDouble } from "../json/value.ts";
import { MAX_NUMBER_LENGTH } from "../limits.ts";
import { Refusal } from "../refusal.ts";

const DEFAULT_TOLERANCE = 0.01;

function fromText(text: string): JsonNumber | undefined {
  if (text.length > MAX_NUMBER_LENGTH) return undefined;
  if (/^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?$/i.test(text)) return numberFromToken(text);
  const ratio = Number(/^(\d+(?:\.\d+)?)\s*[x×]$/i.exec(text)?.[1]);
  if (ratio >= 1) return float((ratio - 1) / ratio);
  const loose = /^\+?(\d+(?:\.\d*)?|\.\d+)(?:(e[-+]?\d+)|\s*(%))?$/i.exec(text);
  return loose ? float(Number(loose[1]! + (loose[3] ? "e-2" : loose[2] ?? ""))) : undefined;
}

/** Reads a number, or text such as `0.01`, `.01` or `1%`. `1.2x` is the share that allows that ratio. */
export function readTolerance(given: unknown = DEFAULT_TOLERANCE): JsonNumber {
  const value = typeof given === "string" ? fromText(given.trim()) : given;
  if (isNumber(value) && Number.isFinite(toDouble(value)) && toDouble(value) >= 0) return value;
  const shown = isNumber(given) ? toDouble(given) : JSON.stringify(given)?.slice(0, 40);
  throw new Refusal(
    `tolerance must be a finite number that is not negative, but is ${shown}`,
    "Give a share such as 0.01, a percentage such as 1%, or a ratio such as 1.2x.",
  );
}
