/**
 * A case is a short program: a list of steps, as data. Most have one step, which calls the function
 * under test. docs/reference/replay-cases.md defines them.
 */
import { parse } from "../json/encoding.ts";
import { isObject, type Json } from "../json/value.ts";
import { listOf, natural, objectOf, optional, type Read, string, tableOf } from "../members.ts";
import { Refusal, within } from "../refusal.ts";
import { mustBe } from "../shape.ts";
import {
  matching,
  type Path,
  readName,
  readValue,
  taggedIn,
  tagOf,
  type Value,
  valueText,
} from "./value.ts";

export type Arguments = { args: Value[]; kwargs?: Record<string, Value> };

/** With none of `call`, `on` and `wait`, it calls the function under test. */
export type CaseStep = Arguments & {
  /** A class or a function: by its name in the file under test, or as `PATH:NAME`. */
  call?: string;
  /** An earlier result, and the way to a part of it. That is called, unless a member is named. */
  on?: string;
  at?: Path;
  method?: string;
  get?: string;
  /** Milliseconds to let pass. */
  wait?: number;
  /** The name of its result, for later steps. */
  as?: string;
};

export type Case = CaseStep[];

/** The tags that only a case can hold, and no outcome. */
export const STAGED_TAGS = ["result", "function", "default", "error", "path"];

/** What a step may call in JavaScript, besides the project's own code. */
export const WEB_CLASSES = ["URL", "URLSearchParams", "Headers", "Request", "Response"];

const MAX_STEPS = 200;

const readCallee = matching(
  /^(?:(?:(?!\.\.\/)[^/:\\\n]+\/)*[^/:\\\n]+:)?[\p{ID_Continue}$]+(?:\.[\p{ID_Continue}$]+)?$/u,
  "NAME, or PATH:NAME with a path inside the project",
);
export const readKey: Read<number | string> = (value, path) =>
  typeof value === "string" ? value : natural(value, path);

const ARGUMENTS = { args: optional(listOf(readValue)), kwargs: optional(tableOf(readValue)) };
const readArguments = objectOf<Partial<Arguments>>(ARGUMENTS);
const readMembers = objectOf<Partial<CaseStep>>({
  call: optional(readCallee),
  on: optional(readName),
  at: optional(listOf(readKey)),
  method: optional(readName),
  get: optional(readName),
  wait: optional(natural),
  ...ARGUMENTS,
  as: optional(readName),
});

/** Whether `value` holds the place of an argument that is left out, before others that are given. */
export function isLeftOut(value: Value | undefined): value is { $: string; names: string[] } {
  return tagOf(value) === "default";
}

/** Python can leave an argument out only if all that follow can be passed by name. */
export function lacksNames(value: Value, place: number, args: Value[]): boolean {
  return isLeftOut(value) && place + value.names.length < args.length - 1;
}

function completed({ args = [], kwargs = {}, ...rest }: Partial<CaseStep>): CaseStep {
  return Object.keys(kwargs).length === 0 ? { ...rest, args } : { ...rest, args, kwargs };
}

const readStep: Read<CaseStep> = (value, path) => {
  const step = completed(readMembers(value, path)), { call, on, at, method, get, wait } = step;
  const given = (...members: unknown[]): number => members.filter((it) => it !== undefined).length;
  if (given(call, on, wait) > 1 || given(method, get) > 1) {
    throw new Refusal(`${path} can have one of call, on and wait, and one of method and get`);
  }
  if (on === undefined && given(at, method, get) > 0) {
    throw new Refusal(`${path} needs on, the name of an earlier step's result`);
  }
  return step;
};

const readSteps = objectOf<{ steps: Case }>({ steps: listOf(readStep) });

export function valuesOf({ args, kwargs }: Arguments): Value[] {
  return kwargs ? [...args, ...Object.values(kwargs)] : args;
}

/** The earlier results that a step needs. */
export function namesUsedBy(step: CaseStep): string[] {
  const passed = taggedIn(valuesOf(step), "result").map(({ v }) => v as string);
  return step.on === undefined ? passed : [step.on, ...passed];
}

export function callsTarget({ call, on, wait }: CaseStep): boolean {
  return call === undefined && on === undefined && wait === undefined;
}

export function isSingleCall(steps: Case): boolean {
  return steps.length === 1 && callsTarget(steps[0]!);
}

/** A case as users write it: an array of arguments, `{"args": …, "kwargs": …}` or `{"steps": …}`. */
export function readCase(value: Json | undefined, path: string): Case {
  if (!Array.isArray(value) && !isObject(value)) {
    mustBe("an array of arguments, or an object with args or steps", value, path);
  }
  const steps = Array.isArray(value)
    ? [{ args: listOf(readValue)(value, path) }]
    : value.steps === undefined
    ? [completed(readArguments(value, path))]
    : readSteps(value, path).steps;
  if (steps.length === 0 || steps.length > MAX_STEPS) {
    throw new Refusal(`${path} must have from 1 to ${MAX_STEPS} steps`);
  }
  const known = new Set<string | undefined>();
  for (const [at, step] of steps.entries()) {
    const unknown = namesUsedBy(step).find((name) => !known.has(name));
    if (unknown) {
      throw new Refusal(
        `step ${at + 1} of ${path} uses ${unknown}, which no earlier step names with as`,
      );
    }
    if (step.args.some(lacksNames)) {
      throw new Refusal(`a default in ${path} needs the name of each later argument`);
    }
    known.add(step.as);
  }
  return steps;
}

/** A step with its members in one order, and none that is empty. */
function written({ call, on, at, method, get, wait, args, kwargs = {}, as }: CaseStep): Value {
  const some = <T extends object>(all?: T): T | undefined =>
    Object.keys(all ?? {}).length > 0 ? all : undefined;
  return { call, on, at: some(at), method, get, wait, args: some(args), kwargs: some(kwargs), as };
}

/** What identifies a case in recordings and the corpus, and what `--example` takes. */
export function caseText(steps: Case): string {
  if (!isSingleCall(steps)) return valueText({ steps: steps.map(written) });
  const { args, kwargs = {} } = steps[0]!;
  return valueText(Object.keys(kwargs).length === 0 ? args : { args, kwargs });
}

export function parseCase(text: string, path = "input"): Case {
  return readCase(within(path, () => parse(text)), path);
}

/** The text of a case, if it is one. */
export const readInput: Read<string> = (value, path) => {
  parseCase(string(value, path), path);
  return value as string;
};
