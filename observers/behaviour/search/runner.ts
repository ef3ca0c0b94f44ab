/** Puts the same cases to every side of one function. */
import {
  type CaseRules,
  type Differs,
  judgeCase,
  type Judgement,
} from "../../../core/replay/case.ts";
import { whyNotSent } from "../../../core/replay/languages.ts";
import { unmaskedPin } from "../../../core/replay/masked.ts";
import type { Trial } from "../../../core/replay/model.ts";
import { isAnswer } from "../../../core/replay/outcome.ts";
import { type Case, caseText } from "../../../core/replay/steps.ts";
import type { Holdings } from "../cases/scenarios.ts";
import type { Answer, CallOptions } from "../workers/mod.ts";
import { accepted, areValid } from "./hooks.ts";
import type { Job, RunningSide } from "./job.ts";

export type Question = Pick<Trial, "origin" | "pin"> & { call: Case };

/** One case on all the sides. */
export interface Row {
  call: Case;
  trials: Trial[];
  judgement: Judgement;
  /** The files in which it was the first to reach a line. */
  reached: string[];
  /** What the first side says that it holds, if later steps could go on from there. */
  holdings?: Holdings;
  /** The time limit that it had, and how long its slowest side took. */
  limitMs: number;
  ms: number;
}

/** A side is quick if it needs no more than this share of the limit. */
const QUICK = 0.2;
/** How long a batch may keep Ctrl-C, the budget and the progress line waiting. */
const BATCH_MS = 250;
const MAX_FAILED_RETRIES = 4;

export function generatedQuestion(call: Case): Question {
  return { call, origin: "generated" };
}

export function isStalled({ trials }: Row): boolean {
  return trials.some(({ outcome }) => outcome.kind === "timed out" || outcome.kind === "crashed");
}

export function hasTimedOut({ trials }: Row): boolean {
  return trials.some(({ outcome }) => outcome.kind === "timed out");
}

export class Runner {
  readonly sides: RunningSide[];
  readonly job: Job;
  readonly signal: AbortSignal | undefined;
  /** How the invariant failed, for each answer on which it did. */
  readonly failures = new WeakMap<Trial, string>();
  readonly #rules: CaseRules;
  #failedRetries = 0;

  constructor(sides: RunningSide[], job: Job, signal?: AbortSignal) {
    this.sides = sides;
    this.job = job;
    this.signal = signal;
    this.#rules = { settings: job.settings, sides: sides.map((side) => side.implementation) };
  }

