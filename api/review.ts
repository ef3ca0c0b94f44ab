/** The pure steps of a review: a pack's prompt, and the result of a reply. */
import { type Edition, NEWEST } from "../core/edition.ts";
import { type Input, parse, textOf } from "../core/json/encoding.ts";
import { fileText } from "../core/json/writer.ts";
import { checkOptions, seconds, wholeNumber } from "../core/parameters.ts";
import { type Invalid, invalid, within } from "../core/refusal.ts";
import { explainReview, verdictOf } from "../core/review/explain.ts";
import { checkPack, type Pack } from "../core/review/pack.ts";
import { promptOf } from "../core/review/prompt.ts";
import {
  maskedReply,
  type Review,
  type Reviewer,
  reviewInputsOf,
  reviewOf,
} from "../core/review/result.ts";
import { asObject } from "../core/shape.ts";
import type { Advisory } from "../core/verdict/verdict.ts";
import { type Compared, explained, type Refused, refused } from "./comparison.ts";
import type { Operation } from "./operation.ts";
import { readWhole, sourceOf } from "./read/source.ts";
import { finish, type Work } from "./work.ts";

/** What the rules make of a reviewer's reply. */
export interface Reviewed extends Compared {
  /** DIVERGENT if a probe showed a difference. An opinion alone compares nothing. */
  verdict: "DIVERGENT" | "INCOMPARABLE";
  /** What the review comes to. */
  advisory: Advisory;
}

/** Options for {@linkcode ingestReview}. */
export interface IngestOptions {
  /** The name of the model that wrote the reply. */
  model?: string;
  /** With `findings`, any finding fails. */
  gate?: "findings";
  /** How long the reviewer took, in seconds. */
  latencySec?: number;
  /** How many tokens it read. It goes with `outputTokens`. */
  inputTokens?: number;
  /** How many tokens it wrote. */
  outputTokens?: number;
}

/** The reviewer of a reply that was got elsewhere, as far as the caller tells. */
export function ingestedReviewer(
  { model, latencySec, inputTokens, outputTokens }: IngestOptions,
): Reviewer {
  const tokens = inputTokens === undefined
    ? undefined
    : { input: Math.round(inputTokens), output: Math.round(outputTokens!) };
  return { via: "ingest", model, tokens, ms: latencySec && Math.round(1000 * latencySec) };
}

type Prompt = { valid: true; text: string } | Invalid;

export function readPack(input: Input): Pack {
  return checkPack(asObject(parse(input), "the pack"));
}

export function reviewed(review: Review, edition: Edition = NEWEST): Reviewed {
  const { advisory, passed, hash } = review, verdict = verdictOf(review);
  const result = { verdict, advisory, passed, hash, text: fileText(review) };
  const command = (): string => `verify review.json --expect ${hash}`;
  return explained(result, () => explainReview(review, edition), command) as Reviewed;
}

export const REVIEW_PROMPT: Operation<{ template?: Input }, Prompt> = {
  name: "review prompt",
  summary: "Give the prompt that has a reviewer judge a pack",
  operands: { pack: "a review pack" },
  required: 1,
  parameters: {
    template: { kind: "document", help: "your own wording, with {diff} and other placeholders" },
  },
  *run([source], { template }): Work<Prompt> {
    try {
      const bytes = yield* readWhole(source!);
      const pack = within(source!.name ?? "pack", () => readPack(bytes));
      return {
        valid: true,
        text: promptOf(pack, template === undefined ? undefined : textOf(template)),
      };
    } catch (error) {
      return invalid(error);
    }
  },
};

export const REVIEW_INGEST: Operation<IngestOptions, Reviewed | Refused> = {
  name: "review ingest",
  summary: "Turn a reviewer's reply into a result",
  operands: { reply: "the reviewer's reply, as it was written", pack: "the pack that it answers" },
  required: 2,
  parameters: {
    model: { kind: "text", value: "NAME", help: "the model that writes the reply" },
    gate: {
      kind: "text",
      value: "GATE",
      // On the server, `gate` says whether a failure is a 422.
      field: "fail_on",
      choices: ["findings"],
      help: "fail on any finding, even one that did not reproduce",
    },
    latencySec: seconds("how long the reviewer took"),
    inputTokens: { ...wholeNumber(0, 1e12, "how many tokens it read"), needs: "outputTokens" },
    outputTokens: { ...wholeNumber(0, 1e12, "how many tokens it wrote"), needs: "inputTokens" },
  },
  *run([reply, source], options): Work<Reviewed | Refused> {
    try {
      const pack = readPack(yield* readWhole(source!)), given = yield* readWhole(reply!);
      const inputs = reviewInputsOf(pack, given, ingestedReviewer(options), options.gate);
      return reviewed(reviewOf(maskedReply(inputs)));
    } catch (error) {
      return refused(error, source!.name);
    }
  },
};

/**
 * The prompt for a pack that `review pack` made. Give it, and nothing else, to a reviewer.
 *
 * @example
 * ```ts
 * import { reviewPrompt } from "@receipts/crosscheck";
 *
 * const prompt = reviewPrompt(await Deno.readFile("examples/review/pack.json"));
 * if (!prompt.valid) throw new Error(prompt.reason);
 * console.log(prompt.text);
 * ```
 */
export function reviewPrompt(
  pack: Input,
  options: { template?: Input } = {},
): { valid: true; text: string } | Invalid {
  checkOptions("reviewPrompt", options, REVIEW_PROMPT.parameters);
  return finish(REVIEW_PROMPT.run([sourceOf(pack)], options));
}

/**
 * Turns a reviewer's reply into a result, and runs no probe. A reply that is no review is
 * `inconclusive`, and a pack that is not intact is INVALID.
 *
 * @example
 * ```ts
 * import { ingestReview, render } from "@receipts/crosscheck";
 *
 * const reply = await Deno.readFile("examples/review/reply.txt");
 * const result = ingestReview(reply, await Deno.readFile("examples/review/pack.json"));
 * console.log(render(result, "markdown"));
 * ```
 */
export function ingestReview(
  reply: Input,
  pack: Input,
  options: IngestOptions = {},
): Reviewed | Refused {
  checkOptions("ingestReview", options, REVIEW_INGEST.parameters);
  if (options.gate !== undefined && options.gate !== "findings") {
    throw new TypeError('Cannot call ingestReview(): gate must be "findings"');
  }
  return finish(REVIEW_INGEST.run([sourceOf(reply), sourceOf(pack)], options));
}
