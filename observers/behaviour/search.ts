/** The search for inputs on which the sides of one function differ. */
import { type Differs, settled } from "../../core/replay/case.ts";
import { whyNotSent } from "../../core/replay/languages.ts";
import { isAnswer } from "../../core/replay/outcome.ts";
import { type Case, caseText } from "../../core/replay/value.ts";
import { bePatient, confirm } from "./confirm.ts";
import { Costs } from "./costs.ts";
import { isTypeError, withGuesses } from "./guess.ts";
import { generated } from "./hooks.ts";
import { ordinaryCase } from "./inputs/catalogue.ts";
import { Random } from "./inputs/random.ts";
import { type Described, type Slot, slotsOf } from "./inputs/signature.ts";
import { simplestFirst } from "./inputs/smaller.ts";
import { Sweep } from "./inputs/sweep.ts";
import { type Vocabulary, vocabularyOf } from "./inputs/vocabulary.ts";
import type { ReplayOptions } from "./job.ts";
import { Ledger, outputBulk } from "./ledger.ts";
import { generatedQuestion, isStalled, type Question, type Row, type Runner } from "./runner.ts";
import { isAtCapacity, shrink, signatureOf } from "./shrink.ts";

export const DEFAULT_SWEEP = 5000;

/** The limits for one call, where the user set none. */
const GIVEN_MS = 1000, GENERATED_MS = 100, LONGEST_MS = 10_000;
/** Rounds grow from the first size to the last. What a round finds, the next builds on. */
const FIRST_ROUND = 16, LAST_ROUND = 512;
/** Without `--sweep`: how many more cases look for other kinds of difference, after another value. */
const AFTERWARDS = 300;
/** Stalls with no answer at all, after which more would show nothing. */
const HOPELESS = 8;
/** Without `--sweep`: as many cases with no answer at all. */
const IN_VAIN = 1000;
const BULKY = 20_000, MOST_BULK = 48_000_000;
/** A case that reached a changed line is this many times as likely a parent. While one is unreached, the sweep is this many times as long. */
const AIMED = 4;
const MOST_WITNESSES = 3, MOST_PATIENT = 4;

function differenceOf({ judgement }: Row): Differs | undefined {
  return judgement.status === "differs" ? judgement : undefined;
}

function parentsOf({ call, aimed }: Row): Case[] {
  return Array(aimed ? AIMED : 1).fill(call);
}

function hasTimedOut({ trials }: Row): boolean {
  return trials.some(({ outcome }) => outcome.kind === "timed out");
}

export class Search {
  readonly ledger: Ledger;
  readonly #runner: Runner;
  readonly #options: ReplayOptions;
  readonly #costs = new Costs();
  /** The cases that reached new lines before the sweep. */
  readonly #novel: Case[] = [];
  #slots: Slot[] = [];
  #guessed = false;
  #limitMs: number;
  /** The simplest case that timed out and then answered when given longer. */
  #merelySlow: Case | undefined;
  #patientRuns = 0;
  #stalls = 0;
  /** The number of cases at which there is enough to report. */
  #enough = Infinity;

  constructor(runner: Runner, options: ReplayOptions) {
    this.ledger = new Ledger(runner.sides.length);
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
        if (hasTimedOut(row) && this.#mayBePatient()) await bePatient(this.#runner, row);
        if (row.novel && row.trials[0]!.outcome.kind === "returned") {
          this.#novel.push(...parentsOf(row));
        }
        rows.push(this.#record(row));
      }
    }
    this.#allowFor(rows);
    return rows;
  }

