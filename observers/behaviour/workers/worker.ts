/** Drives a process that speaks the worker protocol, and starts it again when it has to. */
import { Buffer } from "node:buffer";
import { parse } from "../../../core/json/encoding.ts";
import type { JsonObject } from "../../../core/json/value.ts";
import { Refusal } from "../../../core/refusal.ts";
import { oneOf, optional, string } from "../../../core/members.ts";
import { isAnswer, type Outcome } from "../../../core/replay/outcome.ts";
import { type Case, isSingleCall } from "../../../core/replay/steps.ts";
import { valueText } from "../../../core/replay/value.ts";
import { asObject } from "../../../core/shape.ts";
import { CannotRun } from "../../../host/exit.ts";
import { type CommandLine, start, type StartOptions } from "../../../host/process.ts";
import { Channel, type Silence } from "./channel.ts";
import { howItEnded, OUT_OF_MEMORY, TOO_MUCH, withLastOutput } from "./limits.ts";
import { readAnswer, readGreeting, readReached } from "./protocol.ts";
import type { Steady } from "./steady.ts";
import type { Answer, CallOptions, LoadProblem, Target } from "./types.ts";

/** How long past a call's limit a worker has to interrupt the call itself. */
const GRACE_MS = 200;
const ATTRIBUTION_MS = 3000;
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** Why a function cannot be called. */
export class Unusable extends Error {
  readonly problem: LoadProblem;

  constructor(problem: LoadProblem, reason: string) {
    super(reason);
    this.problem = problem;
  }
}

export interface WorkerSettings extends StartOptions {
  command: CommandLine;
  /** What to call it in a message. */
  label: string;
  memoryBytes: number;
  loadTimeoutMs: number;
  steady: Steady;
}

function keyOf({ path, name }: Target): string {
  return `${path}:${name}`;
}

export class Worker {
  about: Omit<ReturnType<typeof readGreeting>, "mark"> = {};
  readonly #settings: WorkerSettings;
  readonly #loaded = new Set<string>();
  readonly #seen = new Set<string>();
  #channel: Channel | undefined;
  #closed = false;
  #printed = "";
  #lastLine: Uint8Array = new Uint8Array();

  constructor(settings: WorkerSettings) {
    this.#settings = settings;
  }

  #unusable(problem: LoadProblem, reason: string, output = this.#printed): Unusable {
    const last = `${output}\n${this.#channel?.lastOutput ?? ""}`;
    return new Unusable(problem, this.#settings.steady.message(withLastOutput(reason, last)));
  }

