/** Calls a function on one case, and gives the text of its outcome. */
import { clearTimeout, setImmediate, setTimeout } from "node:timers";
import { EXPIRED, limited, timed, watch } from "./guards.ts";
import type { Callee } from "./loading.ts";
import { thrown as lastThrown } from "./probes.ts";
import { decode, encode, MAX_YIELDS, Unrepresentable } from "./values.ts";

export interface SentCase {
  args: unknown[];
  kwargs?: object;
}

const quote = JSON.stringify;
export const TIMED_OUT = '{"kind":"timed out"}';

/** What callers test of an error, besides its class. */
const ERROR_FIELDS = ["code", "status", "statusCode", "cause"];

const refused = (reason: string): string => quote({ kind: "refused", reason });

function snapshot(args: unknown[]): string | undefined {
  try {
    return `[${args.map((arg) => encode(arg)).join(",")}]`;
  } catch {
    return undefined;
  }
}

async function settle(result: PromiseLike<unknown> | AsyncIterable<unknown>): Promise<unknown> {
  if (!(Symbol.asyncIterator in result)) return await result;
  const items = [];
  for await (const item of result) if (items.push(item) > MAX_YIELDS) break;
  return items.values();
}

function nameAndMessage(thrown: unknown): [name: string, message: string] {
  if (thrown instanceof Error) {
    const name = thrown.name === "Error" ? thrown.constructor.name : thrown.name;
    return [String(name), String(thrown.message)];
  }
  const message = typeof thrown === "string" ? thrown : snapshot([thrown])?.slice(1, -1) ?? "";
  const { name } = Object(thrown);
  return [typeof name === "string" ? name : typeof thrown, message];
}

/** A cause that is an error counts by its class, as the error itself does. */
function fieldsOf(thrown: unknown): string {
  const fields = ERROR_FIELDS.flatMap((key) => {
    const value = Object(thrown)[key],
      shown = value instanceof Error ? nameAndMessage(value)[0] : value;
    return typeof shown === "string" || Number.isSafeInteger(shown) ? [[key, shown]] : [];
  });
  return fields.length > 0 ? `,"fields":${quote(Object.fromEntries(fields))}` : "";
}

/** The outcome's text or, if the function gave a promise, a promise of a function that gives it. */
function attempt({ call, findClass }: Callee, sent: SentCase): string | Promise<() => string> {
  let args: unknown[];
  try {
    if (Object.keys(sent.kwargs ?? {}).length > 0) {
      throw new Error("JavaScript has no keyword arguments");
    }
    args = sent.args.map((arg) => decode(arg, findClass));
  } catch (error) {
    const verb = error instanceof Unrepresentable ? "given" : "built";
    return refused(`the arguments cannot be ${verb}: ${nameAndMessage(error)[1]}`);
  }
  const before = args.some((arg) => typeof arg === "object") ? snapshot(args) : undefined;
  const ended = (members: string, gaveNothing = false): string => {
    const after = before && snapshot(args);
    // A call that returns nothing may have done all its work out of sight.
    if (after === before && !(gaveNothing && after?.includes(',"more":true'))) {
      return `{${members}}`;
    }
    if (after === undefined) return refused("the changed arguments cannot be recorded");
    return `{${members},"args":${after}}`;
  };
  const threw = (thrown: unknown): string => {
    const [error, message] = nameAndMessage(thrown);
    if (thrown instanceof Unrepresentable) {
      return refused(`the result cannot be recorded: ${message}`);
    }
    if (error === "NotImplementedError" || error === "Refusal") return refused(message || error);
    if (Object(thrown).code === "EACCES" && Object(thrown).syscall) {
      return refused("it tried to leave its sandbox");
    }
    const own = thrown === lastThrown.value ? ',"own":true' : "";
    return ended(
      `"kind":"threw","error":${quote(error)},"message":${quote(message)}${own}${fieldsOf(thrown)}`,
    );
  };
  const returned = (value: unknown): string => {
    try {
      return ended(`"kind":"returned","value":${encode(value, true)}`, value === undefined);
    } catch (thrown) {
      return threw(thrown);
    }
  };
  try {
    const result = call(...args), { then, [Symbol.asyncIterator]: iterate } = Object(result);
    if (typeof then !== "function" && !iterate) return returned(result);
    return settle(result as PromiseLike<unknown>)
      .then((value) => () => returned(value), (thrown) => () => threw(thrown));
  } catch (thrown) {
    return threw(thrown);
  }
}

/** A `trusted` call that hangs is left for the parent to end. */
export async function outcomeOf(
  callee: Callee,
  sent: SentCase,
  timeoutMs: number,
  trusted?: boolean,
): Promise<string> {
  const run = trusted ? timed : limited;
  watch.blocked = undefined;
  let outcome = run(() => attempt(callee, sent), timeoutMs);
  if (outcome instanceof Promise) {
    let timer;
    const expiry = new Promise<() => typeof EXPIRED>((resolve) =>
      timer = setTimeout(resolve, timeoutMs, () => EXPIRED)
    );
    outcome = run<string | typeof EXPIRED>(await Promise.race([outcome, expiry]), timeoutMs);
    clearTimeout(timer);
  }
  // What the call started and did not wait for is still its doing.
  await new Promise((resolve) => setImmediate(resolve));
  if (watch.blocked) return refused(`it tried to ${watch.blocked}`);
  return outcome === EXPIRED ? TIMED_OUT : outcome;
}
