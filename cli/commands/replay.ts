/** The `replay` command. */
import { dirname } from "node:path";
import { CROSSCHECK, type CrosscheckOptions } from "../../api/crosscheck.ts";
import { LABELS } from "../../core/measure/side.ts";
import { seconds, wholeNumber } from "../../core/parameters.ts";
import { acceptances } from "../../core/replay/accept.ts";
import { maskedEntries, maskedRecording } from "../../core/replay/masked.ts";
import type { Recording, Versions } from "../../core/replay/model.ts";
import { recordingText } from "../../core/replay/recording.ts";
import { parseCase } from "../../core/replay/steps.ts";
import { scrubberOf } from "../../core/secrets/scrub.ts";
import { readTolerance } from "../../core/verdict/tolerance.ts";
import { count, listed } from "../../core/wording.ts";
import { BadUsage, CannotRun, EXIT } from "../../host/exit.ts";
import { readDocument } from "../../host/input.ts";
import type { Output } from "../../host/outputs.ts";
import { requirePermissions } from "../../host/probe.ts";
import { secretsAtHand } from "../../host/secrets.ts";
import { interruptible, NOTHING_WRITTEN } from "../../host/signals.ts";
import { inform, print, showProgress } from "../../host/terminal.ts";
import { replayChange } from "../../observers/behaviour/mod.ts";
import { writeAccepted } from "../../observers/behaviour/project/accepted.ts";
import { changeEntries, witnessEntries } from "../../observers/behaviour/corpus/entries.ts";
import { extendCorpus, readCorpus } from "../../observers/behaviour/corpus/file.ts";
import { doctor, doctorText, parseSide } from "../../observers/behaviour/workers/mod.ts";
import type { Progress, ReplayOptions } from "../../observers/behaviour/search/job.ts";
import {
  type FunctionPlan,
  NO_PLAN,
  type Plan,
  planFor,
  readCases,
  readPlan,
} from "../../observers/behaviour/plan.ts";
import { DEFAULT_BUDGET_MS } from "../../observers/behaviour/search/function.ts";
import { DEFAULT_SWEEP } from "../../observers/behaviour/search/search.ts";
import { namesOf, replaySides } from "../../observers/behaviour/sides.ts";
import { asUsage } from "../../observers/behaviour/usage.ts";
import { checkPython } from "../../observers/python.ts";
import type { Command } from "../command.ts";
import { concludeRecordings, type EndingOptions, recordFiles } from "../ending.ts";
import { isFile } from "../output.ts";
import { REPORT } from "../present.ts";

const DEFAULT_SEED = 1;

interface Options
  extends Omit<EndingOptions, "all">, Pick<CrosscheckOptions, "tolerance" | "gate"> {
  cases?: string;
  example?: string[];
  sweep?: number;
  seed?: number;
  plan?: string;
  corpus?: string;
  budget?: number;
  timeout?: number;
  python?: string;
  intended?: string[];
  base?: string;
  head?: string;
  tests?: string;
  setup?: string;
  accept?: boolean;
  doctor?: boolean;
}

function inputsOf(operands: string[], { base, cases, plan }: Options): string[] {
  const sides = base === undefined ? operands.map(parseSide) : [];
  const files = sides.flatMap(({ spec }) => "path" in spec ? spec.path : []);
  return [...files, cases, plan].filter((path) => path !== undefined);
}

function outputsOf(operands: string[], { base, record, corpus }: Options): Output[] {
  const recordings = recordFiles(record, base === undefined ? operands.length : 2, "jsonl");
  return corpus === undefined ? recordings : [...recordings, { flag: "--corpus", path: corpus }];
}

function checkUsage(operands: string[], options: Options): void {
  const sides = options.base === undefined ? operands.length : 2;
  if (
    options.base === undefined &&
    (options.head ?? options.tests ?? options.setup ?? options.accept) !== undefined
  ) {
    throw new BadUsage("--head, --tests, --setup and --accept need --base");
  }
  for (const name of ["tests", "setup"] as const) {
    if (options[name]?.trim() === "") throw new CannotRun(`--${name} needs a command`);
  }
  if (sides < (options.record === undefined ? 2 : 1)) {
    throw new BadUsage("replay takes at least 2 sides, such as a.py:f b.ts:f, or --base REV");
  }
  if (sides > LABELS.length) {
    throw new CannotRun(`replay takes at most ${LABELS.length} sides, but got ${sides}`);
  }
  if (options.corpus === "-") throw new CannotRun("--corpus needs a file");
  if (options.base !== undefined) checkPython(options.python);
}

function plansOf({ plan: path }: Options): Plan {
  return path === undefined ? NO_PLAN : readPlan(readDocument(path), path);
}

