/** The parts of `check`: each is another command, with options from the settings and the flags. */
import { resolve } from "node:path";
import type { Comparison } from "../api/comparison.ts";
import { SETTINGS_FILE } from "../core/check/explain.ts";
import type { PartName } from "../core/check/receipt.ts";
import type { BundledSide } from "../core/measure/side.ts";
import { CannotRun } from "../host/exit.ts";
import { readDocument } from "../host/input.ts";
import { withoutVariables } from "../host/secrets.ts";
import { keyVariables } from "../observers/reviewers/providers.ts";
import type { ProjectSettings } from "../observers/settings/file.ts";
import { command as replay } from "./commands/replay.ts";
import { review, type ReviewOptions } from "./commands/review.ts";
import { command as run } from "./commands/run.ts";

export interface CheckFlags
  extends Pick<ReviewOptions, "reviewer" | "provider" | "model" | "baseUrl" | "keyEnv" | "intent"> {
  base?: string;
  setup?: string;
  tests?: string;
  python?: string;
  benchmark?: string;
  build?: string;
  read?: string;
  policy?: Uint8Array;
  accept?: boolean;
}

/** What all parts are given. `intended` are the functions that the change has declared to differ. */
export interface PartOptions {
  base: string;
  bundle?: string;
  out?: string;
  intended: string[];
  deliver(result: Comparison, sides: BundledSide[]): void;
}

type Part = (options: PartOptions) => Promise<number>;

/** A path is made to hold in any folder. A bare name is left for the PATH. */
export function absolutePython(python: string | undefined): string | undefined {
  return python?.includes("/") ? resolve(python) : python;
}

/** A flag that names the reviewer replaces the file's reviewer whole. */
function reviewerOf(
  { reviewer: file = {} }: ProjectSettings,
  flags: CheckFlags,
): Parameters<typeof review>[0] | undefined {
  const { command, provider, model, url } = flags.reviewer ?? flags.provider
    ? { model: file.model } as typeof file
    : file;
  const named = {
    reviewer: flags.reviewer ?? command,
    provider: flags.provider ?? provider,
    model: flags.model ?? model,
    baseUrl: flags.baseUrl ?? url,
  };
  if (Object.keys(file).length === 0 && !named.reviewer && !named.provider) return undefined;
  const keyless = command !== undefined || (url !== undefined && flags.baseUrl === undefined);
  return {
    ...named,
    keyless,
    keyEnv: flags.keyEnv,
    intent: flags.intent,
    probe: file.probe ?? true,
  };
}

/** Those that are configured, in the order in which they run. */
export function partsOf(
  settings: ProjectSettings,
  flags: CheckFlags,
): Partial<Record<PartName, Part>> {
  const { setup = settings.setup, tests = settings.tests, accept } = flags;
  const python = flags.python ?? absolutePython(settings.python);
  const benchmark = flags.benchmark ?? settings.benchmark?.command, gate = "regression" as const;
  const { build = settings.benchmark?.build, read = settings.benchmark?.read } = flags;
  const policy = flags.policy ??
    (typeof settings.policy === "string" ? readDocument(settings.policy) : settings.policy);
  const reviewer = reviewerOf(settings, flags);
  // The repository's own commands get no reviewer's key, whichever reviewer the file names.
  const keys = keyVariables(flags.keyEnv);
  const speed = {
    ...{ gate, policy, read, budget: settings.benchmark?.budget, lend: setup === undefined },
    build: [setup, build].filter(Boolean).map((line) => `(${line})`).join(" && ") || undefined,
  };
  return {
    ...settings.behaviour !== false && {
      behaviour: ({ intended: _, ...shared }) =>
        withoutVariables(
          keys,
          async () => await replay.run([], { ...shared, gate, setup, tests, python, accept }),
        ),
    },
    ...benchmark &&
      {
        speed: (shared) =>
          withoutVariables(keys, async () => await run.run([benchmark], { ...shared, ...speed })),
      },
    ...reviewer &&
      {
        review: async (shared) => {
          if (!reviewer.reviewer === !(reviewer.provider && reviewer.model)) {
            throw new CannotRun(
              `the reviewer in ${SETTINGS_FILE} needs either a command, or a provider and a model`,
            );
          }
          return await review({ ...shared, ...reviewer, python, probeIfAny: true });
        },
      },
  };
}
