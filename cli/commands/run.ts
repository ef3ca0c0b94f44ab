/** The `run` command. It records two sides, and hands them to `crosscheck`. */
import { randomInt } from "node:crypto";
import "../../api/preload.ts";
import { decodeText } from "../../adapters/tools/parse.ts";
import { CROSSCHECK, type CrosscheckOptions, termsOf } from "../../api/crosscheck.ts";
import { AS } from "../../api/read/given.ts";
import { readSide } from "../../api/read/side.ts";
import { sourceOf } from "../../api/read/source.ts";
import { finish } from "../../api/work.ts";
import { sealPayloads } from "../../core/chain/seal.ts";
import { NEWEST } from "../../core/edition.ts";
import { toUtf8 } from "../../core/json/encoding.ts";
import { fileText } from "../../core/json/writer.ts";
import { runOfChain } from "../../core/measure/from_chain.ts";
import { subjectOf } from "../../core/measure/lanes.ts";
import { NOT_BLANK, seconds, wholeNumber } from "../../core/parameters.ts";
import { Refusal } from "../../core/refusal.ts";
import { MAX_ROUNDS, payloadsOf } from "../../core/speed/recording.ts";
import { count, few } from "../../core/wording.ts";
import { BadUsage, CannotRun } from "../../host/exit.ts";
import { requirePermissions } from "../../host/probe.ts";
import { scrubber } from "../../host/secrets.ts";
import { interruptible } from "../../host/signals.ts";
import { inform } from "../../host/terminal.ts";
import type { ResultReader } from "../../observers/speed/samplers.ts";
import { observe, type SpeedPlan, type TimedSide } from "../../observers/speed/session.ts";
import { observeRange } from "../bisection.ts";
import type { Command } from "../command.ts";
import { concludeRecordings, type EndingOptions, recordFiles } from "../ending.ts";
import { ALL, REPORT } from "../present.ts";
import { checkTerms } from "../terms.ts";

type Judging = Pick<CrosscheckOptions, "tolerance" | "policy" | "waive" | "gate">;

interface Options extends Judging, EndingOptions {
  base?: string;
  head?: string;
  bisect?: string;
  build?: string;
  read?: string;
  as?: string;
  cpu?: boolean;
  budget?: number;
  rounds?: number;
  timeout?: number;
  seed?: number;
}

const DEFAULTS = { budget: 60, undecided: 180, rounds: 1000, timeout: 600 };
const OUTPUT_LINES = 20;

function checkUsage(commands: string[], { base, bisect, gate, cpu, read }: Options): void {
  if (bisect && (base ?? gate)) throw new BadUsage("--bisect goes with neither --base nor --gate");
  if (commands.length !== (base ?? bisect ? 1 : 2) || commands.some((line) => !line.trim())) {
    throw new BadUsage(
      "run takes two commands, or --base or --bisect and one command, each in quotes",
    );
  }
  if (cpu && read) {
    throw new CannotRun(
      "--cpu cannot go with --read: a tool that times itself is misled by sharing a core",
    );
  }
  requirePermissions("run starts programs", "sys");
}

function readerFor(as: string | undefined, scrub: SpeedPlan["scrub"]): ResultReader {
  return (output, asked) => {
    // A reader may quote a part of a secret, which could not be found afterwards.
    const text = scrub(decodeText(toUtf8(output)));
    const side = finish(readSide(sourceOf(text), { edition: NEWEST, as, asked }));
    const warnings = [...side.remarks.warnings];
    if (side.kind === "run") return { run: side.run, warnings };
    if (side.kind !== "chain") throw new Refusal("it is not the result of one run");
    if (side.measurements.breach) throw side.measurements.breach;
    return { run: runOfChain(side, NEWEST, () => false), warnings };
  };
}

/** A line after the first round, and then ever more seldom, which suits a log too. */
function progress(): SpeedPlan["show"] {
  const began = performance.now();
  let due = 0;
  return (rounds, open) => {
    const spent = (performance.now() - began) / 1000;
    if (spent < due) return;
    due = spent + Math.min(2 + spent / 4, 30);
    const names = few(open.map(subjectOf), 3);
    inform(`[${spent.toFixed(0).padStart(3)} s] ${count(rounds, "round")}; open: ${names}`);
  };
}

function planOf(
  [first = "", second = first]: string[],
  options: Options & { lend?: boolean },
): Omit<SpeedPlan, "signal"> {
  const { base, head, build, read, budget } = options;
  const scrub = scrubber(first, second, build ?? "");
  return {
    scrub,
    commands: [first, second],
    revisions: base === undefined ? undefined : { base, head, build, lend: options.lend },
    read: read === undefined
      ? undefined
      : { reader: readerFor(options.as, scrub), file: read === "stdout" ? undefined : read },
    together: options.cpu ?? false,
    policy: termsOf(options, NEWEST).policy,
    seed: options.seed ?? randomInt(2 ** 32),
    budgetSeconds: budget ?? DEFAULTS.budget,
    undecidedSeconds: budget ?? DEFAULTS.undecided,
    maxRounds: options.rounds ?? DEFAULTS.rounds,
    timeoutSeconds: options.timeout ?? DEFAULTS.timeout,
    announce: inform,
    show: progress(),
  };
}

