/** Calls a function on one case, and gives the text of its outcome. */
import { clearTimeout, setImmediate, setTimeout } from "node:timers";
import { EXPIRED, limited, timed, watch } from "./guards.mjs";
import { decode, encode, MAX_YIELDS, Unrepresentable } from "./values.mjs";

const quote = JSON.stringify;
export const TIMED_OUT = '{"kind":"timed out"}';

const refused = (reason) => quote({ kind: "refused", reason });

function snapshot(args) {
  try {
    return `[${args.map((arg) => encode(arg)).join(",")}]`;
  } catch {
    return undefined;
  }
}

async function settle(result) {
  if (!(Symbol.asyncIterator in result)) return await result;
  const items = [];
  for await (const item of result) if (items.push(item) > MAX_YIELDS) break;
  return items.values();
}

function nameAndMessage(thrown) {
  if (thrown instanceof Error) {
    const name = thrown.name === "Error" ? thrown.constructor.name : thrown.name;
    return [String(name), String(thrown.message)];
  }
  const message = typeof thrown === "string" ? thrown : snapshot([thrown])?.slice(1, -1) ?? "";
  return [typeof thrown?.name === "string" ? thrown.name : typeof thrown, message];
}

/** The outcome's text or, if the function gave a promise, a promise of a function that gives it. */
function attempt({ call, findClass }, { args: given, kwargs = {} }) {
  let args;
  try {
    if (Object.keys(kwargs).length > 0) throw new Error("JavaScript has no keyword arguments");
    args = given.map((arg) => decode(arg, findClass));
  } catch (error) {
    return refused(`the arguments cannot be built: ${nameAndMessage(error)[1]}`);
  }
  const before = args.some((arg) => typeof arg === "object") ? snapshot(args) : undefined;
  const ended = (members) => {
    const after = before && snapshot(args);
    if (after === before) return `{${members}}`;
    if (after === undefined) return refused("the changed arguments cannot be recorded");
    return `{${members},"args":${after}}`;
  };
  const threw = (thrown) => {
    const [error, message] = nameAndMessage(thrown);
    if (thrown instanceof Unrepresentable) {
      return refused(`the result cannot be recorded: ${message}`);
    }
    if (error === "NotImplementedError" || error === "Refusal") return refused(message || error);
    return ended(`"kind":"threw","error":${quote(error)},"message":${quote(message)}`);
  };
  const returned = (value) => {
    try {
      return ended(`"kind":"returned","value":${encode(value, true)}`);
    } catch (thrown) {
      return threw(thrown);
    }
  };
  try {
    const result = call(...args);
    if (typeof result?.then !== "function" && !result?.[Symbol.asyncIterator]) {
      return returned(result);
    }
    return settle(result).then((value) => () => returned(value), (thrown) => () => threw(thrown));
  } catch (thrown) {
    return threw(thrown);
  }
}

/** A `trusted` call that hangs is left for the parent to end. */
export async function outcomeOf(target, given, timeoutMs, trusted) {
  const run = trusted ? timed : limited;
  watch.blocked = undefined;
  let outcome = run(() => attempt(target, given), timeoutMs);
  if (outcome instanceof Promise) {
    let timer;
    const expiry = new Promise((resolve) => timer = setTimeout(resolve, timeoutMs, () => EXPIRED));
    outcome = run(await Promise.race([outcome, expiry]), timeoutMs);
    clearTimeout(timer);
  }
  // What the call started and did not wait for is still its doing.
  await new Promise(setImmediate);
  if (watch.blocked) return refused(`it tried to ${watch.blocked}`);
  return outcome === EXPIRED ? TIMED_OUT : outcome;
}
