/** Runs the steps of one case, and gives the text of its outcome. */
import process from "node:process";
import { ArgumentMaker } from "./arguments.ts";
import { after, fireTimer, isBusy, realImmediate, realTimeout, resetClock, used } from "./clock.ts";
import { clearEffects, noteWait, takeEffects } from "./effects.ts";
import { EXPIRED, limited, now, timed, watch } from "./guards.ts";
import type { Callee } from "./loading.ts";
import { thrown as lastThrown } from "./probes.ts";
import { encode, Encoder, type Looking, MAX_YIELDS, Unrepresentable, unseen } from "./values.ts";
import { handlesIn } from "./views.ts";

interface SentStep {
  call?: string;
  on?: string;
  at?: (string | number)[];
  method?: string;
  get?: string;
  wait?: number;
  args: unknown[];
  kwargs?: object;
  as?: string;
}

export type SentCase = SentStep & { steps?: SentStep[] };

/** Work that hands out each promise that it has to wait for. */
type Work<T> = Generator<PromiseLike<unknown>, T, unknown>;

const quote = JSON.stringify;
export const TIMED_OUT = '{"kind":"timed out"}';

/** What callers test of an error, besides its class. */
const ERROR_FIELDS = ["code", "status", "statusCode", "cause"];

/** How much is shown of each object that a case leaves behind. */
const LEFT = { items: 5000, depth: 3 };
/** Through these, a step could reach code that is not the project's. */
const INTERNALS = ["constructor", "prototype", "__proto__"];
/** How long a body that is still being written has, on the case's own clock. */
const BODY_MS = 60_000;
const LATE_TIMERS = 8;

const refused = (reason: string): string => quote({ kind: "refused", reason });

