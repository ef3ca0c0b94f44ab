/**
 * Measures a model's reviews of 20 commits, for docs/reference/review.md. It calls no model itself.
 *
 *     deno run -A bench/review.ts prompts DATA PROMPTS    writes PROMPTS/01.txt to 20.txt
 *     deno run -A bench/review.ts score DATA REPLIES      reads REPLIES/01.txt to 20.txt
 *
 * DATA is the folder of bugs-python.jsonl and rewrites-python.jsonl.
 */
import { resolve } from "node:path";
import { toBytes } from "../core/json/encoding.ts";
import { fileText } from "../core/json/writer.ts";
import { DEFAULT_BUDGET, type Pack, packOf } from "../core/review/pack.ts";
import { promptOf } from "../core/review/prompt.ts";
import type { ProbeStatus, Review } from "../core/review/result.ts";
import { sha256 } from "../core/sha256.ts";
import { openRepository } from "../host/git.ts";
import { run } from "../host/process.ts";
import { committedChange } from "../observers/reviewers/change.ts";
import { CLI, inFolder } from "./measure.ts";
import type { Pair } from "./replay_pairs.ts";

const SEED = 1, EACH = 10, FILE = "solution.py";
const INTENT = "Refactor without changing behaviour.";

function shuffled(pairs: Pair[], salt: string): Pair[] {
  const key = ({ id }: Pair): string => sha256(`${SEED} ${salt} ${id}`);
  return pairs.toSorted((a, b) => key(a) < key(b) ? -1 : 1);
}

/** Ten with a bug and ten equal rewrites, no two of one function, in shuffled order. */
function chosen(data: string): Pair[] {
  const read = (name: string): Pair[] =>
    Deno.readTextFileSync(`${data}/${name}-python.jsonl`).trim().split("\n")
      .map((line) => JSON.parse(line));
  const code = (source: string): string => source.replace(/\s/g, "");
  const bugs = shuffled(read("bugs"), "choice").slice(0, EACH);
  const rewrites = shuffled(read("rewrites"), "choice").filter(({ differs, entry, base, head }) =>
    !differs && code(base) !== code(head) && !bugs.some((bug) => bug.entry === entry)
  );
  return shuffled([...bugs, ...rewrites.slice(0, EACH)], "order");
}

/** Commits both sides in `cwd`, with ids that never change, and packs the second commit. */
async function packed(pair: Pair, cwd: string): Promise<Pack> {
  const env: Record<string, string> = { GIT_CONFIG_GLOBAL: "/dev/null" };
  for (const who of ["GIT_AUTHOR", "GIT_COMMITTER"]) {
    env[`${who}_NAME`] = "Example";
    env[`${who}_EMAIL`] = "example@example.com";
    env[`${who}_DATE`] = "1700000000 +0000";
  }
  for (const source of [pair.base, pair.head]) {
    Deno.writeTextFileSync(`${cwd}/${FILE}`, source);
    await run(["sh", "-c", "git init -q && git add . && git commit -qm change"], { cwd, env });
  }
  const change = await committedChange(await openRepository(cwd), "HEAD~1");
  const rest = { intent: INTENT, focus: [], budget: DEFAULT_BUDGET, context: [], evidence: [] };
  return packOf({ ...change, ...rest });
}

/** What the command gives for the reply at `path`, with its probes run in `cwd`. */
async function ingested(pack: Pack, path: string, cwd: string): Promise<Review> {
  const words = ["review", "ingest", path, "--pack", "-", "--probe", "--format", "json"];
  const input = toBytes(fileText(pack));
  const { stdout } = await run([Deno.execPath(), "run", "-A", CLI, ...words], { cwd, input });
  return JSON.parse(new TextDecoder().decode(stdout));
}

function totals(reviews: Review[]): Record<string, number> {
  const findings = reviews.flatMap((it) => it.findings);
  const having = (status: ProbeStatus): number =>
    findings.filter((it) => it.status === status).length;
  return {
    "commits": reviews.length,
    "replies read": reviews.filter((it) => it.problem === undefined).length,
    "commits with a finding": reviews.filter((it) => it.findings.length > 0).length,
    "findings": findings.length,
    "at an exact location": findings.filter((it) => it.location === "exact").length,
    "reproduced": having("reproduced"),
    "not reproduced": having("not reproduced"),
    "not checked": having("not checked"),
    "commits that exit 3": reviews.filter((it) => it.rule === "reproduced").length,
  };
}

const scored = { bugs: [] as Review[], rewrites: [] as Review[] };
const [step, data, folder] = Deno.args as [string, string, string];
for (const [index, pair] of chosen(data).entries()) {
  const path = resolve(folder, `${`${index + 1}`.padStart(2, "0")}.txt`);
  await inFolder(async (cwd) => {
    const pack = await packed(pair, cwd);
    if (step === "prompts") return Deno.writeTextFileSync(path, promptOf(pack));
    const review = await ingested(pack, path, cwd), { advisory, rule, findings, replay } = review;
    scored[pair.differs ? "bugs" : "rewrites"].push(review);
    const statuses = findings.map(({ status }) => status).join(", ");
    const witnesses = replay?.functions.flatMap((it) => it.witnesses) ?? [];
    const shown = witnesses.map(({ kind, input }) => `${kind} ${input.slice(0, 40)}`).join("; ");
    console.log(`${index + 1} ${pair.id}: ${advisory} (${rule}) [${statuses}] ${shown}`);
  });
}
if (step === "score") {
  console.table({ bugs: totals(scored.bugs), rewrites: totals(scored.rewrites) });
}
