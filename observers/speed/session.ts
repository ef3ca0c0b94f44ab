/**
 * `observers/speed/` times two commands, or one command in two git trees, in alternating rounds,
 * and writes one recording for each side. It asks the core when to stop, and decides nothing
 * itself.
 */
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { CONTEXT_SCHEMA } from "../../core/measure/context.ts";
import type { ReceiptRow } from "../../core/policy/row.ts";
import { askedOf } from "../../core/policy/rules.ts";
import { type Opening, SPEED_SCHEMA, type SpeedRecording } from "../../core/speed/recording.ts";
import { few } from "../../core/wording.ts";
import { describeMachine } from "../../host/machine.ts";
import { withTemporaryFolder } from "../../host/temporary.ts";
import { commitOf, openRepository } from "../../host/git.ts";
import { type Tree, withTrees, WORKING_TREE } from "../../host/trees.ts";
import { SideLog } from "./log.ts";
import { ResultFile } from "./result_file.ts";
import { type RoundLimits, rowsOf, runRounds } from "./rounds.ts";
import {
  build,
  coreToPin,
  cpuTime,
  reported,
  type ResultReader,
  type Sampler,
  type TimedCommand,
  wallTime,
} from "./samplers.ts";

export interface SpeedPlan extends RoundLimits {
  commands: [string, string];
  /** Without a `head`, the working tree. */
  revisions?: { base: string; head?: string; build?: string };
  /** Without a `file`, standard output. */
  read?: { reader: ResultReader; file?: string };
  timeoutSeconds: number;
  signal: AbortSignal;
  /** Told of each step before the rounds. */
  announce(step: string): void;
}

export interface TimedSide {
  recording: SpeedRecording;
  /** The end of what the side printed, if something of it failed or was lost. */
  output?: string;
}

type Place = { tree?: Tree; revision?: Opening["revision"] };

const SIDES = ["A", "B"] as const;

function blames({ a, reason = "" }: ReceiptRow, side: string): boolean {
  return a === undefined && new RegExp(`(^|; )(failed|no value) in ${side}: `).test(reason);
}

function logsOf(plan: SpeedPlan, places: Place[]): SideLog[] {
  const session = randomBytes(32).toString("hex"), machine = describeMachine();
  const context = {
    schema: CONTEXT_SCHEMA,
    machine,
    runtimes: {},
    input_hashes: {},
    parameters: {},
  };
  return places.map(({ tree, revision }, at) => {
    const log = new SideLog({
      schema: SPEED_SCHEMA,
      session,
      side: SIDES[at]!,
      seed: plan.seed,
      method: plan.read ? "read" : plan.together ? "cpu" : "wall",
      command: plan.commands[at]!,
      build: plan.revisions?.build,
      revision,
      context,
    }, (text) => tree ? text.replaceAll(tree.root, "/TREE") : text);
    if (tree?.emptySubmodules.length) {
      log.warn(
        `These submodules are not checked out, so were empty: ${few(tree.emptySubmodules)}.`,
      );
    }
    return log;
  });
}

async function observeIn(plan: SpeedPlan, places: Place[], core?: string): Promise<TimedSide[]> {
  const { policy, revisions, read, timeoutSeconds, signal } = plan, logs = logsOf(plan, places);
  const jobs = places.map(({ tree }, at): TimedCommand => ({
    command: plan.commands[at]!,
    cwd: tree?.cwd ?? ".",
    asked: askedOf(policy, SIDES[at]!),
    timeoutSeconds,
    signal,
  }));
  const failed = (): boolean => logs.some((log) => log.failed), files: ResultFile[] = [];
  for (const [at, job] of jobs.entries()) {
    if (revisions?.build === undefined || failed()) break;
    plan.announce(`Building ${places[at]!.revision!.name}`);
    logs[at]!.take(await build({ ...job, command: revisions.build }));
  }
  const end = failed() ? "failed" : await withTemporaryFolder("crosscheck-run-", async (folder) => {
    const samplerOf = (job: TimedCommand, at: number): Sampler => {
      if (core !== undefined) return cpuTime(job, core, join(folder, SIDES[at]!));
      if (read === undefined) return wallTime(job);
      if (read.file !== undefined) files.push(new ResultFile(read.file, job.cwd));
      return reported(job, read.reader, files[at]);
    };
    try {
      const sides = jobs.map((job, at) => ({ log: logs[at]!, sample: samplerOf(job, at) }));
      plan.announce("Warming up");
      return await runRounds(sides, plan);
    } finally {
      // Both sides may name one file, and then the first holds the user's own.
      for (const file of files.reverse()) file.restore();
    }
  });
  const recordings = logs.map((log) => log.recording(end)), rows = rowsOf(recordings, policy);
  return recordings.map((recording, at) => ({
    recording,
    output: rows.some((row) => blames(row, SIDES[at]!)) ? logs[at]!.output : undefined,
  }));
}

export async function observe(plan: SpeedPlan): Promise<TimedSide[]> {
  const core = plan.together ? await coreToPin() : undefined;
  if (plan.revisions === undefined) return await observeIn(plan, [{}, {}], core);
  const repository = await openRepository(".", plan.signal), revisions: Opening["revision"][] = [];
  for (const name of [plan.revisions.base, plan.revisions.head]) {
    const commit = name === undefined ? WORKING_TREE : await commitOf(repository, name);
    revisions.push({ name: name ?? "the working tree", commit });
  }
  return await withTrees(
    repository,
    revisions.map((revision) => revision!.commit),
    (trees) => observeIn(plan, trees.map((tree, at) => ({ tree, revision: revisions[at] })), core),
  );
}