  /** Works out the arguments' types. Gives nothing if no case can be made of them. */
  async prepare(described: Described[], examples: Case[]): Promise<Vocabulary | undefined> {
    const vocabulary = vocabularyOf(described, examples);
    const slots = this.#slots = slotsOf(described, examples, vocabulary.names);
    if (this.#runner.job.hooks.generate) return vocabulary;
    const guessed = await withGuesses(this.#runner, slots, examples, this.#limitMs);
    this.#slots = guessed.slots;
    this.#novel.push(...guessed.novel);
    this.#guessed = this.#slots.some((slot, at) => slot !== slots[at]);
    return ordinaryCase(this.#slots, examples) && vocabulary;
  }

  async sweep(
    vocabulary: Vocabulary,
    examples: Case[],
    deadline: number,
  ): Promise<void> {
    const { ledger } = this, { seed, sweep: asked } = this.#options, size = asked ?? DEFAULT_SWEEP;
    const { name, hooks: { generate } } = this.#runner.job, random = new Random(seed, name);
    const sweep = new Sweep(this.#slots, examples, vocabulary, random, size);
    for (const call of this.#novel) sweep.keep(call);
    const why = (): string | undefined =>
      performance.now() > deadline
        ? "the budget ran out"
        : ledger.bulk > MOST_BULK
        ? "the recording had reached its greatest size"
        : ledger.answered === 0 && this.#stalls >= HOPELESS
        ? "call after call had timed out or crashed"
        : undefined;
    const isOver = (): boolean =>
      why() !== undefined || ledger.cases >= this.#enough ||
      (asked === undefined && ledger.answered === 0 && ledger.cases >= IN_VAIN);
    // What the first side's own language cannot hold is no case at all, and so no gap.
    const own = [this.#runner.sides[0]!.implementation.language];
    const fits = (call: Case): boolean => own[0] === "python" || !whyNotSent(call, own);
    let made = 0, unrun = 0;
    const { aim } = this.#runner.job;
    const goal = (): number => asked === undefined && aim && !aim.isMet() ? AIMED * size : size;
    while (made < goal() && !isOver()) {
      // A slow function gets its cases from `generate` a few at a time, as those do not build on each other.
      const most = generate && this.#limitMs > GENERATED_MS ? FIRST_ROUND : LAST_ROUND;
      const count = Math.min(goal() - made, Math.max(FIRST_ROUND, Math.min(made >> 1, most)));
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
  async settle(deadline: number): Promise<void> {
    const open = [...this.ledger.differing.values()]
      .filter((row) => differenceOf(row) && !hasTimedOut(row))
      .sort((a, b) =>
        differenceOf(a)!.rank - differenceOf(b)!.rank ||
        a.trials[0]!.input.length - b.trials[0]!.input.length
      );
    const witnesses = new Set<Row>();
    for (const rows of [...Map.groupBy(open, signatureOf).values()].slice(0, MOST_WITNESSES)) {
      const shrunk = await this.#shrunk(rows[0]!, deadline);
      witnesses.add(this.ledger.add(isAtCapacity(shrunk) ? rows[rows.length >> 1]! : shrunk));
    }
    const insisted = new Set(this.#runner.job.insisted?.map(caseText));
    for (const row of open) if (insisted.has(row.trials[0]!.input)) witnesses.add(row);
    const pinned = open.filter((row) => row.trials[0]!.origin === "corpus" && !witnesses.has(row));
    const quick = this.ledger.sample.filter(({ ms, trials }, at) =>
      at === 0 || trials.length === 1 || ms < GENERATED_MS / 10
    );
    await confirm(this.#runner, [...witnesses], [...pinned, ...quick]);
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
      if (trials.some(({ outcome }) => outcome.kind === "threw")) rejected.add(call);
      if (this.#guessed && isTypeError(trials[0]!.outcome)) {
        ledger.skip("its types were guessed, and the first side does not take them");
        continue;
      }
      for (const parent of row.novel ? parentsOf(row) : []) sweep.keep(parent);
      if (adaptive) {
        const costly = isStalled(row) || row.ms > row.limitMs / 4 || outputBulk(row) > BULKY;
        this.#costs.note(call, costly);
      }
      this.#record(row);
      if (hasTimedOut(row)) await this.#examineTimeOut(row, deadline);
    }
    // A case that timed out counts as accepted, so that later cases do not depend on the machine's speed.
    for (const { call } of open) if (!rejected.has(call)) sweep.accept(call);
    return left;
  }

  /** A slow side differs from one that hangs: its smallest late case answers when given longer. */
  async #examineTimeOut(row: Row, deadline: number): Promise<void> {
    const oneSided = row.trials.some(({ outcome, slow }) => isAnswer(outcome) && !slow);
    const isFirst = this.ledger.answered === 0 && this.#patientRuns === 0;
    const explained = this.#merelySlow && simplestFirst(row.call, this.#merelySlow) >= 0;
    if (!(oneSided || isFirst) || explained || !this.#mayBePatient()) return;
    const smallest = oneSided ? this.ledger.add(await this.#shrunk(row, deadline)) : row;
    await bePatient(this.#runner, smallest);
    if (differenceOf(smallest)?.confirmed) this.#haveEnough(0);
    if (!smallest.trials.every((trial) => isAnswer(settled(trial)))) {
      this.#patientRuns = MOST_PATIENT;
    } else if (isFirst) this.#allowFor([smallest]);
    else this.#merelySlow = smallest.call;
  }

  #mayBePatient(): boolean {
    return this.#patientRuns++ < MOST_PATIENT;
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
    return await shrink(this.#runner, row, this.#slots, { timeoutMs: this.#limitMs, deadline });
  }

  async #sendable(questions: Question[]): Promise<Question[]> {
    const obstacles = await this.#runner.obstacles(questions);
    for (const reason of obstacles) if (reason) this.ledger.skip(reason);
    return questions.filter((_, at) => !obstacles[at]);
  }

  #haveEnough(more: number): void {
    if (this.#options.sweep !== undefined) return;
    this.#enough = Math.min(this.#enough, this.ledger.cases + more);
  }

  #record(row: Row): Row {
    const { ledger } = this, difference = differenceOf(row);
    ledger.add(row);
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
