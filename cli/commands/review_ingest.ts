/** The `review ingest` command, and the end that it shares with `review`. */
import { dirname, resolve } from "node:path";
import { CROSSCHECK } from "../../api/crosscheck.ts";
import { BUNDLE_SCHEMA } from "../../api/documents.ts";
import { sourceOf } from "../../api/read/source.ts";
import {
  groundsOf,
  type IngestOptions,
  readPack,
  REVIEW_INGEST,
  reviewed,
} from "../../api/review.ts";
import { finish } from "../../api/work.ts";
import { parse } from "../../core/json/encoding.ts";
import { digest, fileText } from "../../core/json/writer.ts";
import type { ParametersOf } from "../../core/parameters.ts";
import { Refusal, within } from "../../core/refusal.ts";
import { checkReplayReceipt } from "../../core/replay/check.ts";
import { recordingText } from "../../core/replay/recording.ts";
import type { Pack } from "../../core/review/pack.ts";
import { type Grounds, probesOf, reviewOf } from "../../core/review/result.ts";
import { asObject } from "../../core/shape.ts";
import { CannotRun } from "../../host/exit.ts";
import { requirePermissions } from "../../host/probe.ts";
import { interruptible } from "../../host/signals.ts";
import { inform } from "../../host/terminal.ts";
import { openRepository } from "../../host/trees.ts";
import { readPlan } from "../../observers/behaviour/plan.ts";
import {
  checkPlan,
  checkProbeable,
  type Probing,
  runProbes,
} from "../../observers/reviewers/probes.ts";
import type { Command } from "../command.ts";
import { readDocument } from "../input.ts";
import { checkPlaces, emit, guardInputs, isFile } from "../output.ts";
import { present, REPORT, type ReportOptions } from "../present.ts";
import { checkPython } from "../python.ts";
import { keysAtHand } from "./review_pack.ts";

export interface ResultOptions extends IngestOptions, Omit<ReportOptions, "all"> {
  pack?: string;
  probe?: boolean;
  intended?: string[];
  plan?: string;
  python?: string;
  bundle?: string;
}

export const RESULT: ParametersOf<ResultOptions> = {
  pack: { kind: "text", help: "the pack that review pack wrote" },
  ...REVIEW_INGEST.parameters,
  probe: { kind: "switch", help: "run the reviewer's probes on base and head (needs -A)" },
  intended: {
    kind: "list",
    value: "NAME",
    needs: "probe",
    help: "this function is meant to differ",
  },
  plan: {
    kind: "text",
    needs: "probe",
    help: "replay's plan: which inputs are valid, and how to compare",
  },
  python: {
    kind: "text",
    value: "PATH",
    needs: "probe",
    help: "the interpreter, python3 by default",
  },
  ...REPORT,
  bundle: { kind: "text", help: "write the pack and the result to FILE" },
};

export const EXITS =
  "Exits 3 if a difference reproduced, 4 if the review is incomplete or needs a person, and else 0.";

export function packAt(path: string): Pack {
  const bytes = readDocument(path);
  return within(path, () => readPack(bytes));
}

function probingOf({ intended, python, plan: path }: ResultOptions): Probing {
  const flags = Object.entries({ plan: path, python })
    .flatMap(([name, value]) => value === undefined ? [] : [`--${name}`, value]);
  const probing = { intended, python, ...flags.length > 0 && { flags } };
  if (path === undefined) return probing;
  const plan = { ...readPlan(readDocument(path), path), folder: dirname(path) };
  return { ...probing, plan, ownFiles: [path] };
}

/** Refuses now what would fail after the reviewer has done its work. Gives how to probe, if at all. */
export async function checkAhead(
  pack: Pack,
  inputs: string[],
  options: ResultOptions,
): Promise<Probing | undefined> {
  const { out, bundle } = options;
  if (bundle === "-" || (bundle && isFile(out) && resolve(bundle) === resolve(out))) {
    throw new CannotRun("--bundle needs a file of its own");
  }
  checkPlaces([out, bundle].filter(isFile));
  await guardInputs(bundle ?? "-", inputs, "--bundle");
  if (!options.probe) return undefined;
  requirePermissions("--probe runs programs");
  await checkProbeable(await openRepository("."), pack);
  checkPython(options.python);
  const probing = probingOf(options);
  await interruptible("interrupted; nothing was written", (signal) => checkPlan(probing, signal));
  return probing;
}

function probed(
  pack: Pack,
  grounds: Grounds,
  probing: Probing,
): Promise<Grounds> {
  return interruptible("interrupted; nothing was written", async (signal) => {
    const repository = await openRepository(".", signal), probes = probesOf(reviewOf(grounds));
    const { runs, recordings } = await runProbes(repository, pack, probes, probing);
    if (recordings.length === 0) return { ...grounds, runs };
    const result = finish(CROSSCHECK.run(recordings.map(recordingText).map(sourceOf), {}));
    if (result.verdict === "INVALID") throw new Refusal(result.reason, result.hint);
    return { ...grounds, runs, replay: checkReplayReceipt(asObject(parse(result.text), "replay")) };
  });
}

/** Runs the probes if asked to, and reports. Gives the exit code. */
export async function conclude(
  pack: Pack,
  grounds: Grounds,
  options: ResultOptions & { keyEnv?: string },
  probing?: Probing,
): Promise<number> {
  const review = reviewOf(probing ? await probed(pack, grounds, probing) : grounds);
  // A probe gets no key, but a function that reads files can find one.
  const outcomes = probing && fileText({ runs: review.runs, replay: review.replay });
  if (outcomes && keysAtHand(options.keyEnv).some((key) => outcomes.includes(key))) {
    throw new CannotRun("a probe's outcome holds a provider's key, so nothing was written");
  }
  const code = present(reviewed(review), [], options);
  if (options.bundle !== undefined) {
    const body = { schema: BUNDLE_SCHEMA, receipt: review, sides: [pack] }, hash = digest(body);
    emit(fileText({ ...body, hash }), options.bundle);
    inform(`Bundled in ${options.bundle}; hash ${hash}`);
  }
  return code;
}

export const command: Command<ResultOptions> = {
  about: `${REVIEW_INGEST.summary}.`,
  operands: [1, 1],
  parameters: { ...RESULT, pack: { ...RESULT.pack, required: true } },
  epilogue: `Example:
  deno run -R cli.ts review ingest examples/review/reply.txt --pack examples/review/pack.json

${EXITS}`,
  reads: (paths, { pack, plan }) => [paths, pack!, plan ?? []].flat(),
  async run([path], options): Promise<number> {
    const { model, gate } = options, pack = packAt(options.pack!), reply = readDocument(path!);
    const inputs = [path!, options.pack!, options.plan ?? []].flat();
    const probing = await checkAhead(pack, inputs, options);
    return await conclude(
      pack,
      groundsOf(pack, reply, { via: "ingest", model }, gate),
      options,
      probing,
    );
  },
};
