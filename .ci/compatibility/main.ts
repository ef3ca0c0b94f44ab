/** Checks that what the released commit made still verifies, and that what it offered is still there. */
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as today from "../../mod.ts";
import { type Kind, type Library, type Stored, storedEvidence } from "./evidence.ts";
import { output, surface } from "./surface.ts";

const RELEASED = "0009bc7";
const ROOT = join(import.meta.dirname!, "../..");
const INPUTS = ["../shared/cases", "../shared/data", "examples"];

/** About four fifths of what the inputs give. Fewer means that this check has gone blind. */
const AT_LEAST: Record<Kind, number> = {
  "bundle": 1800,
  "bundle of sealed sides": 175,
  "report": 1900,
  "dual receipt": 90,
  "Lean receipt": 1,
  "sealed file": 70,
  "sealed file with a context": 170,
  "signature": 580,
};
const SURFACE_AT_LEAST = 450;
const SHOWN = 20;

/** What the check needs and does not have. */
async function missing(): Promise<string | undefined> {
  for (const folder of INPUTS) {
    if (!await Deno.stat(join(ROOT, folder)).catch(() => false)) return folder;
  }
  return await output(ROOT, "git", "cat-file", "-e", `${RELEASED}^{commit}`)
    .then(() => undefined, () => `commit ${RELEASED}`);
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

function checkEvidence(released: Library, folders: string[]): string[] {
  const problems: string[] = [];
  const counts = new Map(Object.keys(AT_LEAST).map((kind) => [kind, { made: 0, older: 0 }]));
  for (const stored of storedEvidence(released, folders)) {
    const count = counts.get(stored.kind)!, result = recheck(stored);
    count.made++;
    if (typeof result === "string") problems.push(`${stored.kind} of ${stored.from}: ${result}`);
    else if (result.some((note) => /\bedition 1\b/.test(note))) count.older++;
  }
  console.log(`${`Made by ${RELEASED}`.padEnd(28)} count  only under edition 1`);
  for (const [kind, { made, older }] of counts) {
    console.log(`${kind.padEnd(28)}${String(made).padStart(6)}${String(older).padStart(22)}`);
    const least = AT_LEAST[kind as Kind];
    if (made < least) problems.unshift(`${kind}: only ${made} were made, not ${least} or more`);
  }
  return problems;
}

async function checkSurface(released: string): Promise<string[]> {
  const [then, now] = await Promise.all([surface(released), surface(ROOT)]);
  console.log(`${then.size} exports, commands, flags, routes and fields were released.`);
  const problems = [...then.difference(now)].map((name) => `gone: ${name}`);
  if (then.size < SURFACE_AT_LEAST) problems.push("too little of the released surface was found");
  return problems;
}

async function check(): Promise<string[]> {
  const folder = await Deno.makeTempDir({ prefix: "crosscheck-released-" });
  try {
    await output(ROOT, "git", "archive", "--output", join(folder, "tree.tar"), RELEASED);
    await output(folder, "tar", "-xf", "tree.tar");
    const released: Library = await import(pathToFileURL(join(folder, "mod.ts")).href);
    const folders = INPUTS.map((name) => join(name === "examples" ? folder : ROOT, name));
    return [...await checkSurface(folder), ...checkEvidence(released, folders)];
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

const absent = await missing();
if (absent === undefined) {
  const problems = await check();
  for (const problem of problems.slice(0, SHOWN)) console.error(problem);
  if (problems.length > SHOWN) console.error(`… and ${problems.length - SHOWN} more`);
  if (problems.length > 0) Deno.exitCode = 1;
} else if (Deno.args.includes("--local")) console.log(`SKIPPED, because ${absent} is absent`);
else {
  console.error(`Cannot check compatibility: ${absent} is absent.`);
  Deno.exitCode = 1;
}
