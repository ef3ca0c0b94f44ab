/**
 * `api/` has the operations that the library, the command and the server share, such as verify and
 * compare. Each is declared once, as an `Operation`. They take bytes and give results: none opens a
 * file, prints or runs a program.
 */
import { MAX_ROWS } from "../core/limits.ts";
import type { ParametersOf } from "../core/parameters.ts";
import { Refusal } from "../core/refusal.ts";
import { count } from "../core/wording.ts";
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

export interface Operation<Options, Result> {
  /** The command's words, and the route's. */
  name: string;
  summary: string;
  /** The documents that it works on, in order: each one's field, and what it is. */
  operands: Record<string, string>;
  /** How many of them it cannot do without. */
  required: number;
  parameters: ParametersOf<Options>;
  run(sources: Source[], options: Options, admit?: Admit): Work<Result>;
}
