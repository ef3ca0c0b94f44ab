/** One case for a reader: the call, what each side did, and the command that runs it again. */
import { type JsonObject, toDouble } from "../json/value.ts";
import { same } from "../json/writer.ts";
import { spellNumber } from "../json/number.ts";
import { LABELS } from "../measure/side.ts";
import { shellWord } from "../shell.ts";
import { visible } from "../text.ts";
import type { Section, TableRow } from "../verdict/explanation.ts";
import { listed } from "../wording.ts";
import type { DifferenceKind } from "./answers.ts";
import { conflictingAnswers, holdsFor, settled } from "./case.ts";
import { type Ladder, ROUNDING, rungOf } from "./ladder.ts";
import { type CallAnswer, isAnswer, type Outcome } from "./outcome.ts";
import type { ReplayReceipt } from "./receipt.ts";
import { endingAt, partingStep, withSharedMembers } from "./parting.ts";
import { programOf } from "./program.ts";
import { firstDifference, MARK, spell } from "./spell.ts";
import {
  type Exhibit,
  type Findings,
  type JudgedFunction,
  rolesOf,
  rulesOf,
  trialsOf,
  type Witness,
} from "./status.ts";
import { type Arguments, parseCase } from "./steps.ts";
import { type Language, type Path, taggedIn, tagOf, type Value } from "./value.ts";

/** How much of a value is shown before its mark, and in all. */
const BEFORE = 40, WIDTH = 80;
/** Code that is cut short cannot be pasted, so this leaves room for the longest call of a test. */
const LONGEST_LINE = 10_000;

const TITLES: Record<DifferenceKind, string> = {
  value: "another value",
  unexpected: "not what the corpus expects",
  arguments: "the arguments are left different",
  effects: "other effects",
  state: "an object is left different",
  printed: "other printed output",
  type: "another type",
  throws: "an exception instead of a value",
  crashes: "a crash",
  hangs: "no answer in time",
  accepts: "accepted where it used to throw",
  error: "another exception",
  refuses: "refused where it used to answer",
  unsteady: "an answer that now changes from run to run",
};

/** The call that gives what a recording shows as a field of one of the platform's objects. */
const READERS: Record<string, string> = {
  "StringIO.contents": "getvalue()",
  "BytesIO.contents": "getvalue()",
  "ndarray.items": "tolist()",
  "deque.items": "copy()",
  "Headers.entries": "entries()",
  "URL.text": "toString()",
  "URLSearchParams.text": "toString()",
};

/** An outcome, and whose it is. */
interface Line {
  label: string;
  language: Language;
  outcome: Outcome;
  note?: string;
}

export function labelOf({ inputs }: ReplayReceipt, side: number): string {
  return rolesOf(inputs) ? inputs[side]!.role! : LABELS[side]!;
}

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

/** Where a difference lies: its kind, and the way to it among the effects or the objects. */
interface Focus {
  kind?: DifferenceKind;
  path?: Path;
}

function effectOf(effect: Value | undefined, language: Language): [string, Value, boolean?] {
  if (effect === undefined) return ["did", "nothing more", true];
  const { called, args, kwargs, logged, waited, further, file, text = null } = effect as JsonObject;
  if (further !== undefined) return ["did", `still more, with the digest ${further}`, true];
  if (waited !== undefined) return ["waited", `${waited} ms`, true];
  if (file !== undefined) return [text === null ? "removed" : `left in ${file}`, text ?? file];
  if (called === undefined) return [`logged ${logged}`, text];
  const named = Object.entries(kwargs ?? {}).map(([key, it]) => `${key}=${spell(it, language)}`);
  const all = [spell(args ?? [], language).slice(1, -1) || [], named].flat();
  return ["called", `${called}(${all.join(", ")})`, true];
}

/** The named object that the sides leave different, and the fields that lead to where. */
function pathToState([a, b]: CallAnswer[], ladder: Ladder): Path {
  const path = firstDifference(a!.objects ?? {}, b!.objects ?? {}, ladder);
  const isField = (key: number | string, at: number): boolean =>
    /^\w+$/.test(`${key}`) && tagOf(partAt(a!, path.slice(0, at))) === "object";
  const end = path.findIndex((key, at) => at > 0 && !isField(key, at));
  return end < 0 ? path : path.slice(0, end);
}

