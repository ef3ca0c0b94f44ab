/**
 * Live trials of `run`, beside hyperfine and benchstat. It needs those two, git, go and python3.
 *
 *     deno run -A bench/speed_live.ts [--trials 20] [--budget SECONDS] [--busy] [PART…]
 *
 * The parts are go, cpu, hyperfine, benchstat and overhead. `--busy` adds two spinning neighbours.
 */
import { parseArgs } from "node:util";
import { type CommandLine, run, shell, start } from "../host/process.ts";
import { interruptible } from "../host/signals.ts";
import { chosenParts, CLI, figure, heading, inFolder, median, row } from "./measure.ts";
import { GO_BUILD, GO_COMMAND, goModule, pythonLoop } from "./speed_workloads.ts";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    trials: { type: "string", default: "20" },
    budget: { type: "string" },
    busy: { type: "boolean", default: false },
  },
});

const BUDGET = options.budget ? [`--budget=${options.budget}`] : [];

interface Place {
  cwd: string;
  signal: AbortSignal;
}

interface Report {
  verdict: string;
  passed: boolean;
  pairs: { rows: { lane: string; verdict: string; a?: { value: number; n?: number } }[] }[];
}

async function output(line: CommandLine, place: Place, codes = [0]): Promise<string> {
  const { ending, stdout, stderr } = await run(line, place), decoder = new TextDecoder();
  place.signal.throwIfAborted();
  if (ending.kind === "exited" && codes.includes(ending.code)) return decoder.decode(stdout);
  throw new Error(`${line.join(" ")}: ${JSON.stringify(ending)}\n${decoder.decode(stderr)}`);
}

/** A failure to run is an error, and never counts as a slowdown that was caught. */
async function compare(place: Place, ...args: string[]): Promise<Report> {
  const line: CommandLine = [Deno.execPath(), "run", "-A", CLI, "run", "--format=json", ...args];
  const report: Report = JSON.parse(await output(line, place, [0, 3, 4]));
  if (report.pairs[0]!.rows.every(({ a }) => a)) return report;
  throw new Error(`A command failed: ${JSON.stringify(report.pairs)}`);
}

/** The result of `work`, and the milliseconds that it took. */
async function timed<T>(work: () => Promise<T>): Promise<[result: T, ms: number]> {
  const began = performance.now();
  return [await work(), performance.now() - began];
}

/** Prints a row of a table: how many trials came out as they should, and how long they took. */
async function tally(
  name: string,
  wanted: string,
  trial: () => Promise<{ right: boolean; rounds?: number }>,
): Promise<void> {
  const seconds: number[] = [], rounds: number[] = [];
  let right = 0;
  while (seconds.length < Number(options.trials)) {
    const [result, ms] = await timed(trial);
    seconds.push(ms / 1000);
    if (result.rounds !== undefined) rounds.push(result.rounds);
    right += Number(result.right);
    console.error(`${name}: ${right} of ${seconds.length}`);
  }
  row(
    name,
    options.busy ? "busy" : "idle",
    `${wanted} ${right} of ${seconds.length}`,
    rounds.length > 0 ? median(rounds) : "",
    figure(median(seconds), "s"),
    figure(Math.max(...seconds), "s"),
  );
}

const roundsOf = ({ pairs }: Report): number => pairs[0]!.rows[0]!.a!.n ?? 1;

function writeModule(folder: string, slower: boolean): void {
  Deno.mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(goModule(slower))) {
    Deno.writeTextFileSync(`${folder}/${name}`, text);
  }
}

async function go(place: Place): Promise<void> {
  writeModule(place.cwd, false);
  const who = "-c user.name=bench -c user.email=bench@example.com -c commit.gpgsign=false";
  await output(shell(`git init -q && git add . && git ${who} commit -qm base`), place);
  const flags = ["--base=HEAD", `--build=${GO_BUILD}`, "--read=stdout", "--gate=regression"];
  for (const slower of [false, true]) {
    writeModule(place.cwd, slower);
    const name = `\`run --read\`, Go, ${slower ? "one of five 30% slower" : "identical"}`;
    await tally(name, slower ? "failed" : "passed", async () => {
      const report = await compare(place, ...flags, ...BUDGET, GO_COMMAND);
      if (!report.passed) console.error(`It failed as ${report.verdict}.`);
      return { right: report.passed !== slower, rounds: roundsOf(report) };
    });
  }
}

async function cpu(place: Place): Promise<void> {
  for (const [factor, wanted] of [[1, "CONSISTENT"], [1.1, "DIVERGENT"]] as const) {
    const name = `\`run --cpu\`, Python, ${factor > 1 ? "10% slower" : "identical"}`;
    await tally(name, wanted, async () => {
      const commands = [pythonLoop(1), pythonLoop(factor)];
      const report = await compare(place, "--cpu", ...BUDGET, ...commands);
      return { right: report.verdict === wanted, rounds: roundsOf(report) };
    });
  }
}

/** Builds the Go benchmarks in the folder `a`, and the slower ones in `b`. */
async function buildBoth(place: Place): Promise<void> {
  for (const [name, slower] of [["a", false], ["b", true]] as const) {
    writeModule(`${place.cwd}/${name}`, slower);
    await output(shell(`cd ${name} && ${GO_BUILD}`), place);
  }
}

