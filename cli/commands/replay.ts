/** The `replay` command. */
import { dirname, resolve } from "node:path";
import { CROSSCHECK } from "../../api/crosscheck.ts";
import type { Parameter } from "../../core/parameters.ts";
import type { Recording, Versions } from "../../core/replay/model.ts";
import { parseCase } from "../../core/replay/value.ts";
import { readTolerance } from "../../core/verdict/tolerance.ts";
import { listed } from "../../core/wording.ts";
import { BadUsage, CannotRun, EXIT } from "../../host/exit.ts";
import { requirePermissions } from "../../host/probe.ts";
import { interruptible } from "../../host/signals.ts";
import { inform, print } from "../../host/terminal.ts";
import { doctor, doctorText, parseSide } from "../../observers/behaviour/drivers/mod.ts";
import { versionsFrom } from "../../observers/behaviour/hooks.ts";
import type { Job, ReplayOptions } from "../../observers/behaviour/job.ts";
import {
  type FunctionPlan,
  NO_PLAN,
  type Plan,
  planFor,
  readCases,
  readPlan,
} from "../../observers/behaviour/plan.ts";
import { DEFAULT_BUDGET_MS, replay } from "../../observers/behaviour/replay.ts";
import { DEFAULT_SWEEP } from "../../observers/behaviour/search.ts";
import { Session } from "../../observers/behaviour/session.ts";
import { asUsage } from "../../observers/behaviour/usage.ts";
import type { Command } from "../command.ts";
import { readDocument } from "../input.ts";
import { checkPlaces, guardInputs, isFile } from "../output.ts";
import { REPORT } from "../present.ts";
import { checkPython } from "../python.ts";
import { changeEntries, observeChange } from "../replay_base.ts";
import { extendCorpus, readCorpus, witnessEntries } from "../replay_corpus.ts";
import { type OutputOptions, recordPaths, report, withProgress } from "../replay_report.ts";

const DEFAULT_SEED = 1, MOST_SIDES = 8;

interface Options extends Omit<OutputOptions, "all"> {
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
  doctor?: boolean;
}

function whole(most: number, help: string): Parameter {
  const test = (text: string): boolean => /^\d+$/.test(text) && Number(text) <= most;
  return {
    kind: "count",
    value: "N",
    accepts: [`a whole number, at most ${most}`, { test }],
    help,
  };
}

function seconds(help: string): Parameter {
  const test = (text: string): boolean => Number(text) >= 0.001 && Number(text) <= 86400;
  return {
    kind: "count",
    value: "SECONDS",
    accepts: ["from 0.001 to 86400 seconds", { test }],
    help,
  };
}

function inputsOf(operands: string[], { base, cases, plan, corpus }: Options): string[] {
  const sides = base === undefined ? operands.map(parseSide) : [];
  const files = sides.flatMap(({ spec }) => "path" in spec ? spec.path : []);
  return [...files, cases, plan, corpus].filter((path) => path !== undefined);
}

/** Says at once, rather than after the search, what would keep the results from being written. */
async function checkUsage(operands: string[], options: Options): Promise<void> {
  const { out, bundle, record, corpus } = options;
  requirePermissions("replay runs programs");
  if (options.doctor) return;
  const sides = options.base === undefined ? operands.length : 2;
  if (options.base === undefined && (options.head ?? options.tests) !== undefined) {
    throw new BadUsage("--head and --tests need --base");
  }
  if (options.tests?.trim() === "") throw new CannotRun("--tests needs a command");
  if (sides < (record === undefined ? 2 : 1)) {
    throw new BadUsage("replay takes at least 2 sides, such as a.py:f b.ts:f, or --base REV");
  }
  if (sides > MOST_SIDES) {
    throw new CannotRun(`replay takes at most ${MOST_SIDES} sides, but got ${sides}`);
  }
  const recorded = record === undefined ? [] : recordPaths(record, sides);
  const files = [out, bundle, corpus].filter(isFile), all = [...files, ...recorded];
  if (new Set(all.map((path) => resolve(path))).size < all.length) {
    throw new CannotRun("--out, --bundle, --record and --corpus must name different files");
  }
  if (bundle === "-" || corpus === "-") {
    throw new CannotRun("--bundle and --corpus each need a file");
  }
  checkPlaces(files, record);
  if (options.base !== undefined) checkPython(options.python);
  for (const path of recorded) await guardInputs(path, inputsOf(operands, options), "--record");
}

