/**
 * Inside the project's own tests: writes down, as steps, the calls that lead to some functions. Each
 * object is known by its constructor's call, and by later calls of its methods from other files. A
 * case is a call together with the history of every object that it needs. This runs as CommonJS.
 */
// deno-lint-ignore-file no-process-global
declare const require: NodeJS.Require;
const { appendFileSync }: typeof import("node:fs") = require("node:fs");
const { types }: typeof import("node:util") = require("node:util");

/** What the analyser says of a function. `type` and `name` are those of the class that it makes. */
export type CallEntry = {
  target?: number;
  type?: string;
  name?: string;
  method?: string;
  get?: string;
};

interface Event {
  order: number;
  step: Record<string, unknown>;
  /** The history of each object that it uses. */
  needs: Event[][];
  /** The bodies of its requests, which are still being read. */
  bodies: Promise<unknown>[];
}

/** Calls that were seen to execute a changed line have room of their own. */
const MAX_CASES = 150, MAX_REACHING = 50;
const MAX_CALLS = 20_000, MAX_STEPS = 30, MAX_ITEMS = 400, LONGEST = 10_000;
const UNKNOWN = { $: "result", v: -1 };
const file = `${process.env.CROSSCHECK_RECORDS}/${process.pid}.calls`, { stringify } = JSON;
const histories = new WeakMap<object, Event[]>(), seen = new Map<number, Set<string>>();
/** By function: its last call, which made any function that it now returns. */
const lastCall = new Map<number, Event>();
/** By function: the call to keep if a changed line is executed next. */
const pending = new Map<number, Event>();
let calls = 0;

const tag = ($: string, v: unknown): object => ({ $, v });
const made = (call: string, ...args: unknown[]): object => ({ $: "new", call, args });

/** Only the first chunk is read, since a stream may never end. */
async function addBody(request: Request, init: object): Promise<void> {
  const reader = request.clone().body!.getReader(), { value } = await reader.read();
  Object.assign(init, { body: new TextDecoder().decode(value) });
  reader.cancel().catch(() => {});
}

/** Classes are told by their names, since jest gives each test file its own. */
function describe(value: unknown, event: Event, budget: { left: number }): unknown {
  if (--budget.left < 0) throw new RangeError();
  const each = (items: Iterable<unknown>) => Array.from(items, (it) => describe(it, event, budget));
  if (value === undefined) return { $: "undefined" };
  if (typeof value === "bigint") return tag("bigint", `${value}`);
  if (typeof value === "number" && !Number.isFinite(value)) {
    return tag("float", value > 0 ? "inf" : value < 0 ? "-inf" : "nan");
  }
  if (typeof value === "function") {
    return { ...tag("function", []), ...types.isAsyncFunction(value) && { async: true } };
  }
  if (typeof value === "symbol" || types.isProxy(value)) return UNKNOWN;
  if (typeof value !== "object" || value === null) return value;
  const history = histories.get(value), kind = value.constructor?.name ?? "Object";
  if (history) return event.needs.push(history), tag("result", history[0]!.order);
  if (Array.isArray(value)) return each(value);
  if (types.isMap(value)) return tag("map", each(value));
  if (types.isSet(value)) return tag("set", each(value));
  if (types.isDate(value)) return tag("datetime", value.toISOString());
  if (types.isRegExp(value)) return tag("regex", [value.source, value.flags]);
  if (types.isUint8Array(value)) {
    const hex = (each(value) as number[]).map((it) => it.toString(16).padStart(2, "0")).join("");
    return { ...tag("bytes", hex), class: kind };
  }
  if (kind === "URL" || kind === "URLSearchParams") return made(kind, `${value}`);
  if (/^(Headers|Request|Response)$/.test(kind) && Symbol.toStringTag in value) {
    const { url, method, status, body, headers = value } = value as unknown as Request & Response;
    const all = Object.fromEntries(headers as Headers);
    if (kind === "Headers") return made(kind, all);
    const init = { method, status, headers: all };
    if (method && body && !body.locked) {
      event.bodies.push(addBody(value as unknown as Request, init));
    }
    return made(kind, method ? url : null, init);
  }
  const fields = Object.entries(Object.getOwnPropertyDescriptors(value)).filter(([, it]) =>
    it.enumerable
  );
  if (kind !== "Object" || fields.some(([key, it]) => key === "$" || it.get)) return UNKNOWN;
  return Object.fromEntries(fields.map(([key, it]) => [key, describe(it.value, event, budget)]));
}