function snapshot(args: unknown[], how?: Looking): string | undefined {
  try {
    return `[${args.map((arg) => encode(arg, how)).join(",")}]`;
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

function memberOf(owner: unknown, key: string | number): unknown {
  if (key in Object(owner) && !INTERNALS.includes(`${key}`)) return Object(owner)[key];
  throw new Unrepresentable(`the result has no ${key}`);
}

/** Why a case cannot be run or recorded. */
class Refused extends Error {}

/** One case. `find` gives what a step calls. */
export class CaseRun {
  readonly handles: object[] = [];
  /** The outcome, once the code has tried to end the process. Nothing after that would have happened. */
  exited: string | undefined;
  readonly #callee: Callee;
  readonly #find: (call: string) => Callee["call"];
  readonly #maker: ArgumentMaker;
  readonly #results: string[] = [];
  readonly #awaited: number[] = [];
  readonly #constructed: number[] = [];
  readonly #bodies: Response[] = [];

  constructor(callee: Callee, find: (call: string) => Callee["call"], stored?: boolean) {
    this.#callee = callee;
    this.#find = find;
    this.#maker = new ArgumentMaker(callee.findClass, stored);
  }

  #calleeOf({ call, on, at = [], method, get, wait }: SentStep): Callee["call"] {
    if (wait !== undefined) {
      noteWait();
      return () => after(wait).then(() => void (used.waitedMs = 0));
    }
    if (on === undefined) return call === undefined ? this.#callee.call : this.#find(call);
    const path = [...at, ...method ?? get ? [method ?? get!] : []], last = path.pop();
    const owner = path.reduce(memberOf, this.#maker.results.get(on));
    if (get !== undefined && get in Object(owner)) return () => memberOf(owner, get);
    const member = last === undefined ? owner : memberOf(owner, last);
    return (...args) =>
      Reflect.apply(member as Callee["call"], last === undefined ? undefined : owner, args);
  }

  #prepared(step: SentStep): [Callee["call"], unknown[]] {
    try {
      if (Object.keys(step.kwargs ?? {}).length > 0) {
        throw new Error("JavaScript has no keyword arguments");
      }
      return [this.#calleeOf(step), step.args.map((arg) => this.#maker.value(arg))];
    } catch (error) {
      const verb = error instanceof Unrepresentable ? "given" : "built";
      throw new Refused(`the arguments cannot be ${verb}: ${nameAndMessage(error)[1]}`);
    }
  }

  /** A body can only be read in its own time, so a mark stands for it until the end. */
  readonly #bodyOf = (message: Response): string => `\0${this.#bodies.push(message) - 1}\0`;

  *#valueOf(step: SentStep, call: () => unknown, isLast: boolean): Work<string> {
    const at = this.#results.length, { names } = this.#maker;
    let result = call();
    const { then, [Symbol.asyncIterator]: iterate } = Object(result);
    if (typeof then === "function" || (iterate && step.as === undefined)) {
      if (step.wait === undefined) this.#awaited.push(at);
      result = yield settle(result as PromiseLike<unknown>);
    }
    // Getters may change an object, so they are read only at the end.
    const encoder = new Encoder({
      names,
      drain: step.as === undefined,
      ...isLast ? { ask: true, bodyOf: this.#bodyOf } : step.as && { depth: 1 },
    });
    const text = encoder.text(result);
    if (encoder.hasObjects || step.as !== undefined) {
      this.handles.push(...handlesIn(result).map((it) => ({ step: at, ...it })));
    }
    if (step.as !== undefined) this.#maker.remember(step.as, result);
    return text;
  }

  /** The members of the outcome, if the case ends with this step. */
  *#outcomeOf(step: SentStep, isLast: boolean): Work<string | undefined> {
    const [call, args] = this.#prepared(step), { names } = this.#maker;
    const mayChange = isLast && args.some((arg) => typeof arg === "object");
    const before = mayChange ? snapshot(args, { names }) : undefined;
    let members: string;
    if (call.constructs) this.#constructed.push(this.#results.length);
    try {
      const value = yield* this.#valueOf(step, () => call(...args), isLast);
      if (!isLast) return void this.#results.push(value);
      members = `"kind":"returned","value":${value}`;
    } catch (thrown) {
      members = threw(thrown);
    }
    const left = before && snapshot(args, { names });
    if (left === before) return members;
    if (left === undefined) throw new Refused("the changed arguments cannot be recorded");
    return `${members},"args":${left}`;
  }

  /** A named result as it is now. */
  #left(result: unknown, name: string): string {
    const names = new Map([...this.#maker.names].filter(([other]) => other !== result));
    const text = snapshot([result], { ...LEFT, names, ask: true, bodyOf: this.#bodyOf });
    return `${quote(name)}:${text?.slice(1, -1) ?? unseen("object")}`;
  }

  *#whole(steps: SentStep[]): Work<string> {
    let members: string | undefined;
    for (const step of steps) {
      members ??= yield* this.#outcomeOf(step, step === steps.at(-1));
    }
    noteWait();
    const { names, standIns } = this.#maker;
    if (names.size > 0 && members!.startsWith('"kind":"returned"')) {
      members += `,"objects":{${[...names].map((it) => this.#left(...it))}}`;
    }
    // A callback may be called, or a file written, after the last step has returned.
    for (let left = standIns.length > 0 || watch.wrote ? LATE_TIMERS : 0; left > 0; left--) {
      do yield turn(); while (isBusy());
      if (!fireTimer()) break;
    }
    members += this.#takeHistory();
    if (this.#bodies.length === 0) return `{${members}}`;
    const bodies = (yield Promise.all(this.#bodies.map(bodyText))) as string[];
    return `{${members!.replace(/\0(\d+)\0/g, (_, at) => bodies[at]!)}}`;
  }

  /** The members that say what has happened on the way. It takes the effects, which then start anew. */
  #takeHistory(): string {
    let members = "";
    const lists = {
      effects: takeEffects(),
      results: this.#results,
      awaited: this.#awaited,
      constructed: this.#constructed,
    };
    for (const [name, all] of Object.entries(lists)) {
      if (all.length > 0) members += `,"${name}":[${all}]`;
    }
    if (used.draws > 0) members += `,"drew":${used.draws}`;
    if (used.dated) members += ',"dated":true';
    return members;
  }

  exit(code: number): never {
    const error = Object.assign(new Error(`exit(${code})`), { name: "SystemExit", code });
    lastThrown.value = error;
    this.exited ??= `{${threw(error)}${this.#takeHistory()}}`;
    throw error;
  }

  *outcome(sent: SentCase): Work<string> {
    try {
      return yield* this.#whole(sent.steps ?? [sent]);
    } catch (error) {
      return refused(error instanceof Refused ? error.message : `it cannot be recorded: ${error}`);
    }
  }
}

function bodyText(message: Response): Promise<string> {
  const read = async (): Promise<string> =>
    quote(message.bodyUsed ? null : await message.clone().text());
  const late = after(BODY_MS, unseen("body")) as Promise<string>;
  return Promise.race([read().catch(() => unseen("body")), late]);
}

function threw(thrown: unknown): string {
  const [error, message] = nameAndMessage(thrown);
  if (thrown instanceof Unrepresentable) {
    throw new Refused(`the result cannot be recorded: ${message}`);
  }
  if (error === "NotImplementedError" || error === "Refusal") throw new Refused(message || error);
  if (Object(thrown).code === "EACCES" && Object(thrown).syscall) {
    throw new Refused("it tried to leave its sandbox");
  }
  const own = thrown === lastThrown.value ? ',"own":true' : "";
  return `"kind":"threw","error":${quote(error)},"message":${quote(message)}${own}${
    fieldsOf(thrown)
  }`;
}

const turn = (): Promise<unknown> => new Promise((done) => realImmediate(done));

/** Drives `work`, and moves the clock to the next timer whenever nothing else is left to do. Once `isOver`, its answer means nothing. */
async function finished(
  work: Work<string>,
  timeoutMs: number,
  run: typeof limited,
  isOver: () => boolean,
): Promise<string> {
  const deadline = now() + timeoutMs, leftMs = (): number => Math.max(1, deadline - now());
  let next = run(() => work.next(), timeoutMs);
  while (next !== EXPIRED && !next.done) {
    let resume: (() => ReturnType<typeof work.next>) | undefined;
    next.value.then(
      (value) => resume = () => work.next(value),
      (error) => resume = () => work.throw(error),
    );
    for (await turn(); resume === undefined; await turn()) {
      const fired = now() < deadline ? !isBusy() && run(fireTimer, leftMs()) : EXPIRED;
      if (fired === EXPIRED || isOver()) return TIMED_OUT;
      if (!fired) await new Promise((done) => realTimeout(done, 1));
    }
    next = run(resume, leftMs());
  }
  return next === EXPIRED ? TIMED_OUT : next.value as string;
}

/** A `trusted` call that hangs is left for the parent to end. */
export async function outcomeOf(
  run: CaseRun,
  sent: SentCase,
  timeoutMs: number,
  trusted?: boolean,
): Promise<string> {
  watch.blocked = undefined;
  resetClock();
  process.exitCode = undefined;
  watch.exit = (code) => run.exit(code);
  const hasExited = (): boolean => run.exited !== undefined;
  const outcome = await finished(
    run.outcome(sent),
    timeoutMs,
    trusted ? timed : limited,
    hasExited,
  );
  // What the call started and did not wait for is still its doing.
  await turn();
  clearEffects();
  watch.exit = undefined;
  return watch.blocked ? refused(`it tried to ${watch.blocked}`) : run.exited ?? outcome;
}
