/** The `review` command: pack, prompt, reviewer and result in one step. */
import { groundsOf } from "../../api/review.ts";
import { flagOf } from "../../core/parameters.ts";
import { PROMPT_VERSION, promptOf } from "../../core/review/prompt.ts";
import type { Reviewer } from "../../core/review/result.ts";
import { clipped } from "../../core/wording.ts";
import { BadUsage, CannotRun } from "../../host/exit.ts";
import { requirePermissions } from "../../host/probe.ts";
import { interruptible } from "../../host/signals.ts";
import { askCommand, askProvider, type Endpoint } from "../../observers/reviewers/ask.ts";
import { type ProviderName, PROVIDERS } from "../../observers/reviewers/providers.ts";
import type { Command } from "../command.ts";
import {
  checkAhead,
  conclude,
  EXITS,
  packAt,
  RESULT,
  type ResultOptions,
} from "./review_ingest.ts";
import { gather, keysAtHand, PACK, packInputs, type PackOptions } from "./review_pack.ts";

interface Options extends PackOptions, ResultOptions {
  reviewer?: string;
  provider?: ProviderName;
  baseUrl?: string;
  keyEnv?: string;
  timeout?: number;
}

const DEFAULT_SECONDS = 600, LONGEST_FAILURE = 400;

function endpointOf(provider: ProviderName, { model, baseUrl, keyEnv }: Options): Endpoint {
  const usual = PROVIDERS[provider], url = URL.parse(baseUrl ?? usual.baseUrl);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new CannotRun("--base-url must start with http:// or https://, and hold no password");
  }
  url.pathname = url.pathname.replace(/\/+$/, "") + usual.path;
  if (Deno.permissions.querySync({ name: "net", host: url.host }).state !== "granted") {
    throw new CannotRun(`cannot reach ${url.host}: Deno needs permission. Run it with -A`);
  }
  const name = keyEnv ?? usual.keyEnv, key = Deno.env.get(name)?.trim() || undefined;
  // A server of the user's own may want no key.
  if (key === undefined && (keyEnv !== undefined || url.host === new URL(usual.baseUrl).host)) {
    throw new CannotRun(`there is no key: set ${name}, or name another variable with --key-env`);
  }
  if (/[^!-~]/.test(key ?? "")) throw new CannotRun(`${name} holds a character that no key has`);
  return { provider, url, model: model!, key };
}

function inputsOf(options: Options): string[] {
  return [...packInputs(options), options.pack ?? [], options.plan ?? []].flat();
}

async function run(_: string[], options: Options): Promise<number> {
  const { reviewer: line, provider, timeout = DEFAULT_SECONDS } = options;
  if ((line === undefined) === (provider === undefined)) {
    throw new BadUsage("name the reviewer with one of --reviewer and --provider");
  }
  const stray = options.pack && Object.entries(PACK).find(([name]) => name in options);
  if (stray) throw new CannotRun(`${flagOf(...stray)} cannot change the pack that --pack names`);
  requirePermissions("review runs programs");
  const endpoint = provider && endpointOf(provider, options), keys = keysAtHand(options.keyEnv);
  const pack = options.pack === undefined ? await gather(options, keys) : packAt(options.pack);
  const probing = await checkAhead(pack, inputsOf(options), options);

  const prompt = promptOf(pack), began = performance.now();
  // A pack that was made earlier was not searched for this key.
  if (keys.some((key) => prompt.includes(key))) {
    throw new CannotRun("the pack holds a provider's key. Remove it, and pack the change again");
  }
  const asked = await interruptible("interrupted; nothing was written", (signal) => {
    const limits = { timeoutMs: Math.ceil(1000 * timeout), signal };
    return endpoint ? askProvider(endpoint, prompt, limits) : askCommand(line!, prompt, limits);
  });
  const keyless = (text: string): string =>
    keys.reduce((rest, key) => rest.replaceAll(key, "[key]"), text);
  const { reply, failure, tokens, model = options.model } = asked;
  const reviewer: Reviewer = {
    via: provider ?? "command",
    model: model && keyless(model),
    prompt: PROMPT_VERSION,
    tokens,
    ms: Math.round(performance.now() - began),
    failure: failure && clipped(keyless(failure), LONGEST_FAILURE),
  };
  return await conclude(
    pack,
    groundsOf(pack, keyless(reply), reviewer, options.gate),
    options,
    probing,
  );
}

export const command: Command<Options> = {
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
    timeout: {
      kind: "count",
      value: "SECONDS",
      accepts: ["above 0 and at most a day", { test: (text) => +text > 0 && +text <= 86_400 }],
      help: `the reviewer's time, retries included, ${DEFAULT_SECONDS} by default`,
    },
    ...RESULT,
  },
  epilogue: `Examples:
  deno run -A cli.ts review --diff main --reviewer "my-model --quiet" --probe
  deno run -A cli.ts review --staged --provider openai --model NAME --base-url http://localhost:8080/v1

Nothing is sent anywhere without --provider. For separate steps, see review pack, review prompt and
review ingest.
${EXITS}`,
  reads: (_, options) => inputsOf(options),
  run,
};
