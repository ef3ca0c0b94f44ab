/** The search for inputs on which the sides of one function differ. */
import { isTypeError } from "../../../core/replay/answers.ts";
import { settled } from "../../../core/replay/case.ts";
import { checksItsLines } from "../../../core/replay/findings.ts";
import { whyNotSent } from "../../../core/replay/languages.ts";
import { isAnswer } from "../../../core/replay/outcome.ts";
import { type Case, valuesOf } from "../../../core/replay/steps.ts";
import { taggedIn } from "../../../core/replay/value.ts";
import { extendTimeout } from "./confirm.ts";
import { Costs } from "./costs.ts";
import type { Explorer } from "./explore.ts";
import { guessFiles, guessTypes } from "./guess.ts";
import { generated } from "./hooks.ts";
import { ordinaryCase } from "../cases/catalogue.ts";
import { Random } from "../cases/random.ts";
import { simplestFirst } from "../cases/smaller.ts";
import { Sweep } from "../cases/sweep.ts";
import type { Vocabulary } from "../cases/vocabulary.ts";
import type { ReplayOptions } from "./job.ts";
import { type Ledger, outputBulk } from "./ledger.ts";
import {
  generatedQuestion,
  hasTimedOut,
  isStalled,
  type Question,
  type Row,
  type Runner,
} from "./runner.ts";
import { settle, type Settling } from "./settle.ts";
import { shrink } from "./shrink.ts";

export const DEFAULT_SWEEP = 5000;

/** The limits for one call, where the user set none. */
const GIVEN_MS = 1000, GENERATED_MS = 100, LONGEST_MS = 10_000;
/** Rounds grow from the first size to the last. What a round finds, the next builds on. */
const FIRST_ROUND = 16, LAST_ROUND = 512;
/** Without `--sweep`: how many more cases look for other kinds of difference, after another value. */
const AFTERWARDS = 300;
/** Stalls with no answer at all, after which more would show nothing. */
const MAX_STALLS_UNANSWERED = 8;
/** Without `--sweep`: as many cases with no answer at all, and no new line. */
const MAX_CASES_UNANSWERED = 1000;
const BULKY = 20_000, MOST_BULK = 48_000_000;
/** While a changed line is unchecked, the sweep is this many times as long. */
const WHILE_UNCHECKED = 4;
/** The cases that are run again with a longer time limit. */
const MAX_EXTENDED_RUNS = 4;
/** A mere caller gets this share of the cases. */
const CALLER_SHARE = 0.2;

export class Search {
  readonly ledger: Ledger;
  readonly #runner: Runner;
  readonly #options: ReplayOptions;
  readonly #costs = new Costs();
  /** The cases that reached new lines before the sweep. */
  readonly #novel: Case[] = [];
  readonly #given: Row[] = [];
  readonly #explorer: Explorer;
  #guessed = false;
  #limitMs: number;
  /** The simplest case that timed out and then answered when given longer. */
  #merelySlow: Case | undefined;
  #extendedRuns = 0;
  #stalls = 0;
  /** The number of cases at which a line was last reached for the first time. */
  #lastNew = 0;
  /** The number of cases at which there is enough to report. */
  #enough = Infinity;

  constructor(runner: Runner, explorer: Explorer, ledger: Ledger, options: ReplayOptions) {
    this.#explorer = explorer;
    this.ledger = ledger;
    this.#runner = runner;
    this.#options = options;
    this.#limitMs = options.timeoutMs ?? GENERATED_MS;
  }

