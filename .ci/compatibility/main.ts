/** Checks that what each release made still verifies, and that what it offered is still there. */
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as today from "../../mod.ts";
import { type Kind, type Library, type Stored, storedEvidence } from "./evidence.ts";
import { corpusProblems, observedEvidence } from "./observed.ts";
import { output, surface } from "./surface.ts";

const ROOT = join(import.meta.dirname!, "../..");
const INPUTS = ["tests/cases", "../shared/faults/results", "../shared/data", "examples"];

interface Release {
  commit: string;
  /** Whether it has `run`, `replay` and `review`. */
  observes: boolean;
  /** About four fifths of what the inputs give. Fewer means that this check has gone blind. */
  atLeast: Partial<Record<Kind | "surface", number>>;
}

const COMPARED = {
  "bundle": 1800,
  "bundle of sealed sides": 175,
  "report": 1900,
  "dual receipt": 90,
  "Lean receipt": 1,
  "sealed file": 70,
  "sealed file with a context": 170,
  "signature": 580,
  "surface": 450,
};
const OBSERVED = { "run": 64, "replay": 23, "replay --base": 10, "review": 9, "corpus": 2 };

const RELEASES: Release[] = [
  { commit: "0009bc7", observes: false, atLeast: COMPARED },
  { commit: "1d97e14", observes: true, atLeast: { ...COMPARED, ...OBSERVED } },
];
const SHOWN = 20;

/** What the check needs and does not have. */
async function missing(): Promise<string | undefined> {
  for (const folder of INPUTS) {
    if (!await Deno.stat(join(ROOT, folder)).catch(() => false)) return folder;
  }
  for (const { commit } of RELEASES) {
    const known = await output(ROOT, "git", "cat-file", "-t", commit).catch(() => false);
    if (!known) return `commit ${commit}`;
  }
}

/** Why today's code does not accept `stored` as the released code did, or else its notes. */
function recheck({ text, options, kind, then }: Stored): string | string[] {
  const now = today.verify(text, options);
  if (!now.valid) return now.reason;
  const found = new Map(Object.entries(now));
  for (const [member, value] of Object.entries(then)) {
    if (member !== "notes" && found.get(member) !== value) {
      return `${member} was ${value}, and is now ${found.get(member)}`;
    }
  }
  return kind === "signature" && now.signedBy === undefined ? "no signer is named" : now.notes;
}

function checkEvidence({ commit, atLeast }: Release, evidence: Iterable<Stored>[]): string[] {
  const problems: string[] = [], kinds = Object.keys(atLeast).filter((it) => it !== "surface");
  const counts = new Map(kinds.map((kind) => [kind as Kind, { made: 0, older: 0 }]));
  for (const stored of Iterator.from(evidence).flatMap((part) => part)) {
    const count = counts.get(stored.kind)!, result = recheck(stored);
    count.made++;
    if (typeof result === "string") problems.push(`${stored.kind} of ${stored.from}: ${result}`);
    else if (result.some((note) => /\bunder edition \d/.test(note))) count.older++;
  }
  console.log(`${`Made by ${commit}`.padEnd(28)} count  only under an older edition`);
  for (const [kind, { made, older }] of counts) {
    console.log(`${kind.padEnd(28)}${String(made).padStart(6)}${String(older).padStart(29)}`);
    const least = atLeast[kind]!;
    if (made < least) problems.unshift(`${kind}: only ${made} were made, not ${least} or more`);
  }
  return problems;
}

function checkSurface({ atLeast }: Release, then: Set<string>, now: Set<string>): string[] {
  console.log(`${then.size} exports, commands, flags, routes and fields were released.`);
  const problems = [...then.difference(now)].map((name) => `gone: ${name}`);
  if (then.size < atLeast.surface!) problems.push("too little of the released surface was found");
  return problems;
}

async function check(release: Release, now: Set<string>): Promise<string[]> {
  const tree = await Deno.makeTempDir({ prefix: "crosscheck-released-" });
  try {
    await output(ROOT, "git", "archive", "--output", join(tree, "tree.tar"), release.commit);
    await output(tree, "tar", "-xf", "tree.tar");
    const maker: Library = await import(pathToFileURL(join(tree, "mod.ts")).href);
    const folders = INPUTS.map((name) => join(name === "examples" ? tree : ROOT, name));
    const stored = join(tree, "stored");
    const observed = release.observes ? await observedEvidence(maker, tree, stored) : [];
    return [
      ...checkEvidence(release, [storedEvidence(maker, folders), observed]),
      ...release.observes ? await corpusProblems(ROOT, stored) : [],
      ...checkSurface(release, await surface(tree), now),
    ];
  } finally {
    await Deno.remove(tree, { recursive: true });
  }
}

const absent = await missing();
if (absent === undefined) {
  const now = await surface(ROOT), problems: string[] = [];
  for (const release of RELEASES) {
    problems.push(...(await check(release, now)).map((it) => `${release.commit}: ${it}`));
  }
  for (const problem of problems.slice(0, SHOWN)) console.error(problem);
  if (problems.length > SHOWN) console.error(`… and ${problems.length - SHOWN} more`);
  if (problems.length > 0) Deno.exitCode = 1;
} else if (Deno.args.includes("--local")) console.log(`SKIPPED, because ${absent} is absent`);
else {
  console.error(`Cannot check compatibility: ${absent} is absent.`);
  Deno.exitCode = 1;
}
