/**
 * `observers/speed/` times two commands, or one command in two git trees, in alternating rounds,
 * and writes one recording for each side. It asks the core when to stop, and decides nothing
 * itself.
 */
import { randomBytes } from "node:crypto";
import { join, resolve } from "node:path";
import { CONTEXT_SCHEMA } from "../../core/measure/context.ts";
import type { ReceiptRow } from "../../core/policy/row.ts";
import { askedOf } from "../../core/policy/rules.ts";
import { type Opening, SPEED_SCHEMA, type SpeedRecording } from "../../core/speed/recording.ts";
import { few } from "../../core/wording.ts";
import { describeMachine } from "../../host/machine.ts";
import { withTemporaryFolder } from "../../host/temporary.ts";
import { commitOf, mergeBase, openRepository } from "../../host/git.ts";
import { otherPaths, type Tree, withTrees, WORKING_TREE } from "../../host/trees.ts";
import { lend } from "../behaviour/project/installed.ts";
import { SideLog } from "./log.ts";
import { OwnCode } from "../own_code/mod.ts";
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
import { needsBash, timedShell } from "./shell.ts";

export interface SpeedPlan extends RoundLimits {
  commands: [string, string];
  /** Without a `head`, the working tree is compared with the commit at which it left `base`. With `lend`, the trees get its installed packages. */
  revisions?: { base: string; head?: string; build?: string; lend?: boolean };
  /** Without a `file`, standard output. */
  read?: { reader: ResultReader; file?: string };
  /** Masks the secrets in all that is recorded or shown. */
  scrub(text: string): string;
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

type Place = { tree?: Tree; own?: OwnCode; revision?: Opening["revision"] };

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
      command: plan.scrub(plan.commands[at]!),
      build: plan.revisions?.build && plan.scrub(plan.revisions.build),
      revision,
      context,
    }, (text) => plan.scrub(tree ? text.replaceAll(tree.root, "/TREE") : text));
    if (tree?.emptySubmodules.length) {
      log.warn(
        `These submodules are not checked out, so were empty: ${few(tree.emptySubmodules)}.`,
      );
    }
    return log;
  });
}

/** Builds each side, and gives the commands to time, unless a build fails. */
async function prepare(
  plan: SpeedPlan,
  places: Place[],
  logs: SideLog[],
  folder: string,
): Promise<TimedCommand[] | undefined> {
  const { policy, revisions, timeoutSeconds, signal } = plan,
    jobs: Omit<TimedCommand, "line">[] = [];
  for (const [at, { tree, own, revision }] of places.entries()) {
    const env = await own?.environment(join(folder, `path-${at}`));
    const asked = askedOf(policy, SIDES[at]!);
    jobs.push({ cwd: tree?.cwd ?? ".", env, asked, timeoutSeconds, signal });
    if (revisions?.build === undefined) continue;
    plan.announce(`Building ${revision!.name}`);
    const line = timedShell(own!.command(revisions.build, true), needsBash([revisions.build]));
    logs[at]!.take(await build({ ...jobs[at]!, line }));
    if (logs[at]!.failed) return undefined;
  }
  return jobs.map((job, at) => {
    const command = plan.commands[at]!, own = places[at]!.own;
    return { ...job, line: timedShell(own?.command(command) ?? command, needsBash(plan.commands)) };
  });
}

async function observeIn(plan: SpeedPlan, places: Place[], core?: string): Promise<TimedSide[]> {
  const { policy, read } = plan, logs = logsOf(plan, places);
  const end = await withTemporaryFolder("crosscheck-run-", async (folder) => {
    const jobs = await prepare(plan, places, logs, folder);
    if (jobs === undefined) return "failed";
    // By path, since both sides may name one file.
    const files = new Map<string, ResultFile>();
    const samplerOf = (job: TimedCommand, at: number): Sampler => {
      if (core !== undefined) return cpuTime(job, core, join(folder, SIDES[at]!));
      if (read === undefined) return wallTime(job);
      if (read.file === undefined) return reported(job, read.reader);
      const path = resolve(job.cwd, places[at]!.own?.path(read.file) ?? read.file);
      if (!files.has(path)) files.set(path, new ResultFile(read.file, path));
      return reported(job, read.reader, files.get(path));
    };
    try {
      const sides = jobs.map((job, at) => ({ log: logs[at]!, sample: samplerOf(job, at) }));
      plan.announce("Warming up");
      return await runRounds(sides, plan);
    } finally {
      for (const file of files.values()) file.restore();
    }
  });
  const recordings = logs.map((log) => log.recording(end)), rows = rowsOf(recordings, policy);
  return recordings.map((recording, at) => ({
    recording,
    output: rows.some((row) => blames(row, SIDES[at]!)) ? plan.scrub(logs[at]!.output) : undefined,
  }));
}

export async function observe(plan: SpeedPlan): Promise<TimedSide[]> {
  const core = plan.together ? await coreToPin() : undefined;
  if (plan.revisions === undefined) return await observeIn(plan, [{}, {}], core);
  const repository = await openRepository(".", plan.signal), { base, head } = plan.revisions;
  const named = await commitOf(repository, base);
  // What the base branch has gained since is no part of the change.
  const start = head === undefined ? await mergeBase(repository, base, "HEAD") : named;
  const revisions = [
    { name: start === named ? base : `the merge base with ${base}`, commit: start },
    head === undefined
      ? { name: "the working tree", commit: WORKING_TREE }
      : { name: head, commit: await commitOf(repository, head) },
  ];
  return await withTrees(repository, revisions.map(({ commit }) => commit), async (trees) => {
    if (plan.revisions!.lend) {
      const others = await otherPaths(repository);
      for (const { root } of trees) lend(repository.top, root, others);
    }
    const places = trees.map((tree, at) => (
      { tree, own: new OwnCode(repository.top, trees, tree), revision: revisions[at] }
    ));
    return await observeIn(plan, places, core);
  });
}
