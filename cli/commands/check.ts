/** The `check` command. It runs `replay`, `run` and `review`, and joins their results. */
import { join, resolve } from "node:path";
import { checked, checkSummary, type PartResults } from "../../api/check.ts";
import { type Comparison, explained, explanationOf } from "../../api/comparison.ts";
import { CROSSCHECK } from "../../api/crosscheck.ts";
import { writeBundle } from "../../core/bundle.ts";
import { SETTINGS_FILE } from "../../core/check/explain.ts";
import { type CheckPart, checkReceiptOf, type PartName, PARTS } from "../../core/check/receipt.ts";
import { parse } from "../../core/json/encoding.ts";
import { canonicalText } from "../../core/json/writer.ts";
import type { BundledSide } from "../../core/measure/side.ts";
import type { ReplayReceipt } from "../../core/replay/receipt.ts";
import { shellPath } from "../../core/shell.ts";
import { BadUsage, CannotRun } from "../../host/exit.ts";
import { mergeBase, openRepository } from "../../host/git.ts";
import { requirePermissions } from "../../host/probe.ts";
import { Interrupted } from "../../host/signals.ts";
import { inform, writeAll } from "../../host/terminal.ts";
import { isUnchanged } from "../../host/trees.ts";
import { settingsChanged, settingsFolder, settingsHere } from "../../observers/settings/file.ts";
import { branchOrRemote, guessBase } from "../../observers/settings/guess.ts";
import { workflowCommand } from "../../report/annotations.ts";
import { absolutePython, type CheckFlags, partsOf } from "../check_parts.ts";
import type { Command } from "../command.ts";
import { conclude } from "../ending.ts";
import { isFile } from "../output.ts";
import { REPORT, type ReportOptions } from "../present.ts";
import { command as replay } from "./replay.ts";
import { command as review } from "./review.ts";

interface Options extends CheckFlags, Omit<ReportOptions, "all"> {
  only?: string[];
  annotations?: boolean;
  bundle?: string;
}

/** What the parts that have run came to. */
interface Gathered {
  parts: CheckPart[];
  results: PartResults;
  /** The bundle of each, if one is asked for. */
  bundles: string[];
}

function acceptedIn({ behaviour }: PartResults): string[] {
  const functions = behaviour ? (parse(behaviour.text) as ReplayReceipt).functions : [];
  return functions.filter(({ status }) => status === "accepted").map(({ name }) => name);
}

/** A part that cannot run fails the check, and the others still run. If none can, neither can the command. */
async function runParts(
  chosen: ReturnType<typeof partsOf>,
  base: string,
  { bundle, out }: Options,
): Promise<Gathered> {
  const gathered: Gathered = { parts: [], results: {}, bundles: [] }, all = Object.entries(chosen);
  for (const [key, part] of all) {
    const name = key as PartName;
    const deliver = (result: Comparison, sides: BundledSide[]): void => {
      if (result.verdict === "INVALID") throw new CannotRun(result.reason);
      if (bundle) gathered.bundles.push(canonicalText(parse(writeBundle(result.text, sides).text)));
      gathered.results[name] = result;
      gathered.parts.push({
        name,
        verdict: result.verdict,
        passed: result.passed,
        hash: result.hash,
      });
    };
    inform(`Checking ${name} against ${base}`);
    await part({ base, bundle, out, deliver, intended: acceptedIn(gathered.results) }).catch(
      (error) => {
        if (!(error instanceof CannotRun) || error instanceof Interrupted) throw error;
        gathered.parts.push({
          name,
          verdict: "INCOMPARABLE",
          passed: false,
          reason: error.message,
        });
      },
    );
  }
  if (Object.keys(gathered.results).length > 0) return gathered;
  throw new CannotRun(gathered.parts.map(({ reason }) => reason).join("; "));
}