  /** Runs an exchange. After one that fails, the process cannot be trusted to be in step. */
  async #exchange<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      const reason = `${this.#settings.label} broke the protocol: ${(error as Error).message}`;
      const thrown = error instanceof Refusal
        ? this.#unusable("protocol", reason, Buffer.from(this.#lastLine).toString())
        : error;
      await this.stop();
      throw thrown;
    }
  }

  async #reply(channel: Channel, waitMs: number): Promise<{ reply: JsonObject } | Silence> {
    const line = await channel.next(waitMs);
    this.#settings.signal?.throwIfAborted();
    this.#printed = "kind" in line ? "" : line.printed;
    if ("kind" in line) return line;
    this.#lastLine = line.bytes;
    const text = line.bytes.toString();
    const aliases = this.#settings.steady.aliases.filter(([path]) => text.includes(path));
    const steady = aliases.length > 0
      ? aliases.reduce((so, alias) => so.replaceAll(...alias), text)
      : line.bytes;
    return { reply: asObject(parse(steady), "a reply") };
  }

  /** As {@link #reply}. A built-in worker says when a call is held up by an import, which has longer. */
  async #replyToCall(channel: Channel, waitMs: number): Promise<{ reply: JsonObject } | Silence> {
    const stop = performance.now() + this.#settings.loadTimeoutMs;
    for (let printed = "";;) {
      const got = await this.#reply(channel, waitMs);
      this.#printed = printed += this.#printed;
      if (!("reply" in got) || !got.reply.importing) return got;
      if (performance.now() > stop) return { kind: "timed out" };
    }
  }

  /** A reply that must come, or else `problem`. */
  async #needed(channel: Channel, problem: LoadProblem, what: string): Promise<JsonObject> {
    const { loadTimeoutMs } = this.#settings, got = await this.#reply(channel, loadTimeoutMs);
    if ("reply" in got) return got.reply;
    const how = got.kind === "timed out"
      ? `gave no answer in ${loadTimeoutMs / 1000} s`
      : got.kind === "out of memory"
      ? "ran out of memory"
      : got.kind === "overflowed"
      ? "printed more than 1 MiB"
      : howItEnded(got);
    const missing = got.kind === "exited" && got.code === 127;
    // The kernel's guard is what starts a built-in worker, and exits so if it finds no program.
    if (missing && !this.#channel?.lastOutput.trim()) {
      throw new Unusable("no runtime", `${this.#settings.label} is not installed`);
    }
    throw this.#unusable(missing ? "no runtime" : problem, `${what}: it ${how}`);
  }

  /** Starts the process, unless it is running. */
  async open(): Promise<Channel> {
    if (this.#channel) return this.#channel;
    const { command, label, memoryBytes, signal } = this.#settings;
    if (this.#closed) throw new Unusable("no runtime", `${label} was closed`);
    let child;
    try {
      child = start(command, this.#settings);
    } catch (error) {
      if (!(error instanceof CannotRun) || signal?.aborted) throw error;
      throw new Unusable("no runtime", error.message);
    }
    if (!child) throw new Unusable("no runtime", `${command[0]} is not installed`);
    const channel = this.#channel = new Channel(child, memoryBytes);
    await this.#exchange(async () => {
      const greeting = await this.#needed(channel, "no runtime", `${label} did not start`);
      const { mark, ...about } = readGreeting(greeting);
      this.about = about;
      if (mark) channel.mark = Buffer.from(mark);
    });
    return channel;
  }

  /** Loads a function, and gives what `read` makes of the reply. `file` is for messages. */
  async load<T>(
    { path, name }: Target,
    file: string,
    read?: (reply: JsonObject) => T,
  ): Promise<T | undefined> {
    if (!read && this.#loaded.has(keyOf({ path, name }))) return undefined;
    const channel = await this.open();
    return this.#exchange(async () => {
      channel.send(JSON.stringify({ op: "load", function: name, path, describe: !!read }));
      const reply = await this.#needed(channel, "does not load", `${file} does not load`);
      const problem = optional(oneOf(["no function", "does not load"]))(reply.problem, "problem");
      if (problem === undefined) {
        this.#loaded.add(keyOf({ path, name }));
        return read?.(reply);
      }
      const why = optional(string)(reply.reason, "reason");
      const what = problem === "no function" ? `has no function ${name}` : problem;
      throw this.#unusable(problem, `${file} ${what}${why ? `: ${why}` : ""}`);
    });
  }

  /** Asks a built-in worker about a type, for a function that is loaded. */
  async describeType({ path, name }: Target, type: string): Promise<JsonObject> {
    const channel = await this.open();
    return this.#exchange(() => {
      channel.send(JSON.stringify({ op: "type", function: name, path, type }));
      return this.#needed(channel, "does not load", `${type} cannot be described`);
    });
  }

  #finished(outcome: Outcome, { path }: Target): Outcome {
    const { steady } = this.#settings;
    if (outcome.kind === "threw") outcome.message = steady.message(outcome.message);
    if ("reason" in outcome) outcome.reason = steady.message(outcome.reason);
    if (this.#printed && isAnswer(outcome)) outcome.printed = steady.printed(this.#printed, path);
    return outcome;
  }

  #outcomeOf(silence: Silence, channel: Channel): Outcome {
    if (silence.kind === "timed out") return { kind: "timed out" };
    if (silence.kind === "overflowed") return TOO_MUCH;
    if (silence.kind === "out of memory") return OUT_OF_MEMORY;
    // V8 aborts on an array that it cannot hold.
    if (/Fatal.*(out of memory|invalid (array|size))/i.test(channel.lastOutput)) {
      return OUT_OF_MEMORY;
    }
    return { kind: "crashed", reason: `its process ${howItEnded(silence)}` };
  }

  /**
   * Answers at least the first of `cases`, for a function that is loaded. If it is `trusted`, the
   * worker need not be ready to interrupt it.
   */
  async batch(
    target: Target,
    cases: readonly Case[],
    options: CallOptions,
    trusted?: true,
  ): Promise<Answer[]> {
    const channel = await this.open(), answers: Answer[] = [], { coverage = false } = options;
    const [timeoutMs, budgetMs] = [options.timeoutMs, options.budgetMs ?? Infinity]
      .map((ms) => Math.max(1, Math.min(Math.ceil(ms), MAX_TIMEOUT_MS))) as [number, number];
    const { name, ...where } = target;
    const request = {
      op: "call",
      function: name,
      ...where,
      timeoutMs,
      budgetMs,
      coverage,
      trusted,
    };
    const listed = cases.map((steps) => {
      const { args, kwargs } = steps[0]!;
      return valueText(isSingleCall(steps) ? { args, kwargs } : { steps });
    }).join(",");
    channel.send(`${JSON.stringify(request).slice(0, -1)},"cases":[${listed}]}`);
    const sent = performance.now();
    const add = (outcome: Outcome, ms: number, more?: Partial<Answer>): void => {
      const growing = outcome.kind === "timed out" && channel.growing;
      answers.push({ outcome, ms, ...more, ...growing && { growing } });
    };
    return this.#exchange(async () => {
      for (;;) {
        const last = answers.length === cases.length || (answers.length > 0 &&
          (answers.at(-1)!.outcome.kind === "timed out" || performance.now() - sent > budgetMs));
        // After its last case, a worker may need time to find which case reached which line.
        const waitMs = timeoutMs + GRACE_MS + (coverage && last ? ATTRIBUTION_MS : 0);
        const began = performance.now(), got = await this.#replyToCall(channel, waitMs);
        const waited = performance.now() - began;
        if (!("reply" in got)) {
          if (got.kind === "aborted") throw this.#unusable("no runtime", "the side was closed");
          // The worker may have stopped early, so only a case that had surely begun is blamed.
          if (!last) add(this.#outcomeOf(got, channel), waited);
          else if (!channel.mark && answers.length === cases.length) {
            // With a mark, it is the function that may have ended or held the process.
            throw new Refusal("it did not say done after the last case");
          }
          await this.stop();
          return answers;
        }
        if (answers.length === cases.length || (got.reply.done && answers.length > 0)) {
          this.#credit(target, answers, readReached(got.reply));
          if (answers.at(-1)!.outcome.kind === "crashed") await this.stop();
          return answers;
        }
        const { outcome, ms = waited, ...more } = readAnswer(got.reply);
        add(this.#finished(outcome, target), ms, more);
      }
    });
  }

  #credit(target: Target, answers: Answer[], reached: Record<string, number>): void {
    for (const [place, at] of Object.entries(reached)) {
      const key = `${keyOf(target)} ${place}`;
      if (this.#seen.has(key) || !answers[at]) continue;
      this.#seen.add(key);
      (answers[at].reached ??= []).push(place);
    }
  }

  /** Ends the process. Unless that is `forGood`, the next use starts another. */
  async stop(forGood = false): Promise<void> {
    const channel = this.#channel;
    this.#channel = undefined;
    this.#closed ||= forGood;
    this.#loaded.clear();
    await channel?.close();
  }
}
