/** What an operation is: the one declaration behind a function, a command and a route. */
import { fileText } from "../core/json/writer.ts";
import { MAX_ROWS } from "../core/limits.ts";
import type { ParametersOf } from "../core/parameters.ts";
import { type Invalid, Refusal } from "../core/refusal.ts";
import { count } from "../core/wording.ts";
import type { Format } from "../report/formats.ts";
import type { Source } from "./read/source.ts";
import type { Work } from "./work.ts";

/** The least that a comparison will take, as far as its sides have been read. */
export interface Load {
  rows: number;
  /** The policy's patterns, each of which is held against every row. */
  patterns: number;
  /** The values that recordings of `run` bring to those rows, one for each round. */
  rounds?: number;
  /** Whether it is heading for a dual receipt, on which the Python package sets no limit. */
  dual: boolean;
}

/** Throws to stop a comparison before its work begins. */
export type Admit = (load: Load) => void;

export const SPLIT_HINT =
  "Every pair of sides has its own rows. Compare fewer sides at once, or split the files.";

export function tooManyRows(rows: number, limit: number): string {
  return `has at least ${count(rows, "row")}, and the limit is ${count(limit, "row")}`;
}

export const withinLimit: Admit = ({ rows, dual }) => {
  if (dual || rows <= MAX_ROWS) return;
  throw new Refusal(`the comparison ${tooManyRows(rows, MAX_ROWS)}`, SPLIT_HINT);
};

/** A result in one format. */
export interface Answer {
  /** Whether it passes the gate, or is intact. */
  passed: boolean;
  body: string;
  /** How many warnings a report of it has. A receipt alone does not show them. */
  warnings?: number;
}

export interface Operation<Options, Result> {
  /** The command's words, and the route's. */
  name: string;
  summary: string;
  /** The documents that it works on, in order: each one's field, and what it is. */
  operands: Record<string, string>;
  /** How many of them it cannot do without. */
  required: number;
  /** Whether a request's body may be its one operand, with nothing around it. */
  bare?: boolean;
  parameters: ParametersOf<Options>;
  /** The formats of its answer, and the schemas of which the one in JSON follows one. */
  formats: readonly Format[];
  schemas: string[];
  run(sources: Source[], options: Options, admit?: Admit): Work<Result>;
  answer(result: Result, format: Format, names: string[]): Answer;
}

/** The answer of an operation that makes a document. */
export function madeAnswer(
  result: { valid: true; text: string; passed?: boolean } | Invalid,
): Answer {
  if (result.valid) return { passed: result.passed ?? true, body: result.text };
  return { passed: false, body: fileText({ verdict: "INVALID", reason: result.reason }) };
}