/** What the options add to a plan. */
function givenBy({ cases, example = [], tolerance }: Options): FunctionPlan {
  return {
    examples: [
      ...example.map((text) => asUsage("--example", () => parseCase(text, "the case"))),
      ...cases === undefined ? [] : readCases(readDocument(cases), cases),
    ],
    ...tolerance !== undefined && { tolerance: asUsage("--tol", () => readTolerance(tolerance)) },
  };
}

/** The plan of the function that the sides call `names`, with what the options add. */
function planOf(names: string[], options: Options): FunctionPlan {
  const { plan: path, intended = [] } = options, plans = plansOf(options), given = givenBy(options);
  const planned = [...plans.functions.keys()], plan = planFor(plans, names);
  if (planned.length > 0 && !planned.some((name) => names.includes(name))) {
    throw new CannotRun(`${path} has a plan for ${listed(planned)}, but none for ${names[0]}`);
  }
  const stranger = intended.find((name) => !names.includes(name));
  if (stranger) {
    throw new CannotRun(`--intended ${stranger} is not the function, which is ${names[0]}`);
  }
  return {
    ...plan,
    ...given,
    examples: [...given.examples!, ...plan.examples ?? []],
    ...intended.length > 0 && { intended: true },
  };
}

function searchOf(options: Options): ReplayOptions {
  const { seed = DEFAULT_SEED, sweep, budget, timeout, corpus, plan, python, setup, accept } =
    options;
  return {
    seed,
    sweep,
    exhaustive: accept,
    budgetMs: budget && 1000 * budget,
    timeoutMs: timeout && Math.ceil(1000 * timeout),
    corpus: corpus === undefined ? [] : readCorpus(corpus).entries,
    flags: Object.entries({ plan, python, setup, timeout })
      .flatMap(([name, value]) => value === undefined ? [] : [`--${name}`, `${value}`]),
  };
}

/** Runs `work`, which Ctrl-C stops. On a terminal, a line shows how far it has got. */
async function searching<T>(
  options: Options,
  work: (search: ReplayOptions) => Promise<T>,
): Promise<T> {
  const search = searchOf(options);
  let state: Progress | undefined;
  const show = (): void => {
    if (state === undefined) return showProgress("Starting the sides");
    const found = `${count(state.cases, "case")}, ${count(state.differences, "difference")}`;
    showProgress(`Replaying ${state.name.slice(-30)}: ${found}`);
  };
  const timer = Deno.stderr.isTerminal() ? setInterval(show, 250) : undefined;
  const progress = (latest: Progress): void => void (state = latest);
  try {
    return await interruptible(NOTHING_WRITTEN, (signal) => work({ ...search, signal, progress }));
  } finally {
    clearInterval(timer);
  }
}

type Replayed = { recordings: Recording[]; versions?: Versions; top?: string };

type Learn = ReplayOptions["learn"];

function ofSides(operands: string[], options: Options, learn: Learn): Promise<Replayed> {
  const plan = { ...planOf(namesOf(operands), options), folder: dirname(options.plan ?? ".") };
  return searching(
    options,
    (search) => replaySides(operands, plan, { ...search, learn }, options.python),
  );
}

async function ofChange(
  only: string[],
  base: string,
  options: Options,
  learn: Learn,
): Promise<Replayed> {
  const { head, tests, setup, python, intended, out, bundle, cases } = options,
    plans = plansOf(options);
  const { examples = [], ...settings } = givenBy(options);
  if (examples.length > 0 && (only.length !== 1 || !/\.\w+:[^/]+$/.test(only[0]!))) {
    throw new CannotRun(
      "with --base, --example and --cases need one PATH:FUNCTION to give them to",
    );
  }
  const plan = {
    common: { ...plans.common, ...settings },
    functions: new Map([...plans.functions].map(([name, own]) => [name, { ...own, ...settings }])),
    folder: dirname(options.plan ?? "."),
  };
  const given = new Map(examples.length > 0 ? [[only[0]!, examples]] : []);
  const written = outputsOf(only, options).map(({ path }) => path);
  const ownFiles = [out, bundle, options.plan, cases, ...written].filter(isFile);
  const request = {
    folder: Deno.cwd(),
    base,
    head,
    only,
    tests,
    setup,
    python,
    intended,
    plan,
    given,
    ownFiles,
    learn,
  };
  return await searching(options, (search) => replayChange({ ...search, ...request }));
}

/** Writes down all that keeps the change from passing, and lets the `recordings` count it as accepted. */
function accept(recordings: Recording[], top: string): void {
  const entries = acceptances(recordings);
  if (entries.length === 0) return inform("There is nothing to accept");
  const path = writeAccepted(top, recordings[0]!.side.commit!, entries);
  recordings[1]!.change!.accepted.push(...entries);
  inform(
    `Accepted ${count(entries.length, "entry", "entries")} in ${path}. Commit it with the change`,
  );
}