/** Whether the function that has called `reporter` was itself called from its own file. */
function isInternal(reporter: () => void): boolean {
  const { prepareStackTrace, stackTraceLimit } = Error, held: { stack?: NodeJS.CallSite[] } = {};
  Object.assign(Error, {
    prepareStackTrace: (_: Error, sites: unknown) => sites,
    stackTraceLimit: 2,
  });
  Error.captureStackTrace(held, reporter);
  const [own, caller] = held.stack ?? [];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return own?.getFileName?.() === caller?.getFileName?.();
}

function write(target: number, last: Event, most = MAX_CASES): void {
  const known = seen.get(target) ?? seen.set(target, new Set()).get(target)!;
  if (known.size >= most) return;
  const events = new Set([last]);
  for (const { needs } of events) {
    for (const earlier of needs.flat()) if (earlier.order < last.order) events.add(earlier);
    if (events.size > MAX_STEPS) return;
  }
  const ordered = [...events].sort((a, b) => a.order - b.order);
  const append = (): void => {
    const line = stringify([target, ordered.map(({ step }) => step)]);
    const form = line.replace(/("as"|"on"|"result","v"):\d+/g, "");
    if (line.length > LONGEST || known.has(form)) return;
    known.add(form);
    appendFileSync(file, `${line}\n`);
  };
  const bodies = ordered.flatMap((it) => it.bodies);
  if (bodies.length === 0) append();
  else Promise.all(bodies).then(append).catch(() => {});
}

function eventOf(args: unknown[], step: Event["step"]): Event {
  const event: Event = { order: calls++, step, needs: [], bodies: [] };
  while (args.length > 0 && args.at(-1) === undefined) args.pop();
  step.args = describe(args, event, { left: MAX_ITEMS });
  return event;
}

function remember(self: object, event: Event, type: string): void {
  Object.assign(event.step, { call: type, as: event.order, type });
  histories.set(self, [event]);
}

function note(entry: CallEntry, self: object, args: unknown[], reporter: () => void): void {
  const { target, type, name, method, get } = entry, isMember = (method ?? get) !== undefined;
  const isOwn = type !== undefined && self.constructor.name === name;
  if (isMember && isOwn && !histories.has(self)) remember(self, eventOf([], {}), type);
  const history = isMember ? histories.get(self) : undefined;
  if (isMember && !history) return;
  const isStep = method !== undefined && !isInternal(reporter);
  if (!isStep && target === undefined && (isMember || type === undefined)) return;
  const event = eventOf(args, history ? { on: history[0]!.order, method, get } : {});
  if (history) event.needs.push(history);
  if (target !== undefined) {
    write(target, event);
    for (const calls of [lastCall, pending]) calls.set(target, event);
  }
  if (isStep) history!.push(event);
  if (!isMember && type !== undefined) remember(self, event, type);
}

/** What cannot be described is no case, and the test must go on. */
function quietly(work: () => void): void {
  try {
    if (calls < MAX_CALLS) work();
  } catch {
    return;
  }
}

Object.assign(process, {
  /** A test has just executed a changed line. */
  crosscheckReached() {
    quietly(() =>
      pending.forEach((event, target) => write(target, event, MAX_CASES + MAX_REACHING))
    );
    pending.clear();
  },
  crosscheckCall(entry: CallEntry, self: object, args: ArrayLike<unknown>, reporter: () => void) {
    lastCall.delete(entry.target!);
    quietly(() => note(entry, self, Array.from(args), reporter));
  },
  /** `made` is a function that a target returns, such as a middleware. Its calls are the target's too. */
  crosscheckMade(target: number, made: () => unknown): unknown {
    const maker = lastCall.get(target);
    if (!maker) return made;
    maker.step.as = maker.order;
    return new Proxy(made, {
      apply(_, self, args) {
        quietly(() => {
          const event = eventOf([...args], { on: maker.order });
          event.needs.push([maker]);
          write(target, event);
          pending.set(target, event);
        });
        return Reflect.apply(made, self, args);
      },
    });
  },
});
