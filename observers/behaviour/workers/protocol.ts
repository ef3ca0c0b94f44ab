/** Reads a worker's replies. docs/reference/replay-drivers.md defines them. */
import { isNumber, type Json, type JsonObject, toDouble } from "../../../core/json/value.ts";
import {
  listOf,
  natural,
  objectOf,
  oneOf,
  optional,
  string,
  tableOf,
} from "../../../core/members.ts";
import { readOutcome } from "../../../core/replay/outcome.ts";
import { readCase, readKey } from "../../../core/replay/steps.ts";
import { readValue } from "../../../core/replay/value.ts";
import { asObject, mustBe } from "../../../core/shape.ts";
import type { Answer, Description, Handle } from "./types.ts";

const text = optional(string);

export function readGreeting(
  reply: JsonObject,
): { mark?: string; runtime?: string; version?: string; guard?: "kernel" | "hooks" } {
  if (reply.protocol !== 1) mustBe("1", reply.protocol, "protocol");
  const [mark, runtime, version] = ["mark", "runtime", "version"].map((k) => text(reply[k], k));
  return {
    mark,
    runtime,
    version,
    guard: optional(oneOf(["kernel", "hooks"]))(reply.guard, "guard"),
  };
}

export function readDescription(value: Json | undefined): Description {
  const { examples = [], literals = [], patterns = [] } = asObject(value, "description");
  return {
    examples: listOf(readCase)(examples, "examples"),
    literals: listOf(readValue)(literals, "literals"),
    patterns: listOf(string)(patterns, "patterns"),
  };
}

export const readRan = optional(listOf(natural));

const readHandles = listOf(objectOf<Handle>({ step: natural, at: listOf(readKey), type: string }));

export function readAnswer(
  { outcome, ms, ran, handles, timed }: JsonObject,
): Partial<Answer> & Pick<Answer, "outcome"> {
  return {
    ...handles !== undefined && { handles: readHandles(handles, "handles") },
    ...timed === true && { timed },
    outcome: readOutcome(outcome, "outcome"),
    ms: isNumber(ms) ? toDouble(ms) : undefined,
    ...ran !== undefined && { ran: readRan(ran, "ran") },
  };
}

/** For each place, the case of the batch that reached it. */
export function readReached({ done, reached = {} }: JsonObject): Record<string, number> {
  if (done !== true) mustBe("true after the last case", done, "done");
  return tableOf(natural)(reached, "reached");
}
