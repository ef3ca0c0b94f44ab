/** What came of one case. Nothing in it depends on a temporary path, an address or a clock. */
import { asObject } from "../shape.ts";
import {
  boolean,
  listOf,
  natural,
  objectOf,
  oneOf,
  optional,
  type Read,
  string,
  tableOf,
} from "../members.ts";
import { readValue, type Value } from "./value.ts";

/** What a case did, besides what its last step returned or threw. */
type Effects = {
  /** The last step's arguments afterwards, if it changed them. */
  args?: Value[];
  kwargs?: Record<string, Value>;
  printed?: string;
  /** What each earlier step gave. A case ends at the first step that throws. */
  results?: Value[];
  /** The results that have a name, as they are at the end. */
  objects?: Record<string, Value>;
  /** In order: calls of stand-ins, logs and warnings, the time waited, and the files that changed. */
  effects?: Value[];
  /** The steps that gave a promise or a coroutine, and those that JavaScript ran with `new`. */
  awaited?: number[];
  constructed?: number[];
  /** Set if it drew random numbers. It is equal for cases that drew equally many. */
  drew?: number;
  /** Set if it asked for the date. */
  dated?: boolean;
};

type Returned = { kind: "returned"; value: Value } & Effects;
type Threw = {
  kind: "threw";
  error: string;
  message: string;
  /** Set if a statement of the project raised it, and not the runtime or a dependency. */
  own?: boolean;
  /** What callers test of it, such as its `code`. */
  fields?: Record<string, Value>;
} & Effects;
type Failed = { kind: "refused" | "crashed" | "unavailable"; reason: string };

/** The outcome of a call that ran to its end. */
export type CallAnswer = Returned | Threw;
export type Outcome = CallAnswer | Failed | { kind: "timed out" };

const kind = oneOf(["returned", "threw", "refused", "timed out", "crashed", "unavailable"]);
const EFFECTS = {
  kind,
  args: optional(listOf(readValue)),
  kwargs: optional(tableOf(readValue)),
  printed: optional(string),
  results: optional(listOf(readValue)),
  objects: optional(tableOf(readValue)),
  effects: optional(listOf(readValue)),
  awaited: optional(listOf(natural)),
  constructed: optional(listOf(natural)),
  drew: optional(natural),
  dated: optional(boolean),
};
const shape = objectOf<Record<string, unknown>>, FAILED = shape({ kind, reason: string });
const SHAPES = {
  returned: shape({ ...EFFECTS, value: readValue }),
  threw: shape({
    ...EFFECTS,
    error: string,
    message: string,
    own: optional(boolean),
    fields: optional(tableOf(readValue)),
  }),
  refused: FAILED,
  "timed out": shape({ kind }),
  crashed: FAILED,
  unavailable: FAILED,
};

export const readOutcome: Read<Outcome> = (value, path) =>
  SHAPES[kind(asObject(value, path).kind, `${path}.kind`)](value, path) as Outcome;

/** Whether the call ran to its end. */
export function isAnswer(outcome: Outcome): outcome is CallAnswer {
  return outcome.kind === "returned" || outcome.kind === "threw";
}