function ownFilesOf({ out, bundle, corpus, plan, cases, record }: Options): string[] {
  return [
    ...[out, bundle, corpus, plan, cases].filter(isFile),
    ...record ? recordPaths(record, 2) : [],
  ];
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
  const { seed = DEFAULT_SEED, sweep, budget, timeout, corpus, plan, python } = options;
  return {
    seed,
    sweep,
    budgetMs: budget && 1000 * budget,
    timeoutMs: timeout && Math.ceil(1000 * timeout),
    corpus: corpus === undefined ? [] : readCorpus(corpus).entries,
    flags: Object.entries({ plan, python, timeout })
      .flatMap(([name, value]) => value === undefined ? [] : [`--${name}`, `${value}`]),
  };
}

/** Runs the sides. `versions` are those that the plan's functions gave. */
async function observe(
  operands: string[],
  options: Options,
): Promise<{ recordings: Recording[]; versions?: Versions }> {
  const { python } = options, parsed = operands.map(parseSide);
  const names = [...parsed.map(({ target }) => target.name).filter(Boolean), "default"];
  const plan = planOf(names, options), folder = dirname(options.plan ?? ".");
  const search = searchOf(options);
  // A side that runs alone cannot know which lines the other would reach.
  const unguided = operands.length === 1 && plan.generate === undefined;
  if (unguided && options.sweep) {
    throw new CannotRun("one side alone can sweep only with the plan's generate");
  }
  const sweep = unguided ? 0 : options.sweep;

  return await interruptible("interrupted; nothing was written", async (signal) => {
    const session = new Session({ python, signal }, search.timeoutMs);
    try {
      const sides = await Promise.all(
        parsed.map(({ spec }, at) => session.side(operands[at]!, spec)),
      );
      const { compare, tolerance, invariant, intended, examples = [] } = plan;
      const job: Job = {
        name: names[0]!,
        targets: parsed.map(({ target }, at) => ({ target, words: [operands[at]!] })),
        settings: { compare, tolerance, invariant, intended },
        examples,
        hooks: await session.hooks(plan, folder),
      };
      let versions: Versions | undefined;
      for (const name of plan.versions ?? []) {
        const hook = await session.hook(name, folder), found = await versionsFrom(hook);
        const { implementation: owner } = sides.find(({ implementation: { digest } }) =>
          digest === hook.driver.identity.digest
        ) ?? sides[0]!;
        owner.versions = { ...owner.versions, ...found };
        versions = { ...versions, ...found };
      }
      const recordings = await withProgress((progress) =>
        replay(sides, [job], { ...search, sweep, signal, progress })
      );
      return { recordings, versions };
    } finally {
      await session.close();
    }
  });
}

async function run(operands: string[], options: Options): Promise<number> {
  await checkUsage(operands, options);
  if (options.doctor) {
    print(doctorText(await doctor({ python: options.python })));
    return EXIT.done;
  }
  const { base, head, tests, python, intended, corpus } = options;
  const { recordings, versions } = base === undefined ? await observe(operands, options) : {
    recordings: await observeChange(
      operands,
      { ...searchOf(options), base, head, tests, python, intended, ownFiles: ownFilesOf(options) },
      { plans: plansOf(options), path: options.plan, given: givenBy(options) },
    ),
  };
  const entriesOf = base === undefined ? witnessEntries : changeEntries;
  const found = corpus && recordings.length > 1 ? entriesOf(recordings, versions) : [];
  const code = report(recordings, options);
  if (corpus !== undefined) inform(extendCorpus(corpus, found));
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
      help: "with --base: run the tests on both sides, and under Python reuse their arguments",
    },
    cases: {
      kind: "text",
      help: 'cases as JSON Lines: each an array of arguments, or {"args": […], "kwargs": {…}}',
    },
    example: { kind: "list", value: "JSON", help: "one such case" },
    sweep: whole(
      1_000_000,
      `generate this many cases; by default up to ${DEFAULT_SWEEP}, stopping soon after a difference`,
    ),
    seed: whole(Number.MAX_SAFE_INTEGER, `for the generated cases, ${DEFAULT_SEED} by default`),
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
      help: "regression lets unchecked and intended functions through",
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
  run,
};
