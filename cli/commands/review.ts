/** The `review` command: pack, prompt, reviewer and result in one step. */
import { flagOf, seconds, wholeNumber } from "../../core/parameters.ts";
import { promptOf } from "../../core/review/prompt.ts";
import { probesOf, reviewInputsOf, reviewOf } from "../../core/review/result.ts";
import { shapedSecrets } from "../../core/secrets/find.ts";
import { secretsOfVariable } from "../../core/secrets/known.ts";
import { finderOf } from "../../core/secrets/scrub.ts";
import { BadUsage, CannotRun } from "../../host/exit.ts";
import { requirePermissions } from "../../host/probe.ts";
import { secretsAtHand, secretVariables, withoutVariables } from "../../host/secrets.ts";
import {
  endpointOf,
  keyVariables,
  type ProviderName,
  PROVIDERS,
} from "../../observers/reviewers/providers.ts";
import { askReviewer } from "../../observers/reviewers/review.ts";
import type { Command } from "../command.ts";
import { EXITS, packAt, probingOf, report, RESULT, type ResultOptions } from "./review_ingest.ts";
import { gather, PACK, packInputs, type PackOptions } from "./review_pack.ts";

export interface ReviewOptions extends PackOptions, ResultOptions {
  reviewer?: string;
  provider?: ProviderName;
  baseUrl?: string;
  keyEnv?: string;
  maxTokens?: number;
  timeout?: number;
}

const DEFAULT_SECONDS = 600;

/** How `check` has a review done. */
interface Composed {
  /** Set if only a file of the repository names the reviewer's address or command, which then gets no key. */
  keyless?: boolean;
  /** Set if a reply with no probe leaves nothing unchecked. */
  probeIfAny?: boolean;
}

export async function review(options: ReviewOptions & Composed): Promise<number> {
  const { reviewer: line, provider, timeout = DEFAULT_SECONDS } = options;
  if ((line === undefined) === (provider === undefined)) {
    throw new BadUsage("name the reviewer with one of --reviewer and --provider");
  }
  const stray = options.pack && Object.entries(PACK).find(([name]) => name in options);
  if (stray) throw new CannotRun(`${flagOf(...stray)} cannot change the pack that --pack names`);
  requirePermissions("review runs programs");
  const endpoint = provider && endpointOf(provider, options);
  // The provider's key is a secret whatever its variable is called.
  const known = [
    ...secretsAtHand(line ?? ""),
    ...secretsOfVariable("API_KEY", endpoint?.key ?? ""),
  ];
  const pack = options.pack === undefined ? await gather(options, known) : packAt(options.pack);
  // A pack that was made elsewhere was not searched for these secrets, and masking would change its hash.
  const prompt = options.pack === undefined ? "" : promptOf(pack);
  if ([...finderOf(known)(prompt), ...shapedSecrets(prompt)].length > 0) {
    throw new CannotRun("the pack holds a secret. Pack the change again, which masks it");
  }
  const keys = keyVariables(options.keyEnv), { model, gate } = options;
  const probing = await withoutVariables(keys, () => probingOf(pack, options));
  const whom = endpoint ? { ...endpoint, key: options.keyless ? undefined : endpoint.key } : line!;
  const { reply, reviewer } = await withoutVariables(
    options.keyless ? [...secretVariables(), ...keys] : [],
    () => askReviewer(pack, whom, { model, timeout }),
  );
  const inputs = reviewInputsOf(pack, reply, reviewer, gate);
  const isIdle = options.probeIfAny && probesOf(reviewOf(inputs)).length === 0;
  return await withoutVariables(
    keys,
    () => report(pack, inputs, isIdle ? undefined : probing, known, options),
  );
}

export const command: Command<ReviewOptions> = {
  about: "Have a model that sees nothing else review a change, and run what it suspects.",
  operands: [0, 0],
  parameters: {
    ...PACK,
    reviewer: {
      kind: "text",
      value: "COMMAND",
      help: "a shell command that reads the prompt and prints the reply, run in an empty folder",
    },
    provider: {
      kind: "text",
      value: "NAME",
      choices: Object.keys(PROVIDERS),
      needs: "model",
      help: "send the prompt to this API",
    },
    baseUrl: {
      kind: "text",
      value: "URL",
      needs: "provider",
      help: "another server with that API",
    },
    keyEnv: {
      kind: "text",
      value: "VAR",
      needs: "provider",
      accepts: ["the name of a variable", /^[A-Za-z_]\w*$/],
      help: "the variable that holds the key, if not ANTHROPIC_API_KEY or OPENAI_API_KEY",
    },
    maxTokens: {
      ...wholeNumber(
        1,
        1e9,
        "the longest reply, thinking included; for anthropic 16000 by default",
      ),
      needs: "provider",
    },
    timeout: seconds(`the reviewer's time, retries included, ${DEFAULT_SECONDS} by default`),
    ...RESULT,
  },
  epilogue: `Examples:
  deno run -A cli.ts review --diff main --reviewer "my-model --quiet" --probe
  deno run -A cli.ts review --staged --provider openai --model NAME --base-url http://localhost:8080/v1

Nothing is sent anywhere without --provider. For separate steps, see review pack, review prompt and
review ingest.
${EXITS}`,
  reads: (_, options) => [...packInputs(options), options.pack ?? [], options.plan ?? []].flat(),
  run: (_, options) => review(options),
};
