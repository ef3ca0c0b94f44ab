/** Puts a prompt to a command or to a provider. Whatever goes wrong there is a `failure`. */
import { Buffer } from "node:buffer";
import { setTimeout as sleep } from "node:timers/promises";
import { parse, toBytes } from "../../core/json/encoding.ts";
import { dig, isObject, type Json } from "../../core/json/value.ts";
import { MIB } from "../../core/limits.ts";
import { attempt } from "../../core/refusal.ts";
import type { Reviewer } from "../../core/review/result.ts";
import { run, shell } from "../../host/process.ts";
import { scrubber } from "../../host/secrets.ts";
import { withTemporaryFolder } from "../../host/temporary.ts";
import { type Endpoint, type Provider, PROVIDERS } from "./providers.ts";

export type ReviewerReply = Pick<Reviewer, "model" | "tokens" | "failure"> & { reply: string };

export interface AskLimits {
  /** For all tries together. */
  timeoutMs: number;
  signal: AbortSignal;
}

const TRIES = 3, FIRST_WAIT_MS = 500, MAX_BYTES = 8 * MIB;
const CUT_OFF =
  "the reply was cut off by the token limit, which --max-tokens raises for a provider";
const STOPS = new Map<Json, string>([
  ["max_tokens", CUT_OFF],
  ["length", CUT_OFF],
  ["model_context_window_exceeded", CUT_OFF],
  ["refusal", "the model refused"],
  ["content_filter", "the provider's filter withheld the reply"],
]);

function late({ timeoutMs }: AskLimits): string {
  return `gave no answer within ${timeoutMs / 1000} s`;
}

export function askCommand(
  command: string,
  prompt: string,
  limits: AskLimits,
): Promise<ReviewerReply> {
  return withTemporaryFolder("crosscheck-reviewer-", async (cwd) => {
    const how = {
      ...limits,
      cwd,
      input: toBytes(prompt),
      limit: MAX_BYTES,
      tail: { stderr: 4096 },
    };
    const { ending, stdout, stderr } = await run(shell(command), how), decoder = new TextDecoder();
    const reply = decoder.decode(stdout),
      said = scrubber(command)(decoder.decode(stderr)).trim().split("\n").at(-1);
    if (ending.kind === "exited" && ending.code === 0) return { reply };
    const why = "code" in ending
      ? `exited with ${ending.code}`
      : ending.kind === "overflowed"
      ? `printed more than ${MAX_BYTES / MIB} MiB`
      : late(limits);
    return { reply, failure: `the reviewer's command ${why}${said ? `: ${said}` : ""}` };
  });
}

async function bodyOf(response: Response): Promise<Json> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    if ((size += chunk.length) > MAX_BYTES) return null;
    chunks.push(chunk);
  }
  const read = attempt(() => ({ body: parse(Buffer.concat(chunks)) }));
  return "body" in read ? read.body : Buffer.concat(chunks).toString();
}

/** What a server says went wrong, after a colon. It may be nested, flat, in a list or plain text. */
function complaintIn(body: Json | undefined): string {
  if (typeof body === "string") {
    // A page of HTML or broken JSON would only bury the status.
    return /^\s*([<{[]|$)/.test(body) ? "" : `: ${body.trim().replace(/\s+/g, " ")}`;
  }
  if (Array.isArray(body)) return complaintIn(body[0]);
  if (!isObject(body)) return "";
  const { error, errors, message, detail, msg } = body;
  // Beside a message, a flat `error` is only the name of the status.
  const places = isObject(error) ? [error, message] : [message, detail, msg, error, errors];
  return places.map(complaintIn).find(Boolean) ?? "";
}

/** How long the server asks us to wait, in milliseconds, in seconds or until a date. */
function askedWait(headers: Headers): number {
  const after = headers.get("retry-after") ?? "";
  return Number(headers.get("retry-after-ms")) || 1000 * Number(after) ||
    (/[a-z]/i.test(after) ? Date.parse(after) - Date.now() : 0) || 0;
}

function answerIn(body: Json, provider: Provider, host: string): ReviewerReply {
  const read = provider.read(body), model = dig(body, "model");
  if (read === undefined) {
    const failure = `${host} answered with something other than its API's JSON`;
    return { reply: "", failure: failure + complaintIn(body) };
  }
  const { text, stop, tokens } = read, [input, output] = tokens as [number, number];
  const counted = [input, output].every((amount) => Number.isSafeInteger(amount) && amount >= 0);
  return {
    reply: text,
    ...typeof model === "string" && { model },
    tokens: counted ? { input, output } : undefined,
    failure: stop === undefined ? undefined : STOPS.get(stop) ??
      `the model did not finish: its stop reason is ${typeof stop === "string" ? stop : "missing"}`,
  };
}

/** One try. With `waitMs`, another may go better. */
async function post(
  { provider: name, url, model, key, maxTokens }: Endpoint,
  prompt: string,
  signal: AbortSignal,
): Promise<ReviewerReply & { waitMs?: number }> {
  const provider: Provider = PROVIDERS[name],
    messages = [{ role: "user", content: prompt.toWellFormed() }];
  let response: Response, body: Json;
  try {
    response = await fetch(url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...key && { authorization: `Bearer ${key}` },
        ...key && provider.keyHeader && { [provider.keyHeader]: key },
        ...provider.headers,
      },
      body: JSON.stringify({ model, ...provider.limit(maxTokens, url), messages }),
      // The change goes only where the user said.
      redirect: "manual",
      signal,
    });
    body = await bodyOf(response);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const { message } = error.cause instanceof Error ? error.cause : error;
    const why = message.replace(/ \(os error \d+\)/g, "").split(": ").at(-1);
    return { reply: "", failure: `cannot reach ${url.host}: ${why}`, waitMs: 0 };
  }
  const { ok, status, headers } = response;
  if (ok) return answerIn(body, provider, url.host);
  const passing = (status >= 500 || [408, 409, 429].includes(status)) &&
    headers.get("x-should-retry") !== "false" &&
    dig(body, "error", "code") !== "insufficient_quota";
  return {
    reply: "",
    failure: `${url.host} answered ${status}${complaintIn(body)}`,
    waitMs: passing ? askedWait(headers) : undefined,
  };
}

export async function askProvider(
  endpoint: Endpoint,
  prompt: string,
  limits: AskLimits,
): Promise<ReviewerReply> {
  const deadline = performance.now() + limits.timeoutMs;
  const timeout = AbortSignal.timeout(limits.timeoutMs);
  const signal = AbortSignal.any([limits.signal, timeout]);
  try {
    for (let tries = 1;; tries++) {
      const { waitMs, ...asked } = await post(endpoint, prompt, signal);
      if (waitMs === undefined || tries === TRIES) return asked;
      const pause = Math.max(waitMs, FIRST_WAIT_MS * tries);
      if (performance.now() + pause >= deadline) return asked;
      await sleep(pause, undefined, { signal });
    }
  } catch (error) {
    if (!timeout.aborted) throw error;
    return { reply: "", failure: `${endpoint.url.host} ${late(limits)}` };
  }
}