function showOutput({ recording: { opening }, output }: TimedSide): void {
  if (output === undefined) return;
  inform(output ? `The last output of ${opening.side}:` : `${opening.side} printed nothing.`);
  const lines = output ? output.replaceAll("\t", "  ").split(/\r\n?|\n/) : [];
  for (const line of lines.slice(-OUTPUT_LINES)) inform(`  | ${line}`);
}

async function run(commands: string[], options: Options): Promise<number> {
  checkUsage(commands, options);
  checkTerms(options);
  const { sides: observed, reword } = await interruptible(
    "interrupted; the commands were ended and nothing was written",
    async (signal) =>
      options.bisect === undefined
        ? { sides: await observe({ ...planOf(commands, options), signal }), reword: undefined }
        : await observeRange(
          options.bisect,
          (base, head) => ({ ...planOf(commands, { ...options, base, head }), signal }),
        ),
  );
  observed.forEach(showOutput);
  const recordings = observed.map(({ recording }) => ({
    name: recording.opening.revision?.name ?? recording.opening.command,
    text: fileText(sealPayloads(payloadsOf(recording)).receipts),
  }));
  const { tolerance, policy, waive, gate, record } = options;
  const files = recordFiles(record, 2, "json");
  return await concludeRecordings(recordings, files, { tolerance, policy, waive, gate }, {
    ...options,
    reword,
  });
}

const { tolerance, policy, waive, gate } = CROSSCHECK.parameters;

export const command: Command<Options> = {
  about: "Compare the speed of two commands, or of one command at two revisions, round by round.",
  operands: [0, Infinity],
  parameters: {
    base: {
      kind: "text",
      value: "REV",
      help: "side A is the merge base with REV, or with --head REV itself",
    },
    head: {
      kind: "text",
      value: "REV",
      needs: "base",
      help: "side B; by default a copy of the working tree, without what git ignores",
    },
    bisect: {
      kind: "text",
      value: "GOOD..BAD",
      help: "find the commit in this range that changed the speed",
    },
    build: {
      kind: "text",
      value: "COMMAND",
      needs: "base",
      orElse: "bisect",
      accepts: NOT_BLANK,
      help: "run this once in each tree first",
    },
    read: {
      kind: "text",
      value: "stdout|FILE",
      help: "take the metrics that the command reports, in place of its wall time",
    },
    as: { ...AS, needs: "read", help: "read that output as this, if it should not be detected" },
    cpu: {
      kind: "switch",
      help: "run both sides at once on one core and compare CPU time, which cannot see waiting",
    },
    budget: seconds(
      `stop the rounds after this long, ${DEFAULTS.budget} by default, or ${DEFAULTS.undecided} while --gate regression is undecided`,
    ),
    rounds: wholeNumber(1, MAX_ROUNDS, `stop after this many, ${DEFAULTS.rounds} by default`),
    timeout: seconds(`fail a process or a build after this long, ${DEFAULTS.timeout} by default`),
    seed: wholeNumber(0, 2 ** 32 - 1, "sets the order within the rounds; random by default"),
    tolerance: {
      ...tolerance,
      help: "the largest change that agrees, as 5% (the default) or 1.2x",
    },
    policy,
    waive,
    gate,
    bundle: { kind: "text", help: "write both recordings and their receipt to FILE, for verify" },
    record: { kind: "text", value: "FOLDER", help: "write the recordings as a.json and b.json" },
    all: ALL,
    ...REPORT,
  },
  epilogue: `Examples:
  deno run -A cli.ts run 'gzip -1 <big >/dev/null' 'gzip -9 <big >/dev/null'
  deno run -A cli.ts run --base main --build 'go test -c -o bench' --read stdout \\
    --gate regression './bench -test.run=^$ -test.bench=. -test.benchtime=20ms'
  deno run -A cli.ts run --bisect v1.4..main --build make ./bench

Exits 0 if the gate passes, 3 for DIVERGENT, and 4 if it is too noisy to tell or a command failed.
The commands run in a shell with all your rights, and so does the code of both revisions.`,
  // With --base, the file of --read is in a temporary tree.
  reads: (_, { base, bisect, read = "stdout" }) =>
    read === "stdout" || base || bisect ? [] : [read],
  writes: (_, { record }) => recordFiles(record, 2, "json"),
  run,
};
