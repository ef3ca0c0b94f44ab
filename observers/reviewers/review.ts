/**
 * `observers/reviewers/` has the steps of a review that run something: packing a change from git,
 * asking the reviewer, and running the calls that it suggests. `core/review/` judges the reply.
 */
import { visitChain } from "../../core/chain/read.ts";
import { NEWEST } from "../../core/edition.ts";
import { toBytes } from "../../core/json/encoding.ts";
import { fileText } from "../../core/json/writer.ts";
import type { Recording } from "../../core/replay/model.ts";
import { judgeRecordings } from "../../core/replay/receipt.ts";
import { recordingText, ReplayRecorder } from "../../core/replay/recording.ts";
import type { Pack } from "../../core/review/pack.ts";
import { PROMPT_VERSION, promptOf } from "../../core/review/prompt.ts";
import { probesOf, type Reviewer, type ReviewInputs, reviewOf } from "../../core/review/result.ts";
import { clipped } from "../../core/wording.ts";
import { CannotRun } from "../../host/exit.ts";
import { openRepository } from "../../host/git.ts";
import { interruptible, NOTHING_WRITTEN } from "../../host/signals.ts";
import { checkPython } from "../python.ts";
import { askCommand, askProvider } from "./ask.ts";
import { checkPlan, checkProbeable, type Probing, runProbes } from "./probes.ts";
import type { Endpoint } from "./providers.ts";

const LONGEST_FAILURE = 400;

/** Puts the pack's prompt to a provider or to a shell command, for at most `timeout` seconds. */
export async function askReviewer(
  pack: Pack,
  whom: Endpoint | string,
  { model: named, timeout, keys }: { model?: string; timeout: number; keys: string[] },
): Promise<{ reply: string; reviewer: Reviewer }> {
  const prompt = promptOf(pack), began = performance.now();
  // A pack that was made earlier was not searched for this key.
  if (keys.some((key) => prompt.includes(key))) {
    throw new CannotRun("the pack holds a provider's key. Remove it, and pack the change again");
  }
  const { reply, failure, tokens, model = named } = await interruptible(
    NOTHING_WRITTEN,
    (signal) => {
      const limits = { timeoutMs: Math.ceil(1000 * timeout), signal };
      return typeof whom === "string"
        ? askCommand(whom, prompt, limits)
        : askProvider(whom, prompt, limits);
    },
  );
  const keyless = (text: string): string =>
    keys.reduce((rest, key) => rest.replaceAll(key, "[key]"), text);
  const reviewer: Reviewer = {
    via: typeof whom === "string" ? "command" : whom.provider,
    model: model && keyless(model),
    prompt: PROMPT_VERSION,
    tokens,
    ms: Math.round(performance.now() - began),
    failure: failure && clipped(keyless(failure), LONGEST_FAILURE),
  };
  return { reply: keyless(reply), reviewer };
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

/** `inputs`, with what the probes of its reply did. */
export function withProbes(
  pack: Pack,
  inputs: ReviewInputs,
  probing: Probing,
  keys: string[],
): Promise<ReviewInputs> {
  return interruptible(NOTHING_WRITTEN, async (signal) => {
    const repository = await openRepository(".", signal), probes = probesOf(reviewOf(inputs));
    const { runs, recordings } = await runProbes(repository, pack, probes, probing);
    const replay = recordings.length === 0
      ? undefined
      : judgeRecordings(recordings.map(sealed), "any", NEWEST);
    // A probe gets no key, but a function that reads files can find one.
    const outcomes = fileText({ runs, replay });
    if (keys.some((key) => outcomes.includes(key))) {
      throw new CannotRun("a probe's outcome holds a provider's key, so nothing was written");
    }
    return { ...inputs, runs, replay };
  });
}
