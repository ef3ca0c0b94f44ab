/**
 * Prints the figures of docs/reference/history.md.
 *
 *     deno run -A bench/history.ts steps FOLDER [PYTHON]   with a PYTHON that imports otava, that too
 *     deno run -A bench/history.ts gate FOLDER
 *     deno run -A bench/history.ts scale
 *     deno run -A bench/history.ts bisect [TRIALS]
 *
 * FOLDER has real.csv, steps.csv and quiet.csv, of `series,index,value`, and labels.csv.
 */
import { join } from "node:path";
import { NEWEST } from "../core/edition.ts";
import { againstHistory } from "../core/history/baseline.ts";
import { findSteps } from "../core/history/steps.ts";
import { Remarks } from "../core/measure/remarks.ts";
import { RunBuilder } from "../core/measure/run_builder.ts";
import { readingsOf } from "../core/history/entry.ts";
import { readPolicy } from "../core/policy/policy.ts";
import { assess, type PolicyReceipt } from "../core/policy/receipt.ts";
import { summarise } from "../core/stats/noise.ts";
import { percent } from "../core/wording.ts";
import { run, shell } from "../host/process.ts";
import { historyImport } from "../mod.ts";
import { Random } from "../observers/behaviour/cases/random.ts";
import { CLI, figure, heading, inFolder, median, ROOT, row } from "./measure.ts";

type Series = Record<string, number[]>;

const SETS = ["real", "steps", "quiet"], MARGIN = 5;
const decoded = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

/** The last column, by the first. */
function load(folder: string, name: string): Series {
  const all: Series = {};
  for (
    const line of Deno.readTextFileSync(join(folder, `${name}.csv`)).trim().split("\n").slice(1)
  ) {
    const cells = line.split(",");
    (all[cells[0]!] ??= []).push(Number(cells.at(-1)));
  }
  return all;
}

/** F1, where each label can be met once, within the margin. With no labels, alarms in 1,000 points. */
function score(set: Series, found: Series, labels: Series): string {
  let right = 0, said = 0, labelled = 0;
  for (const name of Object.keys(set)) {
    const open = (labels[name] ?? []).toSorted((a, b) => a - b);
    [said, labelled] = [said + found[name]!.length, labelled + open.length];
    for (const at of found[name]!) {
      const hit = open.findIndex((label) => Math.abs(label - at) <= MARGIN);
      if (hit >= 0) right += open.splice(hit, 1).length;
    }
  }
  const points = Object.values(set).flat().length;
  return (labelled > 0 ? 2 * right / (said + labelled) : 1000 * said / points).toFixed(2);
}

async function steps(folder: string, python?: string): Promise<void> {
  const sets = SETS.map((name) => load(folder, name)), labels = load(folder, "labels");
  const all: Series = Object.assign({}, ...sets), began = performance.now();
  const show = (name: string, { found, seconds }: { found: Series; seconds: number }): void =>
    row(name, ...sets.map((set) => score(set, found, labels)), figure(seconds, "s", 2));
  const found = Object.entries(all).map((
    [name, values],
  ) => [name, findSteps(values).map(({ at }) => at)]);
  heading("Detector", "Real, F1", "Injected, F1", "False alarms in 1,000", "Time");
  show("crosscheck", {
    found: Object.fromEntries(found),
    seconds: (performance.now() - began) / 1000,
  });
  if (python === undefined) return;
  const input = new TextEncoder().encode(JSON.stringify(all));
  const { stdout, stderr } = await run([python, `${ROOT}/bench/history_otava.py`], { input });
  if (stdout.length === 0) throw new Error(decoded(stderr));
  show("Otava, defaults", JSON.parse(decoded(stdout)));
}

/** The night with `value`, against those before it. */
function night(before: number[], value: number): PolicyReceipt {
  const side = (time: number) => {
    const remarks = new Remarks(), builder = new RunBuilder(remarks, NEWEST);
    builder.add("lane", "time", { kind: "timing", better: "lower", unit: "s" }, { value: time });
    return {
      kind: "run" as const,
      producer: "csv",
      sealed: false,
      hash: "",
      remarks,
      run: builder.finish(),
    };
  };
  const fresh = side(value), readings = readingsOf(fresh.run);
  const entries = before.map((time) => ({
    ...readings,
    values: [time],
    producer: "csv",
    source: "",
  }));
  const history = { ...side(0), kind: "history" as const, entries };
  const sides = againstHistory(history, fresh, { waive: [], edition: NEWEST });
  return assess(sides, readPolicy(undefined, { gate: "regression" }), NEWEST).receipt;
}