function partAt({ objects = {} }: CallAnswer, [name, ...fields]: Path): Value {
  const part = fields.reduce((it, key) => Object(it).v?.[key], objects[name!] as Value | undefined);
  return part === undefined ? { $: "undefined" } : part;
}

/** `path` as code, in which what is recorded of the platform's objects is read by a call. */
function codeOf(answer: CallAnswer, path: Path): Path {
  return path.map((key, at) =>
    at > 0 && READERS[`${Object(partAt(answer, path.slice(0, at))).class}.${key}`] || key
  );
}

/** The lines as they are at the step where the sides part, and what to show of them. */
function parted(
  lines: Line[],
  receipt: ReplayReceipt,
  { settings }: Findings,
  kind?: DifferenceKind,
): Focus & { lines: Line[]; step: number } {
  const given = lines.map(({ outcome }) => outcome).filter(isAnswer);
  if (given.length < lines.length) return { lines, kind, step: Infinity };
  const ladder: Ladder = { settings, languages: [lines[0]!.language, lines.at(-1)!.language] };
  const all = given.map((it) => rolesOf(receipt.inputs) ? withSharedMembers(it, given[0]!) : it);
  const step = partingStep(all, ladder), answers = all.map((it) => endingAt(it, step));
  const effects = answers.map(({ effects = [] }) => effects);
  const differs = (_: Value, at: number): boolean =>
    effects.some((list) => rungOf(list[at] ?? null, effects[0]![at] ?? null, ladder) === undefined);
  const path = kind === "state"
    ? pathToState([answers[0]!, answers.at(-1)!], ladder)
    : kind === "effects"
    ? [effects.flat().findIndex(differs)]
    : undefined;
  return { lines: lines.map((line, at) => ({ ...line, outcome: answers[at]! })), kind, path, step };
}

/** What is shown of an outcome: a verb, and a value or plain text. */
function aspect(
  { outcome, language }: Line,
  { kind, path }: Focus,
  call: Arguments,
): [string, Value, boolean?] {
  if (!isAnswer(outcome)) return [outcome.kind, "reason" in outcome ? outcome.reason : "", true];
  if (kind === "printed") return ["printed", outcome.printed ?? ""];
  if (kind === "effects" && path) return effectOf(outcome.effects?.[path[0] as number], language);
  if (kind === "state" && path) return ["left", partAt(outcome, path)];
  if (kind === "arguments") {
    const { args = call.args, kwargs = call.kwargs } = outcome;
    const all = [...args, ...Object.values(kwargs ?? {})];
    return ["left", all.length === 1 ? all[0]! : { $: "tuple", v: all }];
  }
  if (outcome.kind === "returned") return [outcome.kind, outcome.value];
  const fields = outcome.fields ? ` ${spell(outcome.fields, "javascript")}` : "";
  return [outcome.kind, outcome.error + fields + (outcome.message && `: ${outcome.message}`), true];
}

