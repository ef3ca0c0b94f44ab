/** Times whole processes, and prints figures as Markdown tables. */

/** One command's median time and peak memory, and what it printed. */
export interface Measure {
  seconds: number;
  megabytes: number;
  output: string;
}

export const ROOT: string = `${import.meta.dirname}/..`;

/** The words that run the command line with `args`. */
export function cli(...args: string[]): string[] {
  return [Deno.execPath(), "run", "-R", `${ROOT}/cli.ts`, ...args];
}

/** The words that run one of the benchmark's Python scripts. */
export function python(script: string, ...args: (string | number)[]): string[] {
  return ["python3", "-B", `${ROOT}/bench/${script}`, ...args.map(String)];
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

/** Runs a command once. It fails the benchmark unless it ends in a verdict or in success. */
export async function run(command: string[]): Promise<Measure> {
  const [program, ...args] = python("timed.py", ...command);
  const { stdout, stderr } = await new Deno.Command(program!, { args }).output();
  const decoder = new TextDecoder(), lines = decoder.decode(stderr).trim().split("\n");
  const [code, seconds, megabytes] = lines.at(-1)!.split(" ").map(Number);
  if (![0, 3, 4].includes(code!)) throw new Error(`${command.join(" ")}: ${lines.join("\n")}`);
  return { seconds: seconds!, megabytes: megabytes!, output: decoder.decode(stdout).trim() };
}

/** Runs the commands in turn, `rounds` times, so that they share whatever else the machine does. */
export async function race(rounds: number, ...commands: string[][]): Promise<Measure[]> {
  const runs = commands.map((): Measure[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, command] of commands.entries()) runs[index]!.push(await run(command));
  }
  return runs.map((all) => ({
    seconds: median(all.map(({ seconds }) => seconds)),
    megabytes: Math.max(...all.map(({ megabytes }) => megabytes)),
    output: all[0]!.output,
  }));
}

export function heading(...titles: string[]): void {
  console.log(`\n| ${titles.join(" | ")} |\n|${" --- |".repeat(titles.length)}`);
}

export function row(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function shown({ seconds, megabytes }: Measure): string {
  return `${seconds < 0.2 ? `${(seconds * 1000).toFixed(0)} ms` : `${seconds.toFixed(2)} s`}, ${
    megabytes.toFixed(0)
  } MB`;
}

export function ratio(a: Measure, b: Measure): string {
  return `${(a.seconds / b.seconds).toFixed(1)}×`;
}
