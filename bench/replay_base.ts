/**
 * Prints the figures of docs/reference/replay-base.md. Each is one run of the command line.
 *
 *     deno run -A bench/replay_base.ts known FOLDER [COMMIT…]   FOLDER holds clones of humanize and ms
 *     deno run -A bench/replay_base.ts history CLONE REV [N]    the N commits that end at REV
 *     deno run -A bench/replay_base.ts scale
 */
import { join } from "node:path";
import { parse } from "../core/json/encoding.ts";
import type { ReplayReceipt } from "../core/replay/receipt.ts";
import { openRepository } from "../host/git.ts";
import { withTrees } from "../host/trees.ts";
import { heading, inFolder, inTurn, median, replay, row } from "./measure.ts";
import { reproduced } from "./replay_witness.ts";

type Result = ReplayReceipt & { seconds: number; cpu: number };

/** Each with the file and function that its commit changes, or that it only refactors. */
const KNOWN = `humanize 823ad60 src/humanize/filesize.py naturalsize
humanize 7574e0c src/humanize/number.py metric
humanize 0a06a3d src/humanize/lists.py natural_list
humanize 03863fe src/humanize/number.py intcomma
humanize bb99238 src/humanize/filesize.py naturalsize
ms 5e40ced src/index.ts format
ms 2669f23 index.js default
ms caae298 index.js default
humanize e7c04f4
humanize 387fb7d
ms 4b85938
ms 0d5ab18
ms f56dd06`.split("\n").map((line) => line.split(" ") as [string, string, string?, string?]);

async function output(cwd: string, program: string, ...args: string[]): Promise<string> {
  const { stdout } = await new Deno.Command(program, { args, cwd, stderr: "inherit" }).output();
  return new TextDecoder().decode(stdout).trim();
}

async function replayIn(cwd: string, ...args: string[]): Promise<Result> {
  const { output, seconds, cpu } = await replay(args, cwd);
  return { ...parse(output) as ReplayReceipt, seconds, cpu };
}

function causes({ functions, unchecked }: Result): string {
  const byStatus = [...Map.groupBy(functions, ({ status }) => status)].map(([status, found]) => {
    const names = found.map(({ name }) => name.split(":").at(-1));
    return `${status}: ${names.length > 3 ? names.length : names}`;
  });
  return [...byStatus, ...new Set(unchecked.map(({ reason }) => reason))].join("; ");
}

async function measure(clone: string, commit: string, ...more: string[]): Promise<Result> {
  const result = await replayIn(clone, "--base", `${commit}^`, "--head", commit);
  const { verdict, seconds, cpu } = result,
    real = await reproduced(clone, [`${commit}^`, commit], result);
  row(commit, verdict, seconds.toFixed(1), cpu.toFixed(1), real, causes(result), ...more);
  return result;
}

/** The verdict when the working tree is the parent, with only `file` taken from the commit. */
function alone(clone: string, commit: string, file: string): Promise<string> {
  return inFolder(async (copy) => {
    await output(copy, "git", "clone", "-qn", Deno.realPathSync(clone), ".");
    await output(copy, "git", "checkout", "-q", "--detach", `${commit}^`);
    await output(copy, "git", "checkout", commit, "--", file);
    return (await replayIn(copy, "--base", "HEAD")).verdict;
  });
}

/** The median of one member of each result. */
function middle<Key extends string>(results: Record<Key, number>[], key: Key): string {
  return median(results.map((result) => result[key])).toFixed(1);
}

function summarise(results: Result[]): void {
  const verdicts = [...Map.groupBy(results, ({ verdict }) => verdict)];
  console.log(`\n${verdicts.map(([verdict, { length }]) => `${length} ${verdict}`).join(", ")}`);
  const cpu = middle(results, "cpu");
  console.log(`Median ${middle(results, "seconds")} s, and ${cpu} s of processor time`);
}

/** Makes `folder` a repository of so many files, with one harmless change in its working tree. */
async function writeProject(folder: string, files: number): Promise<string> {
  for (let at = 1; at < files; at++) {
    const path = join(folder, `p${at % 50}`), body = `def f${at}(n):\n    return n + ${at}\n\n`;
    Deno.mkdirSync(path, { recursive: true });
    Deno.writeTextFileSync(join(path, `m${at}.py`), `import os\n\n${body.repeat(40)}`);
  }
  const source = (factor: string): string => `def twice(n: int) -> int:\n    return ${factor}\n`;
  const commit = "git init -q && git add -A && git -c user.name=a -c user.email=a commit -qm a";
  Deno.writeTextFileSync(join(folder, "twice.py"), source("2 * n"));
  await output(folder, "sh", "-c", commit);
  Deno.writeTextFileSync(join(folder, "twice.py"), source("n + n"));
  return folder;
}

async function scale(parent: string): Promise<void> {
  const small = await writeProject(join(parent, "small"), 10);
  const large = await writeProject(join(parent, "large"), 5000);
  const times = await inTurn(3, [small, large], async (folder) => {
    const { verdict, seconds, cpu } = await replayIn(folder, "--base", "HEAD");
    if (verdict !== "CONSISTENT") throw new Error(`it is ${verdict}`);
    const began = performance.now();
    await withTrees(await openRepository(folder), ["HEAD", undefined], () => Promise.resolve());
    return { seconds, cpu, checkout: (performance.now() - began) / 1000 };
  });
  heading("files", "whole run, s", "processor s", "of which the two trees, s");
  for (const [at, all] of times.entries()) {
    row(at ? "5,000" : "10", middle(all, "seconds"), middle(all, "cpu"), middle(all, "checkout"));
  }
}

const COLUMNS = ["commit", "verdict", "s", "processor s", "real witnesses", "functions"];
const [part, folder = "", ...rest] = Deno.args, results: Result[] = [];
if (part === "known") {
  heading(...COLUMNS, "without its tests");
  for (const [name, commit, file] of KNOWN.filter(([, id]) => !rest[0] || rest.includes(id))) {
    const clone = join(folder, name);
    results.push(await measure(clone, commit, file ? await alone(clone, commit, file) : ""));
  }
} else if (part === "history") {
  const log = ["log", "--first-parent", "--format=%h", `-${rest[1] ?? 30}`, rest[0]!];
  heading(...COLUMNS);
  for (const commit of (await output(folder, "git", ...log)).split("\n")) {
    results.push(await measure(folder, commit));
  }
} else await inFolder(scale);
if (results.length > 0) summarise(results);
console.log(`Load average: ${Deno.loadavg().map((load) => load.toFixed(1)).join(", ")}`);
