/** What head's recording says of a change: its lines, the crossed tests, and what was accepted. */
import { boolean, listOf, natural, objectOf, oneOf, optional, string } from "../members.ts";
import { asText } from "../shape.ts";

/** A changed statement of head, or a changed branch of an expression. */
export type ChangedLine = {
  path: string;
  line: number;
  /** The definition that holds it. */
  in: string;
  /** The start of its text. */
  code: string;
  /** A digest of what it does, which outlasts a move within its file. */
  key: string;
  /** Set for a line of base that was deleted with nothing in its place. It has to run at base. */
  removed?: boolean;
  /** Set if nothing that base has can reach it. */
  new?: boolean;
  /** Set if it belongs to a function that the user named as intended. */
  intended?: boolean;
  /** The nearest replayed function that can reach it. */
  tried?: string;
};

/** `lacked` is a failure for want of a name that only head has. */
const TEST_RESULTS = ["passed", "failed", "lacked"] as const;
export type TestResult = typeof TEST_RESULTS[number];

/** Each side's tests on its own source, and on the other's. */
export const PAIRINGS = ["base", "head", "baseOnHead", "headOnBase"] as const;
export type Pairing = typeof PAIRINGS[number];

/** A test, with its result in each run of each pairing that had it. */
export type CrossedTest = Record<Pairing, TestResult[]> & {
  name: string;
  /** How it failed, on head's source if it did there. */
  error?: string;
  /** The changed lines that it executed, as places in `lines`. */
  ran?: number[];
};

/** `tests` leaves out most of those that always passed, and `passed` counts all that did at head. */
export type CrossedTests = { command: string; passed: number; tests: CrossedTest[] };

export const ACCEPTED_SCHEMA = "crosscheck.accepted.v1";

/** One thing that the change is meant to do, or to leave unchecked. */
export type Acceptance = {
  kind: "difference" | "test" | "unchecked";
  /** A function, a test, or the {@link labelOfLine} of a line or a file. */
  subject: string;
  /** Of a difference: its sort of outcome, the changed lines that it executes, and a case to read. */
  sort?: string;
  lines?: string[];
  example?: string;
};

export type RecordedChange = {
  lines: ChangedLine[];
  /** Facts for a reader, which no verdict depends on. */
  notes: string[];
  tests?: CrossedTests;
  /** Where no tests were given: the command that the project seems to have for them. */
  suggested?: string;
  accepted: Acceptance[];
};

export function labelOfLine(line: ChangedLine): string {
  return `${line.path}:${line.in}: ${line.code} #${line.key}`;
}

const CHANGED_LINE = {
  path: asText,
  line: natural,
  in: asText,
  code: string,
  key: asText,
  removed: optional(boolean),
  new: optional(boolean),
  intended: optional(boolean),
  tried: optional(asText),
};

const results = listOf(oneOf(TEST_RESULTS));
const CROSSED_TEST = {
  name: asText,
  ...{ base: results, head: results, baseOnHead: results, headOnBase: results },
  error: optional(string),
  ran: optional(listOf(natural)),
};

export const readAcceptance = objectOf<Acceptance>({
  kind: oneOf(["difference", "test", "unchecked"]),
  subject: asText,
  sort: optional(asText),
  lines: optional(listOf(asText)),
  example: optional(string),
});

/** A receipt adds a `status` to each line and test, which its check works out again. */
const STATUS = { status: (): undefined => undefined };

export const readChange = objectOf<RecordedChange>({
  lines: listOf(objectOf<ChangedLine & { status?: never }>({ ...CHANGED_LINE, ...STATUS })),
  notes: listOf(asText),
  tests: optional(objectOf<CrossedTests>({
    command: asText,
    passed: natural,
    tests: listOf(objectOf<CrossedTest & { status?: never }>({ ...CROSSED_TEST, ...STATUS })),
  })),
  suggested: optional(asText),
  accepted: listOf(readAcceptance),
});
