/** What the benchmarks share: timing whole processes, and printing figures as Markdown tables. */
import { withTemporaryFolder } from "../host/temporary.ts";

/** One command's median time and peak memory, and what it printed. */
export interface Measure {
  seconds: number;
  megabytes: number;
  output: string;
}

export const ROOT: string = `${import.meta.dirname}/..`;

export const CLI: string = `${ROOT}/cli.ts`;

/** The words that run the command line with `args`. */
export function cli(...args: string[]): string[] {
  return [Deno.execPath(), "run", "-R", CLI, ...args];
}

/** The words that run one of the benchmark's Python scripts. */
export function python(script: string, ...args: (string | number)[]): string[] {
  return ["python3", "-B", `${ROOT}/bench/${script}`, ...args.map(String)];
}

/** The parts that `asked` names, or all of them if it names none. */
export function chosenParts<Part>(parts: Record<string, Part>, asked: string[]): Part[] {
  const unknown = asked.find((name) => !Object.hasOwn(parts, name));
  if (unknown !== undefined) {
    throw new Error(`No part is named ${unknown}. Use: ${Object.keys(parts).join(", ")}`);
  }
  return asked.length > 0 ? asked.map((name) => parts[name]!) : Object.values(parts);
}

/** Runs `work` in a temporary folder, which is then removed. */
export function inFolder<T>(work: (folder: string) => T | Promise<T>): Promise<T> {
  return withTemporaryFolder("crosscheck-bench-", async (folder) => await work(folder));
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

/** Runs a command once. It fails the benchmark unless it ends in a verdict or in success. */
export async function run(command: string[], cwd?: string): Promise<Measure> {
  const [program, ...args] = python("timed.py", ...command);
  const { stdout, stderr } = await new Deno.Command(program!, { args, cwd }).output();
  const decoder = new TextDecoder(), lines = decoder.decode(stderr).trim().split("\n");
  const [code, seconds, megabytes] = lines.at(-1)!.split(" ").map(Number);
  if (![0, 3, 4].includes(code!)) throw new Error(`${command.join(" ")}: ${lines.join("\n")}`);
  return { seconds: seconds!, megabytes: megabytes!, output: decoder.decode(stdout).trim() };
}

/** Runs `replay`. `cpu` is the processor time of all its processes, which load changes less. */
export async function replay(args: string[], cwd?: string): Promise<Measure & { cpu: number }> {
  const command = [Deno.execPath(), "run", "-A", CLI, "replay", ...args];
  const timed = '"$@" --format json; code=$?; times; exit $code';
  const measured = await run(["bash", "-c", timed, "bash", ...command], cwd);
  const lines = measured.output.split("\n");
  const times = lines.splice(-2)[1]!.matchAll(/(\d+)m([\d.]+)s/g);
  const cpu = times.reduce((sum, [, minutes, seconds]) => sum + 60 * +minutes! + +seconds!, 0);
  return { ...measured, output: lines.join("\n"), cpu };
}

/** Measures the subjects in turn, `rounds` times, so that other load affects them all alike. */
export async function inTurn<Subject, T>(
  rounds: number,
  subjects: Subject[],
  measure: (subject: Subject) => T | Promise<T>,
): Promise<T[][]> {
  const results = subjects.map((): T[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, subject] of subjects.entries()) results[index]!.push(await measure(subject));
  }
  return results;
}

/** The median time and the peak memory of each command, over `rounds` runs in turn. */
export async function race(rounds: number, ...commands: string[][]): Promise<Measure[]> {
  return (await inTurn(rounds, commands, run)).map((all) => ({
    seconds: median(all.map(({ seconds }) => seconds)),
    megabytes: Math.max(...all.map(({ megabytes }) => megabytes)),
    output: all[0]!.output,
  }));
}

export function heading(...titles: string[]): void {
  console.log(`\n| ${titles.join(" | ")} |\n|${" --- |".repeat(titles.length)}`);
}

export function row(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

/** A figure with its unit, such as `12 ms`. */
export function figure(value: number, unit: string, decimals = 0): string {
  return `${value.toFixed(decimals)} ${unit}`;
}

function shown({ seconds, megabytes }: Measure): string {
  const time = seconds < 0.2 ? figure(seconds * 1000, "ms") : figure(seconds, "s", 2);
  return `${time}, ${figure(megabytes, "MB")}`;
}

/** Prints a row that compares two commands, and how many times longer `slower` took. */
export function compared(title: string, a: Measure, b: Measure, slower = b): void {
  const faster = slower === b ? a : b;
  row(title, shown(a), shown(b), `${(slower.seconds / faster.seconds).toFixed(1)}×`);
}