function gate(folder: string): void {
  const quiet = Object.values(load(folder, "quiet"));
  const noise = (values: number[]): number => summarise(values).spread!.stddev / median(values)!;
  heading(
    "Series",
    "Nights",
    "DIVERGENT",
    "of those, fail",
    "Too noisy to pass",
    "20% slower: DIVERGENT",
    "20% slower: fails",
  );
  for (const [name, most] of [["All", Infinity], ["Noise under 5%", 0.05]] as const) {
    const chosen = quiet.filter((values) => noise(values) < most);
    const nights = (factor: number): PolicyReceipt[] =>
      chosen.flatMap((values) =>
        values.slice(3).map((value, at) => night(values.slice(0, at + 3), value * factor))
      );
    const [plain = [], slower = []] = [1, 1.2].map(nights);
    const share = (all: PolicyReceipt[], verdict: RegExp, mustFail = false): string =>
      percent(
        all.filter((it) => verdict.test(it.verdict) && !(mustFail && it.passed)).length /
          all.length,
      );
    row(
      `${name}, ${chosen.length}`,
      plain.length,
      ...[share(plain, /DIV/), share(plain, /DIV/, true), share(plain, /INC/, true)],
      ...[share(slower, /DIV/, true), share(slower, /./, true)],
    );
  }
}

async function scale(folder: string): Promise<void> {
  const random = new Random(1, "history"), lanes = [...Array(200).keys()];
  const rowsOf = (commit: number): string =>
    lanes.map((lane) =>
      `c${commit},b${lane},${((commit > 3 * lane ? 12 : 10) + random.share()).toFixed(4)}\n`
    ).join("");
  const seconds = async (...args: string[]): Promise<number> =>
    (await run([Deno.execPath(), "run", "-RW", CLI, "history", ...args], { cwd: folder }))
      .elapsedMs / 1000;
  heading("Runs of 200 metrics", "File", "add", "changes, as HTML", "Page");
  for (const runs of [200, 2000]) {
    const made = historyImport(
      `commit,name,time_ms\n${Array.from({ length: runs }, (_, at) => rowsOf(at)).join("")}`,
    );
    if (!made.valid) throw new Error(made.reason);
    Deno.writeTextFileSync(join(folder, "h.jsonl"), made.text);
    Deno.writeTextFileSync(
      join(folder, "new.csv"),
      `name,time_ms\n${rowsOf(runs).replace(/^c\d+,/gm, "")}`,
    );
    const times = [
      await seconds("add", "h.jsonl", "new.csv"),
      await seconds("changes", "h.jsonl", "--out=h.html"),
    ];
    const [file, page] = ["h.jsonl", "h.html"].map((name) =>
      figure(Deno.statSync(join(folder, name)).size / 1e6, "MB", 1)
    );
    row(runs, file!, ...times.map((time) => figure(time, "s", 2)), page!);
  }
}

/** Each trial is a new repository of 32 commits, one of which adds a fifth to the work. */
async function bisect(trials = "10"): Promise<void> {
  const random = new Random(1, "bisect");
  heading("Slow commit", "Named", "Time");
  for (let trial = 0; trial < Number(trials); trial++) {
    await inFolder(async (cwd) => {
      const slow = 1 + random.between(0, 30);
      const script = `git init -q . && for n in $(seq 0 31); do
        echo "BEGIN { for (i = 0; i < $((n < ${slow} ? 2000000 : 2400000)); i++) s += i } # $n" >work.awk
        git add . && git -c user.name=a -c user.email=a commit -qm $n; done; git rev-list --reverse HEAD`;
      const commits = decoded((await run(shell(script), { cwd })).stdout).split("\n");
      const words = ["run", "--bisect=HEAD~31..HEAD", "--format=json", "awk -f work.awk"];
      const { stdout, elapsedMs } = await run([Deno.execPath(), "run", "-A", CLI, ...words], {
        cwd,
      });
      const { commit, obstacle } = JSON.parse(decoded(stdout));
      row(
        slow,
        commit ? commits.indexOf(commit) : obstacle ?? "no change",
        figure(elapsedMs / 1000, "s"),
      );
    });
  }
}

const PARTS: Record<string, (...args: string[]) => unknown> = {
  steps,
  gate,
  bisect,
  scale: () => inFolder(scale),
};
await PARTS[Deno.args[0]!]!(...Deno.args.slice(1));
