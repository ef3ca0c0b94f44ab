/** Learns secrets where they are named, so that they can be masked where they stand alone. */
import { secretsIn } from "./find.ts";
import { isDistinctive, isLiteral, looksRandom, secrecyOf } from "./names.ts";

/** One that could occur anywhere by chance is masked only where it follows `after`. */
export type KnownSecret = { value: string; after?: string };

/** A shorter word is a stand-in for a local server, or may well occur in any text. */
const SHORTEST = 8;

/** `NAME=value`, `--name=value` or `--name value`, where the value may be in quotes. */
const WRITTEN = /(?<![\w-])(?=(([\w-]+)=|(--[\w-]+) +(?!-))(?:(\\?["'])(.+?)\4|([^\s"';&|)]+)))/g;

/** The secrets of `text` that are worth looking for elsewhere. */
export function secretsOfText(text: string, path?: string): KnownSecret[] {
  return [...secretsIn(text, path)].map((span) => ({ value: text.slice(...span) }))
    .filter(({ value }) => isDistinctive(value));
}

function isSecretVariable(name: string, value: string): boolean {
  const secrecy = secrecyOf(name);
  if (secrecy === undefined || /^(OLD)?PWD$/.test(name)) return false;
  if (/webhook/i.test(name) && value.startsWith("https://")) return true;
  return isLiteral(value) && (secrecy !== "key" || /key$/i.test(name) || looksRandom(value));
}

/** The secrets of a variable. Of one that spans lines, each line is a secret. */
export function secretsOfVariable(name: string, value: string): KnownSecret[] {
  const lines = value.split("\n").map((line) => line.trim());
  const whole = lines.filter((line) =>
    isSecretVariable(name, line) && !line.startsWith("-----") &&
    (isDistinctive(line) || (lines.length <= 2 && line.length >= SHORTEST) ||
      (secrecyOf(name) === "password" && /^(?=.*[a-z])(?=.*\d).{6,}$/i.test(line)))
  );
  return [...whole.map((line) => ({ value: line })), ...secretsOfText(value, ".env")];
}

export function secretsOfCommand(command: string): KnownSecret[] {
  const written = [...command.matchAll(WRITTEN)].flatMap((match) => {
    const [, start, variable, flag, quote = "", quoted, bare] = match;
    const name = (variable ?? flag)!;
    const value = (quoted ?? bare)!;
    // `--key name` is more often a field than a secret, and `--auth basic` a method.
    const isWord = /^[a-z_.-]+$/.test(value) && !/token$|^[A-Z_]*(_KEY|PW|PASS)$/.test(name);
    const isPlain = secrecyOf(name) !== "password" && (isWord || /^[\d.,]{1,5}$/.test(value));
    if (isPlain || value.startsWith("$") || !isSecretVariable(name, value)) return [];
    return [{ value, after: start + quote }, ...secretsOfVariable(name, value)];
  });
  return [...written, ...secretsOfText(command)];
}