  judge(trials: Trial[]): Judgement {
    return judgeCase(trials, this.#rules);
  }

  /** The difference that a row shows, unless the change has declared it. */
  differenceOf({ judgement, trials }: Row): Differs | undefined {
    if (judgement.status !== "differs") return undefined;
    // An intended function keeps its witnesses, which the report shows.
    return !this.job.settings.intended && this.job.aim?.excuses(judgement, trials.at(-1)!)
      ? undefined
      : judgement;
  }

  /** For each question, why it must not be asked, if there is a reason. The user's own need not be `valid`. */
  async obstacles(questions: Question[]): Promise<(string | undefined)[]> {
    const languages = this.#rules.sides.map(({ language }) => language), { valid } = this.job.hooks;
    const reasons = questions.map(({ call }) => whyNotSent(call, languages));
    const open = [...questions.keys()]
      .filter((at) => !reasons[at] && questions[at]!.origin === "generated");
    const verdicts = await areValid(valid, open.map((at) => questions[at]!.call));
    for (const [turn, at] of open.entries()) {
      if (!verdicts[turn]) reasons[at] = `${valid!.name} says that it is not valid`;
    }
    return reasons;
  }

  async call(side: number, cases: Case[], options: CallOptions): Promise<Answer[]> {
    this.signal?.throwIfAborted();
    if (cases.length === 0) return [];
    return await this.sides[side]!.driver.call(this.job.targets[side]!.target, cases, options);
  }

  /**
   * The rows of `questions`, in order and a batch at a time. A batch ends with any case that stalls,
   * and `wanted` is asked again before the next, so that the caller can learn from it.
   */
  async *rows(
    questions: Question[],
    options: () => Pick<CallOptions, "timeoutMs" | "coverage">,
    wanted: (question: Question) => boolean = () => true,
  ): AsyncGenerator<Row> {
    // One side may get further than another. Its answers wait here, with the lines they reached.
    const known = this.sides.map(() => new Map<Question, Answer>());
    for (let open = questions.filter(wanted); open.length > 0;) {
      const limits = { ...options(), maxStalls: 1, budgetMs: BATCH_MS };
      await Promise.all(known.map(async (answers, side) => {
        if (answers.has(open[0]!)) return;
        const asked = open.filter((question) => !answers.has(question));
        const got = await this.call(side, asked.map(({ call }) => call), limits);
        const last = got.length - 1;
        got[last] = await this.#unlessPaused(side, asked[last]!.call, got[last]!, limits);
        got.forEach((answer, at) => answers.set(asked[at]!, answer));
      }));
      this.signal?.throwIfAborted();
      const gap = open.findIndex((question) => known.some((answers) => !answers.has(question)));
      const done = gap < 0 ? open : open.slice(0, gap);
      yield* await this.#rowsOf(done, known, limits.timeoutMs);
      open = open.slice(done.length).filter(wanted);
    }
  }

  /** Asks again after a short limit, which a busy machine can use up. The lines reached steer later cases. */
  async #unlessPaused(
    side: number,
    call: Case,
    answer: Answer,
    limits: CallOptions,
  ): Promise<Answer> {
    const doubtful = limits.coverage && limits.timeoutMs <= BATCH_MS &&
      this.#failedRetries < MAX_FAILED_RETRIES;
    if (answer.outcome.kind !== "timed out" || !doubtful) return answer;
    const [again] = await this.call(side, [call], limits);
    if (again!.outcome.kind === "timed out") this.#failedRetries++;
    return { ...again!, reached: [...answer.reached ?? [], ...again!.reached ?? []] };
  }

  async #rowsOf(
    questions: Question[],
    known: Map<Question, Answer>[],
    limitMs: number,
  ): Promise<Row[]> {
    const rows = questions.map((question) => {
      const { call, origin, pin } = question, input = caseText(call);
      const answers = known.map((side) => side.get(question)!);
      const someHang = answers.some(({ outcome }) => outcome.kind === "timed out");
      const trials = answers.map(({ outcome, ms }): Trial => ({
        input,
        origin,
        outcome,
        ...pin && { pin: unmaskedPin(pin, answers.map((answer) => answer.outcome)) },
        ...someHang && isAnswer(outcome) && ms > QUICK * limitMs && { slow: true },
      }));
      const ran = this.job.aim?.linesOf(answers[0]!.ran ?? [], answers.at(-1)!.ran ?? []) ?? [];
      if (ran.length > 0) trials.at(-1)!.ran = ran;
      const { handles = [], timed } = answers[0]!;
      return {
        ...{ call, trials, limitMs },
        reached: answers.flatMap(({ reached = [] }) => reached).map((it) =>
          it.replace(/(:\d+)+$/, "")
        ),
        holdings: handles.length > 0 || timed ? { handles, timed } : undefined,
        ms: Math.max(...answers.map(({ ms }) => ms)),
      };
    });
    await this.applyInvariant(rows);
    return rows.map((row) => ({ ...row, judgement: this.judge(row.trials) }));
  }

  /** Asks the invariant about each answer that it has not yet judged. */
  async applyInvariant(rows: Pick<Row, "call" | "trials">[]): Promise<void> {
    const { invariant } = this.job.hooks;
    if (invariant === undefined) return;
    const answers = rows.flatMap(({ call, trials }) =>
      trials.flatMap((trial) => {
        const first = [trial.outcome, ...trial.reruns ?? []].find(isAnswer);
        const open = first?.kind === "returned" && trial.holds === undefined &&
          !this.failures.has(trial);
        return open ? [{ call, trial, value: first.value }] : [];
      })
    );
    const verdicts = await accepted(invariant, answers);
    for (const [at, { trial }] of answers.entries()) {
      const { holds, failure } = verdicts[at]!;
      trial.holds = holds;
      if (failure !== undefined) this.failures.set(trial, failure);
    }
  }
}
