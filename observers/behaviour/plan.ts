/** The plan, and the file of cases: what the user says of a function beyond its source. */
import { parse, toUtf8 } from "../../core/json/encoding.ts";
import { Reader } from "../../core/json/reader.ts";
import { without } from "../../core/json/value.ts";
import { Refusal } from "../../core/refusal.ts";
import {
  boolean,
  listOf,
  objectOf,
  oneOf,
  optional,
  satisfying,
  tableOf,
} from "../../core/members.ts";
import type { Settings, Versions } from "../../core/replay/model.ts";
import { isRange } from "../../core/replay/versions.ts";
import { readShare } from "../../core/replay/recording.ts";
import { type Case, readCase } from "../../core/replay/steps.ts";
import { asObject, asText } from "../../core/shape.ts";
import { asUsage } from "./usage.ts";

/** The user's functions are each `FILE:FUNCTION`, from the plan's folder. */
export interface FunctionPlan extends Settings {
  examples?: Case[];
  valid?: string;
  generate?: string;
  /** Functions that give the versions of the libraries behind the sides. */
  versions?: string[];
  /** For some of those, the range that the corpus's new entries are to hold for. */
  ranges?: Versions;
}

export interface Plan {
  /** What holds for every function, unless its own entry says otherwise. */
  common: FunctionPlan;
  functions: Map<string, FunctionPlan>;
}

export const NO_PLAN: Plan = { common: {}, functions: new Map() };

const readFunctionPlan = objectOf<FunctionPlan>({
  examples: optional(listOf(readCase)),
  compare: optional(oneOf(["exact", "tolerance", "unordered", "enclosure"])),
  tolerance: optional(readShare),
  intended: optional(boolean),
  valid: optional(asText),
  generate: optional(asText),
  invariant: optional(asText),
  versions: optional(listOf(asText)),
  ranges: optional(
    tableOf(
      satisfying<string>(
        'a range such as ">=1.12,<2"',
        (it) => typeof it === "string" && isRange(it),
      ),
    ),
  ),
});

export function readPlan(bytes: Uint8Array, name: string): Plan {
  return asUsage(name, () => {
    const plan = asObject(parse(bytes), "the plan");
    const entries = Object.entries(asObject(plan.functions ?? {}, "functions"));
    return {
      common: readFunctionPlan(without(plan, "functions"), ""),
      functions: new Map(
        entries.map(([key, entry]) => [key, readFunctionPlan(entry, `functions.${key}`)]),
      ),
    };
  });
}

/** The plan of a function that goes by any of `names`. */
export function planFor({ common, functions }: Plan, names: string[]): FunctionPlan {
  const own = names.map((name) => functions.get(name)).find(Boolean);
  return { ...common, ...own };
}

/** JSON Lines, though a case may also run over several lines. */
export function readCases(bytes: Uint8Array, name: string): Case[] {
  return asUsage(name, () => {
    const reader = new Reader(toUtf8(bytes)), cases: Case[] = [];
    while (reader.peek() >= 0) cases.push(readCase(reader.value(), `case ${cases.length + 1}`));
    if (cases.length === 0) throw new Refusal("it holds no case");
    return cases;
  });
}
