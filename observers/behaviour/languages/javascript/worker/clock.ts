/** A clock and random numbers that are the same in every case. Timers only move the clock. */
import crypto from "node:crypto";
import fs from "node:fs";
import process from "node:process";
import timers from "node:timers";
import timerPromises from "node:timers/promises";
import { promisify } from "node:util";
import { watch } from "./guards.ts";

const START = 1_700_000_000_000, UPTIME = 1_000_000;
/** A loop that waits for the clock to move would never end, so after this many reads it moves by itself. */
const STILL_READS = 1000;

export const { setTimeout: realTimeout, clearTimeout: realClear, setImmediate: realImmediate } =
  timers;

/** How often the case at hand has read the clock or set a timer, drawn a random number, and waited. It is `dated` if it asked for the date. */
export const used = { reads: 0, draws: 0, waitedMs: 0, dated: false };

const pending = new Map<number, Timer>();
let passed = 0, lastId = 0;

function now(): number {
  return ++used.reads > STILL_READS ? ++passed : passed;
}

/** A Weyl sequence through MurmurHash3's finaliser. */
function random(): number {
  let bits = Math.imul(++used.draws, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

class Timer {
  readonly #id = ++lastId;
  readonly #delay: number;
  readonly #work: () => void;
  readonly #repeats: boolean;
  #due = 0;

  constructor(work: () => void, delay: unknown, repeats: boolean) {
    this.#delay = Math.max(1, Math.trunc(Number(delay)) || 0);
    this.#work = work;
    this.#repeats = repeats;
    this.refresh();
  }

  /** Runs the timer that is due first, and says whether there was one. */
  static fire(): boolean {
    const [next] = [...pending.values()].sort((a, b) => a.#due - b.#due || a.#id - b.#id);
    if (!next) return false;
    used.waitedMs += Math.max(0, next.#due - passed);
    passed = Math.max(passed, next.#due);
    if (next.#repeats) next.refresh();
    else pending.delete(next.#id);
    try {
      next.#work();
    } catch {
      // No caller could have caught it.
    }
    return true;
  }

  refresh(): this {
    used.reads++;
    this.#due = passed + this.#delay;
    pending.set(this.#id, this);
    return this;
  }

  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }

  [Symbol.toPrimitive](): number {
    return this.#id;
  }
}

export const fireTimer = Timer.fire;

let requests = 0;

/** Whether a file is being read or written. A time limit must not pass meanwhile, as it would not in fact. */
export function isBusy(): boolean {
  return requests > 0 || process.getActiveResourcesInfo().some((it) => it.startsWith("FSReq"));
}

function countRequests(): void {
  const owners = [fs.promises, Object.getPrototypeOf(globalThis.crypto.subtle)];
  for (const owner of owners) {
    for (
      const [name, { value: usual }] of Object.entries(Object.getOwnPropertyDescriptors(owner))
    ) {
      if (typeof usual !== "function" || name === "constructor") continue;
      owner[name] = function (...args: unknown[]): unknown {
        const result = usual.apply(this, args);
        return result instanceof Promise ? (requests++, result.finally(() => requests--)) : result;
      };
    }
  }
}

export function after(ms = 0, value?: unknown): Promise<unknown> {
  return new Promise((done) => new Timer(() => done(value), ms, false));
}

export function resetClock(): void {
  passed =
    used.reads =
    used.draws =
    used.waitedMs =
      0;
  used.dated = false;
  if (pending.size > 0) pending.clear();
}

function fixTimers(): void {
  // A module that awaits a timer as it loads has nobody to move the clock for it.
  const setter =
    (repeats: boolean) => (work: (...args: unknown[]) => void, ms?: number, ...args: unknown[]) =>
      watch.importing && !repeats
        ? realTimeout(work, ms, ...args)
        : new Timer(() => work(...args), ms, repeats);
  const clear = (timer?: Timer | number): void =>
    void (pending.delete(Number(timer)) || timer instanceof Timer || realClear(timer as number));
  const setTimeout = Object.assign(setter(false), { [promisify.custom]: after });
  for (const owner of [globalThis, timers]) {
    Object.assign(owner, {
      setTimeout,
      setInterval: setter(true),
      clearTimeout: clear,
      clearInterval: clear,
    });
  }
  Object.assign(timerPromises, { setTimeout: after });
  Object.assign(timerPromises.scheduler, { wait: (ms: number) => after(ms) });
}

function fixRandom(): void {
  const fill = <T extends ArrayBufferView>(view: T): T => {
    const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    bytes.forEach((_, at) => bytes[at] = random() * 256);
    return view;
  };
  const randomUUID = (): string =>
    "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(
      /x/g,
      () => Math.floor(random() * 16).toString(16),
    );
  const { randomBytes } = crypto;
  Math.random = random;
  Object.assign(globalThis.crypto, { getRandomValues: fill, randomUUID });
  Object.assign(crypto, {
    randomUUID,
    randomInt: (from: number, to?: number) =>
      to === undefined ? Math.floor(random() * from) : from + Math.floor(random() * (to - from)),
    randomBytes: (size: number, done?: never) =>
      done ? randomBytes(size, done) : fill(randomBytes(size)),
  });
}

export function fixClock(): void {
  Date.now = () => (used.dated = true, START + now());
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    apply: (kind) => `${new kind(kind.now())}`,
    construct: (kind, args, heir) =>
      Reflect.construct(kind, args.length > 0 ? args : [kind.now()], heir),
  });
  performance.now = () => UPTIME + now();
  const bigint = (): bigint => BigInt(UPTIME + now()) * 1_000_000n;
  const hrtime = ([seconds, nanoseconds] = [0, 0]): number[] => {
    const gap = Number(bigint() - BigInt(seconds) * 1_000_000_000n) - nanoseconds;
    return [Math.floor(gap / 1e9), gap % 1e9];
  };
  Object.assign(process, { hrtime: Object.assign(hrtime, { bigint }) });
  fixTimers();
  fixRandom();
  countRequests();
}
