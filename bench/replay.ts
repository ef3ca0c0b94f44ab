/**
 * `deno run -A bench/replay.ts FOLDER [PART…] [--every N] [--from N] [--only ID] [--jobs N]
 * [--budget SECONDS]` prints the figures of docs/reference/replay.md. FOLDER holds the pairs.
 */
import { parseArgs } from "node:util";
import { chosenParts, figure, heading, inFolder, median, replay, row } from "./measure.ts";
import { isReal, type Pair, readPairs, writePair, type Written } from "./replay_pairs.ts";

interface Result {
  pair: Pair;
  verdict: string;
  seconds: number;
  cpu: number;
  witnesses: { input: string; kind: string; real: boolean }[];
}

const LIMIT_SECONDS = 5;
const PYTHON = "bugs-python", JAVASCRIPT = "bugs-javascript";
const REWRITES = "rewrites-python", LANGUAGES = "python-against-javascript";

const { values: options, positionals: [data, ...asked] } = parseArgs({
  allowPositionals: true,
  options: {
    every: { type: "string", default: "1" },
    from: { type: "string", default: "0" },
    jobs: { type: "string", default: "1" },
    // The search's share of the 5 s limit. The rest is for starting up and confirming.
    budget: { type: "string", default: "3" },
    only: { type: "string", default: "" },
  },
});

type Flags = (written: Written) => string[];

async function measure(pair: Pair, flagsFor: Flags, folder: string): Promise<Result> {
  const written = await writePair(pair, folder);
  const sides = written.sides.map(({ path, entry }) => `${path}:${entry}`);
  const examples = pair.examples.flatMap((example) => ["--example", example]);
  const flags = ["--budget", options.budget, ...flagsFor(written)];
  const { output, seconds, cpu } = await replay([...sides, ...examples, ...flags]);
  const { verdict, functions } = JSON.parse(output), witnesses = [];
  for (const { input, kind } of functions[0].witnesses) {
    witnesses.push({ input, kind, real: await isReal(written, input) });
  }
  return { pair, verdict, seconds, cpu, witnesses };
}

const isDivergent = ({ verdict }: Result): boolean => verdict === "DIVERGENT";

/** The columns of the table, after the set's name. */
const COLUMNS: Record<string, (results: Result[]) => string | number> = {
  "Pairs": (all) => all.length,
  "DIVERGENT": (all) => all.filter(isDivergent).length,
  "Within 5 s of CPU": (all) =>
    all.filter((it) => isDivergent(it) && it.cpu <= LIMIT_SECONDS).length,
  "INCOMPARABLE": (all) => all.filter(({ verdict }) => verdict === "INCOMPARABLE").length,
  "Witnesses that reproduce": (all) => {
    const witnesses = all.flatMap((result) => result.witnesses);
    return `${witnesses.filter(({ real }) => real).length} of ${witnesses.length}`;
  },
  "Median CPU": (all) => `${median(all.map(({ cpu }) => cpu))?.toFixed(1)} s`,
  "Median time": (all) => `${median(all.map(({ seconds }) => seconds))?.toFixed(1)} s`,
};

/** Prints a line for the set, and one on standard error for each pair that a person should look at. */
async function part(title: string, pairs: Pair[], flagsFor: Flags = () => []): Promise<void> {
  const sample = pairs.filter(({ id }, at) =>
    at % Number(options.every) === Number(options.from) && new RegExp(options.only).test(id)
  );
  const queue = sample.values(), results: Result[] = [];
  await Promise.all(Array.from({ length: Number(options.jobs) }, async () => {
    for (const pair of queue) {
      const result = await inFolder((folder) => measure(pair, flagsFor, folder)).catch((
        error,
      ): Result => (
        { pair, verdict: `${error}`, seconds: 0, cpu: 0, witnesses: [] }
      ));
      const { verdict, cpu, witnesses } = result;
      results.push(result);
      const expected = verdict === (pair.differs ? "DIVERGENT" : "CONSISTENT");
      if (expected && cpu <= LIMIT_SECONDS && witnesses.every(({ real }) => real)) continue;
      const shown = witnesses.map(({ input, kind, real }) =>
        `${kind} ${input.slice(0, 80)}${real ? "" : " DOES NOT REPRODUCE"}`
      );
      console.error(`${pair.id} ${verdict} ${cpu.toFixed(1)} s ${shown.join("; ")}`);
    }
  }));
  row(title, ...Object.values(COLUMNS).map((cell) => cell(results)));
}

async function pairsIn(name: string, differs: boolean): Promise<Pair[]> {
  return (await readPairs(`${data}/${name}.jsonl`)).filter((pair) => pair.differs === differs);
}

async function same(name: string): Promise<void> {
  const flags: Flags = ({ plan }) => ["--plan", plan, "--sweep", "1000"];
  await part(`${name}, the same`, await pairsIn(name, false), flags);
}

async function itself(name: string): Promise<void> {
  const bugs = await pairsIn(name, true);
  const pairs = bugs.map((pair) => ({ ...pair, head: pair.base, differs: false }));
  await part(`${name}, base against itself`, pairs, () => ["--sweep", "300"]);
}

async function speed(folder: string): Promise<void> {
  const sources = {
    "add.py": "def f(a: int, b: int):\n    return a + b\n",
    "add.ts": "export function f(a: number, b: number) {\n  return a + b;\n}\n",
    "sum.py": "def f(items: list[int]):\n    return sum(items)\n",
    "bug.py": "def f(items: list[int]):\n    return sum(set(items))\n",
  };
  for (const [name, text] of Object.entries(sources)) {
    await Deno.writeTextFile(`${folder}/${name}`, text);
  }
  heading("Run", "Time", "CPU", "Cases a CPU second, start-up aside", "Peak memory");
  const times = (seconds: number, cpu: number) => [figure(seconds, "s", 1), figure(cpu, "s", 1)];
  for (const name of ["add.py", "add.ts"]) {
    const side = `${folder}/${name}:f`, start = await replay([side, side, "--sweep", "1"]);
    const { seconds, cpu, megabytes, output } = await replay([side, side, "--sweep", "100000"]);
    const { cases } = JSON.parse(output).functions[0], rate = cases / (cpu - start.cpu);
    row(
      `${name}, ${cases} cases`,
      ...times(seconds, cpu),
      rate.toFixed(0),
      figure(megabytes, "MB"),
    );
  }
  const { seconds, cpu, output } = await replay([`${folder}/sum.py:f`, `${folder}/bug.py:f`]);
  row(`a small Python bug, ${JSON.parse(output).verdict}`, ...times(seconds, cpu), "", "");
}

const PARTS: Record<string, () => Promise<void>> = {
  "python": async () => part(PYTHON, await pairsIn(PYTHON, true)),
  "javascript": async () => part(JAVASCRIPT, await pairsIn(JAVASCRIPT, true)),
  "rewrites": async () => part(REWRITES, await pairsIn(REWRITES, true)),
  "languages": async () => part(LANGUAGES, await pairsIn(LANGUAGES, true)),
  "same-rewrites": () => same(REWRITES),
  "same-languages": () => same(LANGUAGES),
  "itself-python": () => itself(PYTHON),
  "itself-javascript": () => itself(JAVASCRIPT),
  "speed": () => inFolder(speed),
};

if (data === undefined) throw new Error("Give the folder of pairs");
const parts = chosenParts(PARTS, asked);
heading("Set", ...Object.keys(COLUMNS));
for (const measurePart of parts) await measurePart();