  /** Runs the user's cases as they are, and gives the rows of those that ran before `deadline`. */
  async runGiven(questions: Question[], coverage: boolean, deadline: number): Promise<Row[]> {
    const timeoutMs = this.#options.timeoutMs ?? GIVEN_MS, rows: Row[] = [];
    const inTime = (): boolean => performance.now() < deadline;
    for (let at = 0; at < questions.length; at += LAST_ROUND) {
      const open = await this.#sendable(questions.slice(at, at + LAST_ROUND));
      for await (const row of this.#runner.rows(open, () => ({ timeoutMs, coverage }), inTime)) {
        if (hasTimedOut(row) && this.#mayExtendTimeout()) await extendTimeout(this.#runner, row);
        if (row.trials[0]!.outcome.kind === "returned" && this.#isNovel(row)) {
          this.#novel.push(row.call);
        }
        this.#given.push(row);
        rows.push(this.#record(row));
      }
    }
    this.#allowFor(rows);
    return rows;
  }

  /** Works out the arguments' types, and says whether any case can be made of them. */
  async prepare(examples: Case[]): Promise<boolean> {
    const runner = this.#runner, { menu } = this.#explorer;
    await this.#explorer.start(examples);
    if (runner.job.hooks.generate) return true;
    await guessFiles(runner, menu, examples, this.#limitMs);
    const known = menu.slots;
    this.#novel.push(...await guessTypes(runner, menu, examples, this.#limitMs));
    this.#guessed = menu.slots.some((slot, at) => slot !== known[at]);
    return examples.length > 0 || ordinaryCase(menu, examples) !== undefined;
  }

  async sweep(
    vocabulary: Vocabulary,
    examples: Case[],
    deadline: number,
  ): Promise<void> {
    const { ledger } = this,
      { seed, sweep: asked, most = DEFAULT_SWEEP } = this.#options,
      size = asked ?? most;
    const { name, aim, hooks: { generate } } = this.#runner.job, random = new Random(seed, name);
    const sweep = new Sweep(this.#explorer.menu, examples, vocabulary, random, size);
    for (const call of this.#novel) sweep.keep(call);
    for (const row of this.#given) await this.#goOnFrom(row, sweep);
    const why = (): string | undefined =>
      performance.now() > deadline
        ? "the budget ran out"
        : ledger.bulk > MOST_BULK
        ? "the recording had reached its greatest size"
        : ledger.answered === 0 && this.#stalls >= MAX_STALLS_UNANSWERED
        ? "call after call had timed out or crashed"
        : undefined;
    const isOver = (): boolean =>
      why() !== undefined || ledger.cases >= this.#enough ||
      (asked === undefined && ledger.compared === 0 && !(aim?.isMet() && !aim.isCaller) &&
        ledger.cases - this.#lastNew >= (aim?.isCaller ? CALLER_SHARE : 1) * MAX_CASES_UNANSWERED);
    // What the first side's own language cannot hold is no case at all, and so no gap.
    const own = [this.#runner.sides[0]!.implementation.language];
    const fits = (call: Case): boolean => own[0] === "python" || !whyNotSent(call, own);
    let made = 0, unrun = 0;
    const goal = (): number => {
      if (asked !== undefined || !aim) return size;
      return (aim.isMet() ? 1 : WHILE_UNCHECKED) * (aim.isCaller ? CALLER_SHARE : 1) * size;
    };
    while (made < goal() && !isOver()) {
      // A slow function gets its cases from `generate` a few at a time, as those do not build on each other.
      const longest = generate && this.#limitMs > GENERATED_MS ? FIRST_ROUND : LAST_ROUND;
      const count = Math.min(goal() - made, Math.max(FIRST_ROUND, Math.min(made >> 1, longest)));
      const cases = generate
        ? await sweep.nextFrom(count, (seeds) => generated(generate, seeds))
        : sweep.next(count, fits);
      if (cases.length === 0) break;
      made += cases.length;
      unrun += await this.#runRound(cases, sweep, isOver, deadline);
    }
    const reason = why();
    if (reason && asked !== undefined) ledger.skip(reason, size - made + unrun);
  }

  /** Shrinks the first few kinds of difference, and runs them again in fresh processes. */
  settle(deadline: number, later?: Settling["later"]): Promise<void> {
    const { ledger } = this, { exhaustive } = this.#options;
    return settle({
      runner: this.#runner,
      ledger,
      menu: this.#explorer.menu,
      exhaustive,
      later,
      shrunk: (row) => this.#shrunk(row, deadline),
    });
  }

  /** Gives how many of `cases` were left when the search was over. */
  async #runRound(
    cases: Case[],
    sweep: Sweep,
    isOver: () => boolean,
    deadline: number,
  ): Promise<number> {
    const adaptive = this.#options.sweep === undefined, { ledger } = this;
    const open = await this.#sendable(cases.map(generatedQuestion)), rejected = new Set<Case>();
    let left = open.length;
    const wanted = ({ call }: Question): boolean => {
      if (isOver()) return false;
      if (this.#costs.affords(call)) return true;
      ledger.skip("inputs of that size had been too slow or too bulky");
      left--;
      return false;
    };
    const limits = () => ({ timeoutMs: this.#limitMs, coverage: true });
    for await (const row of this.#runner.rows(open, limits, wanted)) {
      const { call, trials } = row;
      left--;
      // Variants of a case that stalls mostly stall too, so we make none. But with `--sweep`,
      // later cases must not depend on the machine's speed.
      const isSlow = adaptive && isStalled(row);
      if (isSlow || trials.some(({ outcome }) => /threw|refused/.test(outcome.kind))) {
        rejected.add(call);
      }
      if (this.#isMistyped(row)) {
        ledger.skip("its types were guessed, and the first side does not take them");
        continue;
      }
      if (!isSlow && this.#isNovel(row)) sweep.keep(call);
      await this.#goOnFrom(row, sweep);
      if (row.reached.length > 0) this.#lastNew = ledger.cases;
      if (adaptive) {
        const costly = isStalled(row) || row.ms > row.limitMs / 4 || outputBulk(row) > BULKY;
        this.#costs.note(call, costly);
      }
      this.#record(row);
      if (hasTimedOut(row)) await this.#examineTimeOut(row, deadline);
    }
    for (const { call } of open) if (!rejected.has(call)) sweep.accept(call);
    return left;
  }

  /** Whether a side's error only says that the case has a value of a type that no caller passes. */
  #isMistyped({ call, trials }: Row): boolean {
    const [first, ...others] = trials.map(({ outcome }) => isTypeError(outcome));
    if (!first && !others.includes(true)) return false;
    const hasStandIn = taggedIn(call.flatMap(valuesOf), "function").length > 0;
    if (hasStandIn && this.#explorer.answersBlindly) return true;
    // Where the sides agree on such an error, it is the best account of why nothing was checked.
    return first! && (this.#guessed || (call.length > 1 && others.includes(false)));
  }

  /** Whether a case reached new lines that are worth building on. */
  #isNovel({ call, reached }: Row): boolean {
    const { aim } = this.#runner.job;
    // The methods of other files lead to many new lines, and away from the change.
    return reached.some((file) => call.length === 1 || !aim || aim.files.includes(file));
  }

  /** Lets later cases start from this one, and use what it holds. */
  async #goOnFrom({ call, trials, holdings }: Row, sweep: Sweep): Promise<void> {
    // The plan's functions can judge only a call of the function.
    if (holdings && Object.keys(this.#runner.job.hooks).length === 0) {
      await this.#explorer.follow(call, holdings.handles);
      const { aim } = this.#runner.job;
      const isNear = !aim || holdings.handles.length === 0 ||
        holdings.handles.some(({ type }) => aim.files.some((file) => type.startsWith(`${file}:`)));
      sweep.learn(call, { ...holdings, isNear });
    }
    const { ran, outcome } = trials.at(-1)!;
    // What the project itself throws is an answer too, as when a middleware turns a request down.
    const isRefusal = outcome.kind === "threw" && outcome.own === true;
    if (ran && (outcome.kind === "returned" || isRefusal)) sweep.aim(call, ran, isRefusal);
  }

  /** A slow side differs from one that hangs: its smallest late case answers when given longer. */
  async #examineTimeOut(row: Row, deadline: number): Promise<void> {
    const oneSided = row.trials.some(({ outcome, slow }) => isAnswer(outcome) && !slow);
    const isFirst = this.ledger.answered === 0 && this.#extendedRuns === 0;
    const explained = this.#merelySlow && simplestFirst(row.call, this.#merelySlow) >= 0;
    if (!(oneSided || isFirst) || explained || !this.#mayExtendTimeout()) return;
    const smallest = oneSided ? this.ledger.add(await this.#shrunk(row, deadline)) : row;
    await extendTimeout(this.#runner, smallest);
    if (this.#runner.differenceOf(smallest)?.confirmed) this.#haveEnough(0);
    if (!smallest.trials.every((trial) => isAnswer(settled(trial)))) {
      this.#extendedRuns = MAX_EXTENDED_RUNS;
    } else if (isFirst) this.#allowFor([smallest]);
    else this.#merelySlow = smallest.call;
  }

  #mayExtendTimeout(): boolean {
    return this.#extendedRuns++ < MAX_EXTENDED_RUNS;
  }

  /** Gives generated cases ten times as long as most of `rows` took. */
  #allowFor(rows: Row[]): void {
    const times = rows.filter(({ trials }) => trials.every((trial) => isAnswer(settled(trial))))
      .map(({ ms }) => ms).sort((a, b) => a - b);
    if (this.#options.timeoutMs !== undefined || times.length === 0) return;
    const usual = times[(times.length - 1) >> 1]!;
    this.#limitMs = Math.max(this.#limitMs, Math.min(Math.ceil(10 * usual), LONGEST_MS));
  }

  async #shrunk(row: Row, deadline: number): Promise<Row> {
    const { generate, valid } = this.#runner.job.hooks;
    // Only `valid` can say whether a part of what `generate` made is still a fair input.
    if (this.#options.sweep === 0 || (generate && !valid)) return row;
    const limits = { timeoutMs: this.#limitMs, deadline, sameLines: this.#options.exhaustive };
    return await shrink(this.#runner, row, this.#explorer.menu, limits);
  }

  async #sendable(questions: Question[]): Promise<Question[]> {
    const obstacles = await this.#runner.obstacles(questions);
    for (const reason of obstacles) if (reason) this.ledger.skip(reason);
    return questions.filter((_, at) => !obstacles[at]);
  }

  #haveEnough(more: number): void {
    if (this.#options.sweep !== undefined || this.#options.exhaustive) return;
    this.#enough = Math.min(this.#enough, this.ledger.cases + more);
  }

  #record(row: Row): Row {
    const { ledger } = this, difference = this.#runner.differenceOf(row), head = row.trials.at(-1)!;
    ledger.add(row);
    if (head.ran && checksItsLines(row.judgement, head)) this.#runner.job.aim?.check(head.ran);
    if (isStalled(row)) this.#stalls++;
    // A witness that the corpus already holds must not end the search for new ones.
    if (difference && row.trials[0]!.origin !== "corpus") {
      const more = difference.kind === "value" ? AFTERWARDS : 4 * AFTERWARDS;
      if (difference.kind !== "hangs") this.#haveEnough(isStalled(row) ? 0 : more);
      else if (difference.confirmed) this.#haveEnough(0);
    } else if (isStalled(row) && this.#enough < Infinity) this.#enough -= AFTERWARDS / 3;
    const { name } = this.#runner.job;
    this.#options.progress?.({ name, cases: ledger.cases, differences: ledger.differing.size });
    return row;
  }
}