async function run(_: string[], given: Options): Promise<number> {
  requirePermissions("check runs programs");
  const stranger = given.only?.find((name) => !PARTS.includes(name as PartName));
  if (stranger) throw new BadUsage(`--only must be one of ${PARTS.join(", ")}, not ${stranger}`);
  // The settings' commands run in their own folder, so the user's paths are settled first.
  const [out, bundle] = [given.out, given.bundle].map((path) =>
    isFile(path) ? resolve(path) : path
  );
  const options = { ...given, out, bundle, python: absolutePython(given.python) };
  const here = await openRepository(".");
  Deno.chdir(join(here.top, settingsFolder(here)));
  const repository = await openRepository("."), settings = settingsHere();
  const named = options.base ?? settings.base ?? await guessBase(repository);
  if (named === undefined) {
    throw new CannotRun(`no branch has a usual name: give --base, or set base in ${SETTINGS_FILE}`);
  }
  const base = await branchOrRemote(repository, named);
  const start = await mergeBase(repository, base, "HEAD"),
    isIdle = await isUnchanged(repository, start);
  const configured = Object.entries(partsOf(settings, options));
  const absent = options.only?.find((name) => !configured.some(([other]) => other === name));
  if (absent || configured.length === 0) {
    throw new CannotRun(`neither ${SETTINGS_FILE} nor a flag sets up ${absent ?? "any check"}`);
  }
  // With no change there is nothing to time or to review, which the replay says.
  const chosen = isIdle
    ? { behaviour: partsOf({ ...settings, behaviour: true }, options).behaviour }
    : Object.fromEntries(configured.filter(([name]) => options.only?.includes(name) ?? true));
  const { parts, results, bundles } = await runParts(chosen, base, options);
  const receipt = checkReceiptOf(parts, await settingsChanged(repository, start, settings));
  const result = checked(receipt, results), whole = explanationOf(result, {});
  const lines = options.annotations ? whole.annotations!.map(workflowCommand) : [];
  writeAll(Deno.stderr, new TextEncoder().encode(lines.join("")));
  const recompute = isFile(given.bundle) ? () => `verify ${shellPath(given.bundle!)}` : undefined;
  const reword = () =>
    explained({ ...result, text: checkSummary(receipt, results) }, () => whole, recompute);
  return await conclude(result, [], bundles, { ...options, reword });
}

const { reviewer, provider, model, baseUrl, keyEnv, intent } = review.parameters;

export const command: Command<Options> = {
  about:
    `Check the working tree against its base, as ${SETTINGS_FILE} says: its behaviour, its speed and a review.`,
  operands: [0, 0],
  parameters: {
    base: { kind: "text", value: "REV", help: "the branch that the change will be merged into" },
    accept: {
      ...replay.parameters.accept,
      help: "write what differs or is unchecked to a file to commit",
    },
    only: { kind: "list", value: "PART", help: `run only this check, of ${PARTS.join(", ")}` },
    setup: { ...replay.parameters.setup, help: "install or build, once in each side's tree" },
    tests: { ...replay.parameters.tests, help: "run each side's tests on both sides' source" },
    python: { ...replay.parameters.python, help: "the interpreter, by default the project's own" },
    benchmark: { kind: "text", value: "COMMAND", help: "time this on both sides" },
    build: {
      kind: "text",
      value: "COMMAND",
      help: "run this once in each tree before the benchmark",
    },
    read: {
      kind: "text",
      value: "stdout|FILE",
      help: "take the metrics that the benchmark reports",
    },
    policy: { ...CROSSCHECK.parameters.policy, help: "the benchmark's tolerances" },
    ...{ reviewer, model, intent },
    // The file may give what these need.
    provider: { ...provider, needs: undefined },
    baseUrl: { ...baseUrl, needs: undefined },
    keyEnv: { ...keyEnv, needs: undefined },
    annotations: { kind: "switch", help: "also mark the changed lines in GitHub Actions" },
    ...REPORT,
    format: { ...REPORT.format, help: "text by default; json lists each problem with its place" },
    bundle: { kind: "text", help: "write all the evidence to FILE, for verify" },
  },
  epilogue:
    `Flags win over the file. An address or a reviewer's command that only the file names gets no key.

Examples:
  deno run -A cli.ts check
  deno run -A cli.ts check --accept

Exits 0 if every check passes, 3 for a difference or a slowdown, and 4 if too little was checked.`,
  reads: () => [SETTINGS_FILE],
  run,
};
