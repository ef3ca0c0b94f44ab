/** Finds the secrets that a text gives away by their shape, or by the name that stands before them. */
import { isCode, isSettings } from "./files.ts";
import { isDistinctive, isLiteral, isSecret, looksRandom, SECRET_WORD } from "./names.ts";

/** Where a secret stands. It never crosses a line break. */
export type SecretSpan = [start: number, end: number];

/** The keys whose issuers give them a prefix. */
const SHAPES = new RegExp(
  String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}))(?:${
    [
      String.raw`(AKIA|ASIA)[A-Z\d]{16}\b`,
      String
        .raw`(gh[pousr]|hf|npm|gsk|r8|whsec|dop_v1|shp(at|ss|ca)|lin_api|ntn|sbp)_[A-Za-z\d]{20,}`,
      String
        .raw`(github_pat_|gl(pat|rt|dt)-|AIza|GOCSPX-|ya29\.|pypi-AgE|dckr_pat_|hvs\.)[\w-]{20,}`,
      String.raw`(xox[abeprs]|xapp)-[\w-]{20,}`,
      String.raw`[sr]k_(live|test)_[A-Za-z\d]{16,}`,
      String.raw`(?<!-)sk-(ant-|proj-|or-|svcacct-|admin-|[A-Za-z\d]{12})[\w-]{20,}`,
      String.raw`(xai-|pplx-|nvapi-|dapi|AGE-SECRET-KEY-)[A-Za-z\d]{30}[\w-]*`,
      String.raw`SG\.[\w-]{16,}\.[\w-]{16,}`,
      String.raw`(?<![_-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`,
      // A private key that was encoded once more, as Kubernetes keeps them.
      String.raw`LS0tLS1CRUdJTi[A-Za-z\d]{0,16}(BQUklWQVRF|UFJJVkFURS|SSVZBVEUg)[\w+/=]{20,}`,
      String.raw`(?<=hooks\.slack\.com/services/|discord\.com/api/webhooks/)[\w/-]{20,}`,
      String.raw`(?<=[?&](sig|X-Amz-Signature)=)[\w%+/=]{20,}`,
    ].join("|")
  })`,
  "g",
);

const KEY_BEGINS = /-{4,5} ?BEGIN [A-Z\d ]{0,24}PRIVATE KEY[A-Z ]{0,8}-*|^Private-Lines: \d+/gm;
/** The most that stands between two lines of a key: headers, or quotes, indentation and calls. */
const LONGEST_GAP = 240;
const SHORTEST_KEY_LINE = 20;

/** Places that hold a password, whatever it looks like. */
const PASSWORD_PLACES = [
  // A URL, in which a number before a slash is a port, and Go's form of one for MySQL.
  /:\/\/[^\s/:@"'`]{0,200}:([^\s/"'`\\]{1,400}|(?!\d*\/)[\w+/=]{8,200})@(?=[\w[${])/dg,
  /(?<=\w):([^\s"'`\\:]{1,200})@(?:tcp|unix)\(/dg,
  /(?:\bauth ?= ?|(?:Basic|Digest)Auth)\( ?["'][^"'\n]{1,80}["'], ?["']([^"'\n]{1,200})["']/dg,
  /(?:(?<!["'\w])PASSWORD|\b(?:with|encrypted) password|IDENTIFIED (?:WITH \w+ )?BY|' identified by) '([^'\n]{1,200})'/dg,
  /<(?:\w{0,40}P|p)assword>([^\s<]{1,200})<\//dg,
  /^ENV \w{0,60}(?:PASSWORD|SECRET|API_KEY) +["']?([^\s"']+)/dgm,
  /\b(?:mysql\w*|mariadb)(?: [^\n|;&]{0,200}?)? -p["']?([^\s"'\\]+)/dg,
  /\b(?:sshpass|(?:docker|podman) login(?: [^\n|;&]{0,200}?)?) -p ?["']?([^\s"'\\]+)/dg,
  /\bredis-(?:cli|benchmark)(?: [^\n|;&]{0,200}?)? -a ["']?([^\s"'\\]+)/dg,
];
const CREDENTIALS = new RegExp(
  String.raw`\b(?:[Bb]earer|Basic|(?<=[Aa]uthorization\W{1,4})[Tt]oken) +([\w+/=.~-]{8,})|` +
    String.raw`(?<!\S)(?:-u|--user)[ =]["']?[\w.@-]+:([^\s"'\\]+)|:\/\/([\w-]{20,})@`,
  "dg",
);

/** A name, what joins it to a value, and that value: in escaped quotes, in quotes, or bare. */
const ASSIGNMENT = new RegExp(
  String.raw`(?<![\w-])(?=(?<name>[\w-]{2,80})(?:\\?["']\]?)?` +
    String
      .raw`(?<joint>(?:: ?[\w&'.<>[\]| ]{1,30}?| string)?[ \t]{0,40}(?:[=!]==?|:=|=>|=|:|\|\||\?\?|[,(>])[ \t]{0,40}(?:\(?\r?\n[ \t]{0,40})?| )` +
    String.raw`(?:\\"(?<escaped>[^"\\\n]{1,4096})\\"|` +
    String
      .raw`[bru@]?(?<quote>["'${"`"}])\k<quote>{0,2}(?<quoted>(?:(?!\k<quote>)[^\\\n]|\\.){1,4096})\k<quote>|` +
    String
      .raw`(?<bare>[^\s"'${"`"}\\,;&<>(){}[\]=][^\s"'${"`"}\\,;&<>(){}[\]]{0,4096})(?![^\s"'${"`"}\\,;&<)}])))`,
  "dg",
);
/** In a file of settings, a value runs to the end of its line, and YAML's may start on the next. */
const SETTING = new RegExp(
  String.raw`^[ \t#-]*(?:export |ENV )?([\w.-]{2,80})[ \t]*[=:][ \t]*(?:[|>][-+]?\r?\n[ \t]+)?` +
    String
      .raw`((?<= )\w+(?: [^\s#]+){1,12}|(?:[^\s"'$&*!|>[{#]|\$[a-z]+\d)\S*)(?=[ \t]*(?: #.*)?\r?$)`,
  "dgm",
);
/** A variable as Kubernetes and its like list them. */
const NAMED_VALUE =
  /\b(?:name|key)"?[:=] ?"?([\w.-]{2,80})"?,?\s{1,80}"?value"?[:=] ?(?:["']|(?<=value: )(?=\S+\r?$))([^\s"']+)/dgm;

/** The lines of each private key. They are known by their place, whatever they look like. */
function* privateKeys(text: string): Generator<SecretSpan> {
  const runs = /\\[nr]|-{4,5} ?(END|BEGIN)|[A-Za-z\d+/][\w+/=]*/g;
  for (const begin of text.matchAll(KEY_BEGINS)) {
    let last = runs.lastIndex = begin.index + begin[0].length;
    let isBegun = false;
    // The last line of a key may be as short as a word.
    let short: SecretSpan | undefined;
    for (let run = runs.exec(text); run && run.index - last <= LONGEST_GAP; run = runs.exec(text)) {
      if (run[1] !== undefined) {
        if (short) yield short;
        break;
      }
      const span: SecretSpan = [run.index, runs.lastIndex];
      const isWhole = /^(\\[nr]|["'`]|[ \t]*(\r?\n|$)| \S{20}| (\S+ )?-----|-----)/.test(
        text.slice(span[1], span[1] + 32),
      );
      if (run[0].length >= SHORTEST_KEY_LINE && isWhole && text[run.index - 1] !== ".") {
        yield span;
        [last, isBegun, short] = [span[1], true, undefined];
      } else if (isBegun && isWhole && run[0].length >= 4) short ??= span;
    }
  }
}

/** The secrets that are beyond doubt: private keys, and keys with a well-known prefix. */
export function* shapedSecrets(text: string): Generator<SecretSpan> {
  yield* privateKeys(text);
  for (const { index, 0: key } of text.matchAll(SHAPES)) yield [index, index + key.length];
}

/** A secret-looking name and value, with what joins them and the character before the name. */
type Assignment = Record<"before" | "name" | "joint" | "value", string>;

/** Without quotes, a value in a program is a name, unless it is part of a string or a comment. */
function isBareLiteral({ before, name, joint, value }: Assignment, inCode: boolean): boolean {
  const isFlag = name.startsWith("--") && /^[ =]$/.test(joint);
  const isMember = /^[a-z_$][\w$]*(\??\.[a-z_$][\w$]*)+[.!:]?$/i.test(value) &&
    !value.split(".").some(looksRandom);
  // After a slash, it is a parameter in a benchmark's name.
  if (isMember || /^[$%!*-]/.test(value) || (before === "/" && !looksRandom(value))) return false;
  // It is part of a connection string or a query, or of a list of variables.
  if (joint === "=" && (/[;&?]/.test(before) || (!inCode && /^[A-Z_]+$/.test(name)))) return true;
  if (!isDistinctive(value) || !(isFlag || /^[ \t]*[=:>][ \t]*$/.test(joint))) return false;
  return !inCode || isFlag || looksRandom(value) || (joint === "=" && /\d{3}|[^\w.]/.test(value));
}

/** With no sign, or on the next line, a string is as often another name, so it must not read as one. */
function isAssigned({ before, name, joint, value }: Assignment): boolean {
  if (/[=:|?]/.test(joint)) return !joint.includes("\n") || isDistinctive(value);
  if (joint.includes(",") && !/["']/.test(before)) return false;
  return (!joint.includes("(") || /^(set|with)/i.test(name)) && isDistinctive(value);
}

function* assignedSecrets(text: string, inCode: boolean): Generator<SecretSpan> {
  for (const { index, groups, indices } of text.matchAll(ASSIGNMENT)) {
    const { name = "", joint = "", bare, escaped, quoted } = groups!;
    const found = {
      before: text[index - 1] ?? "",
      name,
      joint,
      value: (bare ?? escaped ?? quoted)!,
    };
    if (!isSecret(name, found.value)) continue;
    const at = indices!.groups!;
    if (bare === undefined ? isAssigned(found) : isBareLiteral(found, inCode)) {
      yield (at.bare ?? at.escaped ?? at.quoted)!;
    }
  }
}

/** All the secrets of `text`, in no order. `path` is the file that it is, if it is one. */
export function* secretsIn(text: string, path = ""): Generator<SecretSpan> {
  // A recording holds very many single words.
  if (/^\w{0,19}$/.test(text)) return;
  yield* shapedSecrets(text);
  for (const place of PASSWORD_PLACES) {
    for (const { 1: password, indices } of text.matchAll(place)) {
      if (isLiteral(password!) && !/^([([]|\$\w+$)/.test(password!)) yield indices![1]!;
    }
  }
  for (const match of text.matchAll(CREDENTIALS)) {
    const group = match.findLastIndex(Boolean);
    const value = match[group]!;
    if (isLiteral(value) && isDistinctive(value)) yield match.indices![group]!;
  }
  if (!SECRET_WORD.test(text)) return;
  yield* assignedSecrets(text, isCode(path));
  for (const pattern of isSettings(path) ? [SETTING, NAMED_VALUE] : [NAMED_VALUE]) {
    for (const { 1: name, 2: value, indices } of text.matchAll(pattern)) {
      const isName = isCode(path) && !/["']/.test(text[indices![2]![0] - 1]!);
      if (!isName && !/[:,]$/.test(value!) && isSecret(name!, value!)) yield indices![2]!;
    }
  }
}