async function run(operands: string[], options: Options): Promise<number> {
  requirePermissions("replay runs programs");
  if (options.doctor) {
    print(doctorText(await doctor({ python: options.python })));
    return EXIT.done;
  }
  checkUsage(operands, options);
  const { base, corpus, record, tolerance, gate = options.accept ? "regression" : undefined } =
    options;
  let known = secretsAtHand(options.tests ?? "", options.setup ?? "", ...operands);
  const learn: Learn = (secrets) => void (known = known.concat(secrets));
  const { recordings, versions, top } = base === undefined
    ? await ofSides(operands, options, learn)
    : await ofChange(operands, base, options, learn);
  const scrub = scrubberOf(known);
  const entriesOf = base === undefined ? witnessEntries : changeEntries;
  const found = corpus && recordings.length > 1 ? entriesOf(recordings, versions) : [];
  // The recordings are large, so each is let go once it is masked, and again once it is text.
  const masked = Array.from(
    { length: recordings.length },
    () => maskedRecording(recordings.shift()!, scrub),
  );
  if (options.accept) accept(masked, top!);
  const texts = masked.map(({ side }) => side.name).map((name) => ({
    name,
    text: recordingText(masked.shift()!),
  }));
  const files = recordFiles(record, texts.length, "jsonl");
  const code = await concludeRecordings(texts, files, { tolerance, gate }, options);
  if (corpus !== undefined) inform(extendCorpus(corpus, maskedEntries(found, scrub)));
  return code;
}

export const command: Command<Options> = {
  about: "Put the same inputs to two implementations, and compare their answers. A third votes.",
  operands: [0, Infinity],
  parameters: {
    base: { kind: "text", value: "REV", help: "replay the change since the merge base with REV" },
    head: { kind: "text", value: "REV", help: "with --base; the working tree by default" },
    tests: {
      kind: "text",
      value: "COMMAND",
      help: "with --base: run each side's tests on both sides' source",
    },
    setup: {
      kind: "text",
      value: "COMMAND",
      help: "with --base: install or build, once in each side's tree",
    },
    accept: {
      kind: "switch",
      help: "with --base: write what differs or is unchecked to a file to commit",
    },
    cases: {
      kind: "text",
      help: 'cases as JSON Lines: each an array of arguments, or {"args": […], "kwargs": {…}}',
    },
    example: { kind: "list", value: "JSON", help: "one such case" },
    sweep: wholeNumber(
      0,
      1_000_000,
      `generate this many cases; by default up to ${DEFAULT_SWEEP}, stopping soon after a difference`,
    ),
    seed: wholeNumber(
      0,
      Number.MAX_SAFE_INTEGER,
      `for the generated cases, ${DEFAULT_SEED} by default`,
    ),
    plan: {
      kind: "text",
      help: "examples, how to compare, and your valid, generate and invariant",
    },
    tolerance: {
      ...CROSSCHECK.parameters.tolerance,
      help: "the relative difference allowed between numbers; by default rounding alone",
    },
    corpus: { kind: "text", help: "run the cases in FILE first, and add each new witness to it" },
    budget: seconds(`stop searching after this long; ${DEFAULT_BUDGET_MS / 1000} without --sweep`),
    timeout: seconds("the limit for one call; by default it follows the function's speed"),
    python: {
      kind: "text",
      value: "PATH",
      help: "the interpreter: python3, or with --base the project's own",
    },
    intended: { kind: "list", value: "NAME", help: "this function is meant to differ" },
    gate: {
      ...CROSSCHECK.parameters.gate,
      help: "regression lets through docs, new code, and what is accepted or intended",
    },
    ...REPORT,
    bundle: { kind: "text", help: "write the recordings and their receipt to FILE" },
    record: {
      kind: "text",
      value: "FOLDER",
      help: "write each side's recording there, as a.jsonl, b.jsonl…; one side is then enough",
    },
    doctor: { kind: "switch", help: "list the runtimes, and do nothing else" },
  },
  epilogue:
    `A side is file.py:function, file.ts:function (or .js), filter:COMMAND or worker:COMMAND.
With --base there are no sides: files, folders and PATH:FUNCTION narrow the search.

Examples:
  deno run -A cli.ts replay examples/replay/plain.ts:median examples/replay/fast.ts:median
  deno run -A cli.ts replay old.py:parse new.py:parse --example '["1h"]' --corpus corpus.jsonl
  deno run -A cli.ts replay --base main --tests 'python3 -m pytest' --gate regression

Exits 0 for CONSISTENT, 3 for DIVERGENT and 4 for INCOMPARABLE. It runs the code that you name:
writes, the network and child processes are blocked against accidents, not against hostile code.`,
  reads: inputsOf,
  writes: outputsOf,
  run,
};