/** The usual gate: hyperfine on each side in turn, and a threshold of 5% on the two means. */
async function hyperfine(place: Place): Promise<void> {
  const mean = async (command: string): Promise<number> => {
    const args = ["--warmup=1", "--runs=10", "--style=none", "--export-json=times.json", command];
    await output(["hyperfine", ...args], place);
    return JSON.parse(Deno.readTextFileSync(`${place.cwd}/times.json`)).results[0].mean;
  };
  await buildBoth(place);
  // hyperfine times whole processes, so it gets the one benchmark that changes, at a fixed count.
  const sort = (name: string): string =>
    `${name}/bench -test.run=^$ -test.bench=Sort -test.benchtime=2000x`;
  const outcomes = {
    "passed": (ratio: number) => ratio <= 1.05,
    "caught": (ratio: number) => ratio > 1.05,
    "within 5%": (ratio: number) => Math.abs(ratio - 1) <= 0.05,
  };
  const cases = [
    ["Go, identical", "passed", sort("a"), sort("a")],
    ["Go, 30% slower", "caught", sort("a"), sort("b")],
    ["Python, identical", "within 5%", pythonLoop(1), pythonLoop(1)],
    ["Python, 10% slower", "caught", pythonLoop(1), pythonLoop(1.1)],
  ] as const;
  for (const [name, wanted, a, b] of cases) {
    await tally(`hyperfine twice, ${name}`, wanted, async () => {
      const before = await mean(a);
      return { right: outcomes[wanted](await mean(b) / before) };
    });
  }
}

/** benchstat has no gate, so a trial fails where it shows a significant slowdown of over 5%. */
async function benchstat(place: Place): Promise<void> {
  await buildBoth(place);
  const side = (folder: string, file: string, flags = ""): string =>
    `(cd ${folder} && ${GO_COMMAND} ${flags}) >> ${file}`;
  const designs: Record<string, (head: string) => string> = {
    "two `-count 10` files": (head) =>
      `${side("a", "old", "-test.count=10")} && ${side(head, "new", "-test.count=10")}`,
    "20 turns each": (head) =>
      `for _ in $(seq 20); do ${side("a", "old")} && ${side(head, "new")} || exit; done`,
  };
  for (const [design, measure] of Object.entries(designs)) {
    for (const slower of [false, true]) {
      const head = slower ? "b" : "a";
      const name = `benchstat, ${design}, ${slower ? "one of five 30% slower" : "identical"}`;
      await tally(name, slower ? "caught" : "passed", async () => {
        const line = `rm -f old new && ${measure(head)} && benchstat -format=csv old new`;
        const table = await output(shell(line), place);
        const rows = [...table.matchAll(/^(\w+).*,(?:~|([-+][\d.]+)%),p=/gm)];
        if (rows.length !== 5) throw new Error(`benchstat compared other rows:\n${table}`);
        const worse = rows.filter(([, , change]) => Number(change) > 5).map(([, lane]) => lane);
        return { right: slower ? worse.includes("Sort") : worse.length === 0 };
      });
    }
  }
}

/** The time that `run` adds to each process, compared with a shell loop that starts the same one. */
async function overhead(place: Place): Promise<void> {
  const table = "printf 'lane,metric,value\\nx,time_ms,%s\\n' $$";
  // CPU times of 0 ms would all be equal, and settle at once.
  const spin = "i=0; while [ $i -lt $(($$ % 7 * 700)) ]; do i=$((i + 1)); done";
  const cases = {
    "wall time": { command: ":", flags: [] },
    "--cpu": { command: spin, flags: ["--cpu"] },
    "--read": { command: table, flags: ["--read=stdout"] },
  };
  for (const [name, { command, flags }] of Object.entries(cases)) {
    const session = (limit: number) =>
      timed(() => compare(place, "--tol=0", `--rounds=${limit}`, ...flags, command, command));
    const [, fixed] = await session(1);
    let extra = 0, processes = 0;
    // A session may settle early, so there are as many as it takes.
    while (processes < 500) {
      const [report, ms] = await session(300);
      extra += ms - fixed;
      processes += 2 * (roundsOf(report) - 1);
    }
    const loop = 'for _ in $(seq 500); do sh -c "$1"; done';
    const [, bare] = await timed(() => output(["sh", "-c", loop, "sh", command], place));
    const added = figure(extra / processes - bare / 500, "ms", 1);
    console.log(`${name}: run adds ${added} to each process`);
  }
}

const parts = chosenParts({ go, cpu, hyperfine, benchstat, overhead }, positionals);
if (!(Number(options.trials) >= 1)) throw new Error("Give at least one trial");

await interruptible("interrupted", async (signal) => {
  // A neighbour also ends by itself once this process is gone.
  const spin = shell(`while kill -0 ${Deno.pid}; do :; done`);
  const neighbours = options.busy ? [start(spin), start(spin)] : [];
  try {
    heading("Trial", "Machine", "Outcome", "Median rounds", "Median time", "Longest");
    for (const part of parts) await inFolder((cwd) => part({ cwd, signal }));
  } finally {
    for (const neighbour of neighbours) neighbour?.end();
  }
});
