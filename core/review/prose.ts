/** Tells whether the words around a reply's JSON report a fault that its list does not. */
import type { Proposed } from "./findings.ts";
import { TEMPLATE } from "./prompt.ts";
import { GAVE_UP } from "./text_form.ts";

const PLACE = /\w\.[a-z]{1,6}`?(?::|#L|,? \(?line )(\d+)|\bline (\d+)/i;
const LEVEL = "(?:high|medium|low|critical|major|minor|blocker)";
const SEVERITY = new RegExp(
  String.raw`[*[(]${LEVEL}[*\]):]|^\W*${LEVEL} ?[:,–—]|severity\W{1,6}${LEVEL}|${LEVEL}.severity`,
  "i",
);
const FAULT = new RegExp(
  String.raw`\b(bugs?|breaks?|broken?|incorrect(ly)?|wrong(ly)?|regress\w+|vulnerab\w+|injection|` +
    String.raw`crash\w*|leaks?|off.by.one|overflows?|deadlocks?|race condition|unsafe|defects?|` +
    String.raw`faults?|flaws?|problems?|issues?|concerns?|(will|would|now) (fail|throw|raise)s?|` +
    String.raw`no longer (returns|handles|checks|works|validates)|div\w+ by zero|out of bounds|` +
    String.raw`(it|this|that|which) (fails|throws|raises|drops|loses|skips|misses|ignores)|` +
    String.raw`panics|hangs|corrupts?|segfaults?|infinite loop|unhandled|forgets|data loss)\b`,
  "i",
);
/** Before a fault, these say that there is none, that it was only sought, or that it is mended. */
const DENIAL = new RegExp(
  String.raw`\b(no(?! longer)|not|none|nothing|never|neither|without|zero|0|free|for|any|whether|` +
    String
      .raw`fix(es|ed|ing)|mends|resolves|addresses|prevents|avoids|corrects|closes|handles|rejects|guards)\b|n['’]t\b`,
  "i",
);
/** The same after it, or a word that makes it another thing, as in "regression test". */
const LATE_DENIAL =
  /^\W*(found\W*)?(none|nothing|no|0|free|fix|tests?|suite|tracker|risk)\b|^ #\d|\b(is|was) (now )?(fixed|impossible)/i;
const APPROVAL = new RegExp(
  String
    .raw`(?<!(not|n't|no longer) (the )?)\b(fine|ok|okay|good|correct(ly)?|safe|equivalent|same|` +
    String
      .raw`preserv\w+|unchanged|harmless|fixes|only|renames?|checked|reviewed|no(?! longer)|nothing)\b`,
  "i",
);
const HEADING = /^\W*(findings|issues|bugs|problems|concerns)\W*$/i;
const CLAUSE_END = /;|, (?=which|so|and (?:it|this))|\b(?:but|however|although|though|except)\b/i;
/** A longer sentence is judged by its start, since searching it would be slow. */
const LONGEST_SENTENCE = 2000;

function namesFault(clause: string): boolean {
  const found = FAULT.exec(clause);
  if (found === null) return false;
  // In "the result for odd numbers is wrong", "for" seeks nothing.
  const before = clause.slice(0, found.index).replace(/\bfor\b(?=.* (is|are) )/, "");
  // In "not checking it causes a crash", "not" denies nothing.
  const isCaused = /\b(causes|leads to|results in) (an? )?$/.test(before) &&
    !/\b(never|nothing|none)\b/i.test(before);
  return (isCaused || !DENIAL.test(before)) &&
    !LATE_DENIAL.test(clause.slice(found.index + found[0].length));
}

function lineOf(sentence: string): string | undefined {
  return PLACE.exec(sentence)?.slice(1).find(Boolean);
}

function isRated(sentence: string): boolean {
  return SEVERITY.test(sentence) &&
    !/^\W*no\b|\b(none|0)\W*$|confidence|risk\W+low/i.test(sentence);
}

function isFinding(sentence: string, previous = ""): boolean {
  if (HEADING.test(sentence)) return false;
  const clauses = sentence.split(CLAUSE_END);
  const isPlaced = lineOf(sentence) !== undefined ||
    (HEADING.test(previous) && /^([-*]|\d+\.) /.test(sentence));
  const gaveUp = GAVE_UP.test(sentence) &&
    !/\b(find|spot|identify|think|run|any)\b/i.test(sentence);
  return isRated(sentence) || gaveUp || clauses.some(namesFault) ||
    (isPlaced && !APPROVAL.test(clauses.at(-1)!) && !/^\W*none\b/i.test(sentence));
}

/**
 * Beside an empty list, any word of a fault counts. Beside findings, prose is mostly about those, so
 * it counts only if it rates a fault on another line.
 */
export function hasUnlistedFinding(prose: string, listed: Proposed[]): boolean {
  // A reviewer's command may echo the prompt.
  const asked = new Set(TEMPLATE.split("\n"));
  const sentences = prose.split("\n").filter((line) => !asked.has(line) && /\w/.test(line))
    .flatMap((line) => line.trim().split(/(?<=[a-z)`][.!?]) /))
    .map((sentence) => sentence.slice(0, LONGEST_SENTENCE));
  if (listed.length === 0) return sentences.some((it, at) => isFinding(it, sentences[at - 1]));
  const lines = new Set([undefined, ...listed.map(({ line }) => `${line}`)]);
  return sentences.some((sentence) => isRated(sentence) && !lines.has(lineOf(sentence)));
}