function rowsOf(
  lines: Line[],
  call: Arguments,
  { settings }: Findings,
  focus: Focus,
): TableRow[] {
  const shown = lines.map((line) => aspect(line, focus, call));
  const values = [...shown.keys()].filter((at) => !shown[at]![2]);
  const texts = shown.map(([, value, plain], at) => {
    if (plain) return (value as string).replaceAll(MARK, " ");
    // Of all the others, the one that it parts from deepest says the most.
    const path = values.filter((other) => other !== at).map((other): Path => {
      const ladder: Ladder = { settings, languages: [lines[at]!.language, lines[other]!.language] };
      return firstDifference(value, shown[other]![1], ladder);
    }).sort((a, b) => b.length - a.length)[0];
    return spell(value, lines[at]!.language, path);
  });
  // Within strings and numbers, the mark moves on to the first character that differs.
  const tails = values.map((at) => texts[at]!.split(MARK)[1]?.replace(/^'/, '"') ?? "");
  let same = 0;
  if (tails.length > 1 && tails.every((tail) => /^["\d-]/.test(tail))) {
    while (same < tails[0]!.length && tails.every((tail) => tail[same] === tails[0]![same])) same++;
    if (tails.every((tail) => tail.length === same)) same = 0;
    if (/[\ud800-\udbff]/.test(tails[0]![same - 1] ?? "")) same--;
  }
  return lines.map(({ label, note = "" }, at) => {
    const found = texts[at]!.indexOf(MARK), whole = texts[at]!.replace(MARK, "");
    const mark = found + same, cut = found >= 0 && whole.length > WIDTH && mark > BEFORE;
    const text = cut ? `…${whole.slice(mark - BEFORE + 1).toWellFormed()}` : whole;
    return {
      cells: [label, shown[at]![0], clipped(text, found < 0 ? 2 * WIDTH : WIDTH), note],
      mark: found < 0 ? undefined : cut ? BEFORE : mark,
    };
  });
}

function rerun(receipt: ReplayReceipt, { targets }: Findings, input: string): string | undefined {
  if (targets.every((words) => words.length === 0)) return undefined;
  const { inputs, tolerance } = receipt;
  const words = [
    ...targets.flat(),
    ...inputs[0]!.flags ?? [],
    ...tolerance === undefined ? [] : ["--tol", spellNumber(tolerance)],
  ].map(shellWord).join(" ");
  // A report escapes control characters, which outside JSON would make it another command.
  if (visible(words) !== words) return undefined;
  return `deno run -A cli.ts replay ${words} --example ${shellWord(input)} --sweep 0`;
}

/** The places and names of the arguments that `answer` left otherwise than it got them. */
function changedBy({ args = [], kwargs = {} }: CallAnswer, call: Arguments): (number | string)[] {
  return [
    ...[...args.keys()].filter((at) => !same(args[at], call.args[at])),
    ...Object.keys(kwargs).filter((name) => !same(kwargs[name], call.kwargs?.[name])),
  ];
}

function sectionOf(
  receipt: ReplayReceipt,
  findings: Findings,
  { input }: Exhibit,
  title: string,
  lines: Line[],
  kind?: DifferenceKind,
): Section {
  const own = lines.map((line) => ({ ...line, language: findings.language ?? line.language }));
  const { lines: shown, step, ...focus } = parted(own, receipt, findings, kind);
  const steps = parseCase(input).slice(0, step + 1);
  const answers = own.map(({ outcome }) => outcome).filter(isAnswer);
  const code = programOf(findings.name, steps, own[0]!.language, {
    awaited: answers.flatMap(({ awaited = [] }) => awaited),
    constructed: answers.flatMap(({ constructed = [] }) => constructed),
    drew: answers.find(({ drew }) => drew !== undefined)?.drew,
    dated: answers.some(({ dated }) => dated),
    drained: answers.flatMap((it) =>
      [...it.results ?? [], "value" in it ? it.value : null]
        .flatMap((value, at) => tagOf(value) === "generator" && !steps[at]?.as ? at : [])
    ),
    mocks: kind === "effects",
    returned: answers.flatMap((it) => "value" in it ? taggedIn(it.value, "result") : [])
      .map(({ v }) => v as string).filter((name) => name !== steps.at(-1)!.as),
    last: kind === "state" && focus.path
      ? codeOf(shown[0]!.outcome as CallAnswer, focus.path)
      : undefined,
    changed: kind === "arguments" ? answers.flatMap((it) => changedBy(it, steps.at(-1)!)) : [],
  });
  return {
    title: `${findings.name}: ${title}`,
    code: code.map((line) => clipped(line, LONGEST_LINE)).join("\n"),
    columns: ["side", "outcome", "value", "note"].map((title) =>
      title === "value" ? { title, code: true } : { title }
    ),
    rows: rowsOf(shown, steps.at(-1)!, findings, focus),
    command: rerun(receipt, findings, input),
  };
}

function linesOf(receipt: ReplayReceipt, exhibit: Exhibit, supported: number[] = []): Line[] {
  return trialsOf(exhibit).map((trial, side) => ({
    label: labelOf(receipt, side),
    language: receipt.inputs[side]!.language,
    outcome: settled(trial),
    note: supported.includes(side) ? "supported" : trial.holds === false ? "rejected" : undefined,
  }));
}

/** Which side the evidence is for, if any. */
export function support(receipt: ReplayReceipt, { supported, rung, kind }: Witness): string {
  const names = listed(
    supported.map((side) => `${labelOf(receipt, side)} (${receipt.inputs[side]!.name})`),
  );
  if (names) return `${rung === "invariant" ? "The invariant" : "The majority"} supports ${names}.`;
  if (kind === "unexpected") return "The sides or the expectation may be wrong.";
  if (rung === "invariant") return "The invariant supports no side.";
  if (rolesOf(receipt.inputs)) return "Head is the suspect.";
  return `${receipt.inputs.length > 2 ? "Any" : "Either"} side may be the wrong one.`;
}

function comparedHow({ tolerance }: Findings["settings"], rung: Witness["rung"]): string {
  const within = `within a tolerance of ${toDouble(tolerance ?? ROUNDING)}`;
  return {
    exact: "compared exactly",
    tolerance: `compared ${within}`,
    unordered: `compared in any order, ${within}`,
    enclosure: `compared as intervals, ${within}`,
    invariant: "judged by the invariant",
  }[rung];
}

export function witnessSection(
  receipt: ReplayReceipt,
  findings: JudgedFunction,
  witness: Witness,
): Section {
  const { kind, rung, pin, supported } = witness, lines = linesOf(receipt, witness, supported);
  if (kind === "unexpected") {
    lines.unshift({ label: "corpus", language: lines[0]!.language, outcome: pin!.expected! });
  }
  if (kind === "unsteady") {
    const [first, next] =
      conflictingAnswers(trialsOf(witness)[1]!, 1, rulesOf(findings, receipt.inputs)) ?? [];
    if (first) {
      lines.splice(1, 1, { ...lines[1]!, outcome: first }, {
        ...lines[1]!,
        label: "again",
        outcome: next!,
      });
    }
  }
  const intended = findings.status === "intended";
  const decided = ["value", "type"].includes(kind)
    ? `, and ${comparedHow(findings.settings, rung)}`
    : "";
  const unused = pin?.expected && !holdsFor(pin, receipt.inputs)
    ? " The corpus's expectation is for other versions, and was not used."
    : "";
  const title = intended ? `changed on purpose, ${TITLES[kind]}` : TITLES[kind];
  const blame = intended ? "" : ` ${support(receipt, witness)}`;
  const footer = `Reproduced in fresh processes${decided}.${blame}${unused}`;
  return { ...sectionOf(receipt, findings, witness, title, lines, kind), footer };
}

/** The sides that answered a function's unstable case in two ways, each with both answers. */
export function unstableSides(
  receipt: ReplayReceipt,
  findings: Findings,
): [number, CallAnswer[]][] {
  const rules = rulesOf(findings, receipt.inputs);
  return trialsOf(findings.doubt!).flatMap((trial, side) => {
    const answers = conflictingAnswers(trial, side, rules);
    return answers ? [[side, answers]] : [];
  });
}

function doubtSection(receipt: ReplayReceipt, findings: JudgedFunction): Section {
  const doubt = findings.doubt!, lines = linesOf(receipt, doubt);
  if (findings.status !== "unstable") {
    const title = findings.status === "rejected"
      ? "an answer that the invariant rejects"
      : "a difference that was not confirmed";
    return sectionOf(receipt, findings, doubt, title, lines);
  }
  const [side, [first, next]] = unstableSides(receipt, findings)[0]!;
  const { label, language } = lines[side]!;
  const both = [{ label, language, outcome: first! }, { label: "again", language, outcome: next! }];
  const kind = first!.printed === next!.printed ? undefined : "printed";
  return sectionOf(receipt, findings, doubt, `${label} disagrees with itself`, both, kind);
}

/** One section for each witness of a function, and one for its doubtful case if it has one. */
export function caseSections(receipt: ReplayReceipt, judged: JudgedFunction): Section[] {
  const sections = judged.witnesses.map((witness) => witnessSection(receipt, judged, witness));
  return judged.doubt ? [...sections, doubtSection(receipt, judged)] : sections;
}
