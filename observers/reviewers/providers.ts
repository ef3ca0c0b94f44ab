/** What each provider's API is sent, and how its answer is read. */
import { dig, type Json } from "../../core/json/value.ts";
import { CannotRun } from "../../host/exit.ts";
import { mayUse } from "../../host/permissions.ts";

/** What an answer holds. `stop` is why the model stopped, unless it simply finished. */
export interface Completion {
  text: string;
  stop?: Json;
  tokens: [input: Json | undefined, output: Json | undefined];
}

export interface Provider {
  baseUrl: string;
  /** What follows the base URL. */
  path: string;
  keyEnv: string;
  headers?: Record<string, string>;
  /** A header that takes the key too, for the servers that follow an earlier version of the API. */
  keyHeader?: string;
  /** The request's member that limits the reply's length, given the user's limit if there is one. */
  limit(maxTokens: number | undefined, url: URL): object;
  /** `undefined` if `body` is not an answer of this API. */
  read(body: Json): Completion | undefined;
}

export const PROVIDERS = {
  anthropic: {
    baseUrl: "https://api.anthropic.com",
    path: "/v1/messages",
    keyEnv: "ANTHROPIC_API_KEY",
    headers: { "anthropic-version": "2026-10-21" },
    keyHeader: "x-api-key",
    // This API requires a limit.
    limit: (maxTokens = 16_000): object => ({ max_tokens: maxTokens }),
    read(body): Completion | undefined {
      const content = dig(body, "content"), stop = dig(body, "stop_reason") ?? null;
      if (!Array.isArray(content)) return undefined;
      // What a cache held is counted apart.
      const input = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"]
        .map((name) => dig(body, "usage", name)).filter((it) => typeof it === "number");
      return {
        text: content.map((block) => dig(block, "type") === "text" ? dig(block, "text") : "").join(
          "",
        ),
        stop: stop === "end_turn" ? undefined : stop,
        tokens: [
          input.length > 0 ? input.reduce((sum, each) => sum + each) : undefined,
          dig(body, "usage", "output_tokens"),
        ],
      };
    },
  },
  openai: {
    baseUrl: "https://api.openai.com/v1",
    path: "/chat/completions",
    keyEnv: "OPENAI_API_KEY",
    // OpenAI's newer models refuse the old name, and most servers that follow it know no other.
    limit: (maxTokens, { hostname }): object => ({
      [/\.(openai|azure)\.com$/.test(hostname) ? "max_completion_tokens" : "max_tokens"]: maxTokens,
    }),
    read(body): Completion | undefined {
      const choices = dig(body, "choices"), choice = Array.isArray(choices) ? choices[0] : null;
      if (!dig(choice, "message")) return undefined;
      const refusal = dig(choice, "message", "refusal"),
        stop = dig(choice, "finish_reason") ?? null;
      const text = refusal || dig(choice, "message", "content");
      return {
        text: typeof text === "string" ? text : "",
        stop: refusal ? "refusal" : stop === "stop" ? undefined : stop,
        tokens: [dig(body, "usage", "prompt_tokens"), dig(body, "usage", "completion_tokens")],
      };
    },
  },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof PROVIDERS;

export interface Endpoint {
  provider: ProviderName;
  url: URL;
  model: string;
  key?: string;
  maxTokens?: number;
}

/** Where to send the prompt, and the key for it from the environment. */
export function endpointOf(
  provider: ProviderName,
  { model, baseUrl, keyEnv, maxTokens }: {
    model?: string;
    baseUrl?: string;
    keyEnv?: string;
    maxTokens?: number;
  },
): Endpoint {
  const usual = PROVIDERS[provider], url = URL.parse(baseUrl ?? usual.baseUrl);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new CannotRun("--base-url must start with http:// or https://, and hold no password");
  }
  url.pathname = url.pathname.replace(/\/+$/, "") + usual.path;
  if (!mayUse({ name: "net", host: url.host })) {
    throw new CannotRun(`cannot reach ${url.host}: Deno needs permission. Run it with -A`);
  }
  const name = keyEnv ?? usual.keyEnv, key = Deno.env.get(name)?.trim() || undefined;
  // A server of the user's own may want no key.
  if (key === undefined && (keyEnv !== undefined || url.host === new URL(usual.baseUrl).host)) {
    throw new CannotRun(`there is no key: set ${name}, or name another variable with --key-env`);
  }
  if (/[^!-~]/.test(key ?? "")) throw new CannotRun(`${name} holds a character that no key has`);
  return { provider, url, model: model!, key, maxTokens };
}

/** Every variable that may hold a reviewer's key. */
export function keyVariables(keyEnv: string | undefined): string[] {
  return [...Object.values(PROVIDERS).map((it) => it.keyEnv), keyEnv ?? []].flat();
}
