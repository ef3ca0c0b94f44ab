/** Tells from a name and its value whether the value is a secret. */

/**
 * How much a name says. Almost any value of a `password` is a secret. A `token` is as often a
 * parser's, so its value must not read as words. A `key` is mostly a table's, so it must look random.
 */
export type Secrecy = "password" | "token" | "key";

/** Every secret-looking name holds one of these, so that most texts need no closer look. */
export const SECRET_WORD = /pass|pw|secret|token|key|cred|auth|cookie|salt|pat\b|webhook/i;

const PASSWORD = new RegExp(
  String.raw`(pass(word|wd|phrase|code)|pwd|secret|apikey|authtoken|secret key( base)?|` +
    String.raw`\b(api|access|private|auth|signing|encryption|master|licen[sc]e|account) key|` +
    String.raw`\b(api|access|auth|refresh|bearer|bot|session) token|` +
    String.raw`\b(db|database|smtp|mail|admin|user|root|redis|mysql|ftp|ssh|proxy) (pass|pw))$`,
);
const TOKEN =
  /(token|\b(pass|pw|pat|auth( header)?|authorization|credentials?|creds|cookie|secrets))$/;
const KEY = /\b(keys?|salt|webhook|tokens?|passwords?|secrets?|apikey|credentials?)\b/;
/** A name that speaks of a secret, or of a key that is none. */
const ABOUT = new RegExp(
  String
    .raw`\b(file|path|dir|name|id|env|var|type|label|field|(?<!auth )header|prefix|pattern|regex|chars|` +
    String.raw`alphabet|hash|digest|fingerprint|sock|uri|endpoint)$|` +
    String.raw`\b(public|pub|sort|cache|primary|foreign|partition|page|idempotency) ?(key|token)`,
);

/** Words that stand where a secret would: types, settings, and the defaults that everybody knows. */
const STAND_IN = new RegExp(
  "^(true|false|null|none|nil|undefined|str|string|text|number|int|bool|boolean|object|function|" +
    "bytes|required|optional|include|omit|inherit|same-origin|hidden|read|write|yes|off|default|" +
    "auto|expired|invalid|missing|empty|unset|unused|not-needed|test|dummy|example|placeholder|redacted|changeme|postgres|" +
    "pass|password|passwd|secret|token|localhost|lm-studio|(your|insert|replace)[-_ ].*|" +
    String.raw`(.)\3*)$`,
  "i",
);
const VARIABLE = /^[A-Z]+(_[A-Z]+)+$/;
/** A value that is filled in later, or that is masked already. */
const TEMPLATE = new RegExp(
  String
    .raw`\$\{\w|^\$\(|\{\{|\{[\w.[\]'"()]*\}|#\{\w|%\(\w+\)s|(?<![^\s:=-])%s\b|^\$[A-Za-z_]+$|` +
    String.raw`^%\w+%$|^<.*>$|\[masked|\.\.\.|…|\*\*\*`,
);
/** A measurement, such as the time for a token. */
const AMOUNT = /^\d{1,9}(\.\d+)?(e[-+]\d+|[nuµm]?s)$/;
const PLACE = /^([~.]*\/[\w.-]+\/[a-z\d._/-]*$|[~.]+\/|\/[a-z_-]+$|[A-Z]:\\|[a-z+]+:\/\/)/;
const SENTENCE =
  /^\P{Ll}|\b(an?|the|is|are|be|to|of|in|for|or|and|not|no|your|must|de|pass\w*)\b|[.:!?]$/u;

function wordsOf(name: string): string[] {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, " ").toLowerCase().match(
    /[a-z]+|\d+/g,
  ) ?? [];
}

export function secrecyOf(name: string): Secrecy | undefined {
  if (!SECRET_WORD.test(name)) return undefined;
  const words = wordsOf(name).join(" ");
  const bare = words.replace(/( (\d+|prod|production|live|dev|staging|test|value|old|new))+$/, "");
  if (ABOUT.test(bare)) return undefined;
  if (PASSWORD.test(bare)) return "password";
  if (TOKEN.test(bare)) return "token";
  return KEY.test(bare) ? "key" : undefined;
}

/** Whether it reads as a name in a program: words, perhaps with a small number after some. */
function isWords(value: string): boolean {
  const parts = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const isJumble = value.length >= 12 && value.length < 3 * parts.length;
  return /^[\p{L}\d_.:/@ -]+$/u.test(value) && !isJumble &&
    !/\d{3}|[a-z]{18}|[A-Z]{18}/.test(value);
}

/** Whether it is long, and no person would have chosen it as a name. */
export function looksRandom(value: string): boolean {
  const longest = value.split(/[-_.:/]/).reduce((most, { length }) => Math.max(most, length), 0);
  return /^[\w+/=.:~-]{16,}$/.test(value) && longest >= 12 && /[a-z]/i.test(value) &&
    !isWords(value);
}

/** Whether it would hardly occur in a text by chance, as `hunter2!` would not and `admin` would. */
export function isDistinctive(value: string): boolean {
  const isMixed = /[a-z]/i.test(value) && /[\d!#%&*?^]/.test(value);
  return looksRandom(value) || (isMixed && /^[^\s()[\]\\|]{7,}$/.test(value));
}

/** Whether it could be a secret at all, and not a place, a placeholder or a setting. */
export function isLiteral(value: string): boolean {
  const isStandIn = STAND_IN.test(value) || (VARIABLE.test(value) && SECRET_WORD.test(value));
  return /[\p{L}\d]/u.test(value) && !isStandIn && !TEMPLATE.test(value) && !PLACE.test(value);
}

/** Whether it only spells its own name, as a member of an enumeration or a label does. */
function echoes(name: string, value: string): boolean {
  const own = wordsOf(name);
  const said = wordsOf(value);
  return /^Pass\p{L}+$/u.test(value) || /^[\p{L} ]*[^\0-\x7f][\p{L} ]*$/u.test(value) ||
    said.every((word) => own.includes(word)) || own.join("") === said.join("") ||
    (own.length > 1 && isWords(value) && !/\d/.test(value) && own.every((it) => said.includes(it)));
}

/** Whether `value`, written out as that of `name`, is a secret. */
export function isSecret(name: string, value: string): boolean {
  const secrecy = secrecyOf(name);
  if (secrecy === undefined || value.length < 4 || !isLiteral(value)) return false;
  if (secrecy === "key") return looksRandom(value);
  if (secrecy === "token") {
    const isConstant = /^[A-Z\d_]+$/.test(name) && /\d/.test(value);
    if (AMOUNT.test(value)) return false;
    return value.length >= 8 && isDistinctive(value) && (isConstant || !isWords(value));
  }
  // Words are mostly a label or a message, unless they end as `Blue Sky 42!` does.
  const isPhrase = /\s/.test(value) && !/^(\S+ ){1,2}\S*\d[!#?*]+$/.test(value);
  if (isPhrase && (SENTENCE.test(value) || !/^\w+( \w+){2,}$/.test(value))) return false;
  return !/^\^.*\$$|\\[dsw][*+{]|\(\.[*+]/.test(value) &&
    !echoes(name.slice(-200), value.slice(0, 200));
}
