/** The `review ingest` command, and the end that it shares with `review`. */
import { dirname } from "node:path";
import {
  ingestedReviewer,
  type IngestOptions,
  readPack,
  REVIEW_INGEST,
  reviewed,
} from "../../api/review.ts";
import { canonicalText } from "../../core/json/writer.ts";
import type { ParametersOf } from "../../core/parameters.ts";
import { within } from "../../core/refusal.ts";
import type { Pack } from "../../core/review/pack.ts";
import {
  maskedReply,
  type ReviewInputs,
  reviewInputsOf,
  reviewOf,
} from "../../core/review/result.ts";
import type { KnownSecret } from "../../core/secrets/known.ts";
import { scrubberOf } from "../../core/secrets/scrub.ts";
import { readDocument } from "../../host/input.ts";
import { requirePermissions } from "../../host/probe.ts";
import { secretsAtHand } from "../../host/secrets.ts";
import { readPlan } from "../../observers/behaviour/plan.ts";

import type { Probing } from "../../observers/reviewers/probes.ts";
import { checkProbing, withProbes } from "../../observers/reviewers/review.ts";
import type { Command } from "../command.ts";
import { conclude } from "../ending.ts";
import { REPORT, type ReportOptions } from "../present.ts";

export interface ResultOptions
  extends Pick<IngestOptions, "model" | "gate">, Omit<ReportOptions, "all"> {
  pack?: string;
  probe?: boolean;
  intended?: string[];
  plan?: string;
  python?: string;
  bundle?: string;
}

export const RESULT: ParametersOf<ResultOptions> = {
  pack: { kind: "text", help: "the pack that review pack wrote" },
  model: REVIEW_INGEST.parameters.model,
  gate: REVIEW_INGEST.parameters.gate,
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

/** How to run the probes, if they are asked for. */
export async function probingOf(pack: Pack, options: ResultOptions): Promise<Probing | undefined> {
  if (!options.probe) return undefined;
  requirePermissions("--probe runs programs");
  const { intended, python, plan: path } = options;
  const flags = Object.entries({ plan: path, python })
    .flatMap(([name, value]) => value === undefined ? [] : [`--${name}`, value]);
  const probing: Probing = { intended, python, ...flags.length > 0 && { flags } };
  if (path !== undefined) {
    probing.plan = { ...readPlan(readDocument(path), path), folder: dirname(path) };
    probing.ownFiles = [path];
  }
  await checkProbing(pack, probing);
  return probing;
}

/** Runs the probes if asked to, masks secrets, and reports. Gives the exit code. */
export async function report(
  pack: Pack,
  inputs: ReviewInputs,
  probing: Probing | undefined,
  known: KnownSecret[],
  options: ResultOptions,
): Promise<number> {
  const review = reviewOf(
    probing
      ? await withProbes(pack, inputs, probing, known)
      : maskedReply(inputs, scrubberOf(known)),
  );
  return await conclude(reviewed(review), [], [canonicalText(pack)], options);
}

export const command: Command<ResultOptions & IngestOptions> = {
  about: `${REVIEW_INGEST.summary}.`,
  operands: [1, 1],
  parameters: { ...REVIEW_INGEST.parameters, ...RESULT, pack: { ...RESULT.pack, required: true } },
  epilogue: `Example:
  deno run -R cli.ts review ingest examples/review/reply.txt --pack examples/review/pack.json

${EXITS}`,
  reads: (paths, { pack, plan }) => [paths, pack!, plan ?? []].flat(),
  async run([path], options): Promise<number> {
    const pack = packAt(options.pack!), reply = readDocument(path!);
    const inputs = reviewInputsOf(pack, reply, ingestedReviewer(options), options.gate);
    const probing = await probingOf(pack, options);
    return await report(pack, inputs, probing, secretsAtHand(), options);
  },
};
