/** The values that are not data: stand-ins for functions, files, and objects that a step makes. */
import { isObject, type JsonObject } from "../../../core/json/value.ts";
import type { Arguments } from "../../../core/replay/steps.ts";
import type { Value } from "../../../core/replay/value.ts";
import type { Shape } from "../workers/mod.ts";

type Of<Kind> = Extract<Shape, { kind: Kind }>;

/** A call that gives an object. Before a case is run, it becomes a step of its own. */
export type Making = Arguments & { $: "new"; call: string };

export function isMaking(value: Value): value is Making {
  return isObject(value) && value.$ === "new";
}

/** `make` gives the value of each argument. */
export function making({ call, args, kwargs }: Of<"made">, make: (shape: Shape) => Value): Making {
  const named = kwargs.map(({ name, shape }) => [name, make(shape)]);
  return {
    $: "new",
    call,
    args: args.map(make),
    ...named.length > 0 && { kwargs: Object.fromEntries(named) },
  };
}

/** `text`, made into one that `shape` allows. `turn` picks the start, if it needs one. */
export function allowed(text: string, { starts, without }: Of<"string">, turn = 0): string {
  if (without) return text.replace(new RegExp(without, "g"), "") || "a";
  return !starts || starts.some((it) => text.startsWith(it))
    ? text
    : starts[turn % starts.length] + text;
}

/** A function that gives `answers` in turn, and throws those that are errors. */
export function standIn(
  { async, names, quiet }: Partial<Of<"function">>,
  answers: Value[],
): JsonObject {
  return {
    $: "function",
    v: answers,
    ...async && { async },
    ...names && { names },
    ...quiet && { quiet },
  };
}

export function errorsOf({ throws = [] }: Of<"function">): Value[] {
  return throws.map((v) => ({ $: "error", v }));
}

/** Without `text`, it does not exist yet. */
export function file(shape: Of<"path">, name: string, text?: string): Value {
  return {
    $: "path",
    v: name,
    ...shape.class && { class: shape.class },
    ...text !== undefined && { text },
  };
}
