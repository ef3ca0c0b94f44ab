/**
 * `observers/reviewers/` has the steps of a review that run something: packing a change from git,
 * asking the reviewer, and running the calls that it suggests. `core/review/` judges the reply.
 */
import { visitChain } from "../../core/chain/read.ts";
import { NEWEST } from "../../core/edition.ts";
import { toBytes } from "../../core/json/encoding.ts";
import { maskedRecording, maskedTrial } from "../../core/replay/masked.ts";
import type { Recording } from "../../core/replay/model.ts";
import { judgeRecordings } from "../../core/replay/receipt.ts";
import { recordingText, ReplayRecorder } from "../../core/replay/recording.ts";
import type { Pack } from "../../core/review/pack.ts";
import { PROMPT_VERSION, promptOf } from "../../core/review/prompt.ts";
import {
  maskedReply,
  probesOf,
  type Reviewer,
  type ReviewInputs,
  reviewOf,
} from "../../core/review/result.ts";
import type { KnownSecret } from "../../core/secrets/known.ts";
import { scrubberOf } from "../../core/secrets/scrub.ts";
import { openRepository } from "../../host/git.ts";
import { interruptible, NOTHING_WRITTEN } from "../../host/signals.ts";
import { checkPython } from "../python.ts";
import { askCommand, askProvider } from "./ask.ts";
import { checkPlan, checkProbeable, type Probing, runProbes } from "./probes.ts";
import type { Endpoint } from "./providers.ts";

/** No server's context is shorter than this, so a count below it says nothing of a short prompt. */
const SHORTEST_CONTEXT = 1024;
const MOST_CHARACTERS_A_TOKEN = 5;

/**
 * Whether a server that counted `tokens` cannot have read all of `prompt`. Ollama drops what does
 * not fit, and says so only through that count. A tokenizer needs a token for each word and number.
 */
function wasCut(prompt: string, tokens = 0): boolean {
  const words = prompt.match(/\p{L}+|\d+/gu)!.length;
  const fewest = Math.min(words, prompt.length / MOST_CHARACTERS_A_TOKEN);
  return tokens > 0 && fewest > Math.max(tokens, SHORTEST_CONTEXT);
}

/** Puts the pack's prompt to a provider or to a shell command, for at most `timeout` seconds. Nothing is masked yet. */
export async function askReviewer(
  pack: Pack,
  whom: Endpoint | string,
  { model: named, timeout }: { model?: string; timeout: number },
): Promise<{ reply: string; reviewer: Reviewer }> {
  const prompt = promptOf(pack), began = performance.now();
  const { reply, failure, tokens, model = named } = await interruptible(
    NOTHING_WRITTEN,
    (signal) => {
      const limits = { timeoutMs: Math.ceil(1000 * timeout), signal };
      return typeof whom === "string"
        ? askCommand(whom, prompt, limits)
        : askProvider(whom, prompt, limits);
    },
  );
  const reviewer: Reviewer = {
    via: typeof whom === "string" ? "command" : whom.provider,
    model,
    prompt: PROMPT_VERSION,
    tokens,
    cut: wasCut(prompt, tokens?.input) || undefined,
    ms: Math.round(performance.now() - began),
    failure,
  };
  return { reply, reviewer };
}

/** Refuses now what would keep the probes from running after the reviewer has done its work. */
export async function checkProbing(pack: Pack, probing: Probing): Promise<void> {
  await checkProbeable(await openRepository("."), pack);
  checkPython(probing.python);
  await interruptible(NOTHING_WRITTEN, (signal) => checkPlan(probing, signal));
}

/** A recording as whoever verifies it will read it, with its chain's terminal. */
function sealed(recording: Recording): { hash: string; recording: Recording } {
  const recorder = new ReplayRecorder(), bytes = toBytes(recordingText(recording));
  const { terminal } = visitChain(bytes, (receipt) => recorder.add(receipt.object()));
  return { hash: terminal, recording: recorder.finish().recording };
}

/** `inputs` masked, with what the probes of its reply did. They are run as the reviewer wrote them. */
export function withProbes(
  pack: Pack,
  inputs: ReviewInputs,
  probing: Probing,
  known: KnownSecret[],
): Promise<ReviewInputs> {
  return interruptible(NOTHING_WRITTEN, async (signal) => {
    const repository = await openRepository(".", signal);
    const learnt = [known];
    const learn = (secrets: KnownSecret[]): void => void learnt.push(secrets);
    const written = probesOf(reviewOf(inputs));
    const ran = await runProbes(repository, pack, written, { ...probing, learn });
    const scrub = scrubberOf(learnt.flat());
    const masked = maskedReply(inputs, scrub);
    // A run belongs to the probe that the stored reply gives. Masking keeps their order.
    const stored = probesOf(reviewOf(masked));
    const recordings = ran.recordings.map((each) => sealed(maskedRecording(each, scrub)));
    const runs = ran.runs.map(({ name, sides, problem }, at) => ({
      ...stored[at] ??
        maskedTrial({ ...written[at]!, function: scrub(written[at]!.function) }, scrub),
      name,
      sides: sides?.map((side) => maskedTrial(side, scrub)),
      problem: problem && scrub(problem),
    }));
    const replay = recordings.length === 0 ? undefined : judgeRecordings(recordings, "any", NEWEST);
    return { ...masked, runs, replay };
  });
}
