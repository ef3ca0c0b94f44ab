/** The JSON Schemas, imported statically because the server may not read any file. */
import adaptedEnvelope from "../schemas/adapted-envelope.json" with { type: "json" };
import bundle from "../schemas/bundle.json" with { type: "json" };
import common from "../schemas/common.json" with { type: "json" };
import context from "../schemas/context.json" with { type: "json" };
import dualReceipt from "../schemas/dual-receipt.json" with { type: "json" };
import envelopeChain from "../schemas/envelope-chain.json" with { type: "json" };
import httpInputs from "../schemas/http-inputs.json" with { type: "json" };
import httpRun from "../schemas/http-run.json" with { type: "json" };
import invalid from "../schemas/invalid.json" with { type: "json" };
import leanDetails from "../schemas/lean-details.json" with { type: "json" };
import leanHarness from "../schemas/lean-harness.json" with { type: "json" };
import leanReceipt from "../schemas/lean-receipt.json" with { type: "json" };
import leanTarget from "../schemas/lean-target.json" with { type: "json" };
import payload from "../schemas/payload.json" with { type: "json" };
import planeChain from "../schemas/plane-chain.json" with { type: "json" };
import policy from "../schemas/policy.json" with { type: "json" };
import problem from "../schemas/problem.json" with { type: "json" };
import replay from "../schemas/replay.json" with { type: "json" };
import replayCorpus from "../schemas/replay-corpus.json" with { type: "json" };
import replayRecording from "../schemas/replay-recording.json" with { type: "json" };
import report from "../schemas/report.json" with { type: "json" };
import review from "../schemas/review.json" with { type: "json" };
import reviewPack from "../schemas/review-pack.json" with { type: "json" };
import reviewPrompt from "../schemas/review-prompt.json" with { type: "json" };
import scifactBundle from "../schemas/scifact-bundle.json" with { type: "json" };
import signature from "../schemas/signature.json" with { type: "json" };
import speedRecording from "../schemas/speed-recording.json" with { type: "json" };
import stdlibChain from "../schemas/stdlib-chain.json" with { type: "json" };
import toolEnvelope from "../schemas/tool-envelope.json" with { type: "json" };
import verification from "../schemas/verification.json" with { type: "json" };

/** By file name, without `.json`. */
export const SCHEMAS: Record<string, object> = {
  "adapted-envelope": adaptedEnvelope,
  "bundle": bundle,
  "common": common,
  "context": context,
  "dual-receipt": dualReceipt,
  "envelope-chain": envelopeChain,
  "http-inputs": httpInputs,
  "http-run": httpRun,
  "invalid": invalid,
  "lean-details": leanDetails,
  "lean-harness": leanHarness,
  "lean-receipt": leanReceipt,
  "lean-target": leanTarget,
  "payload": payload,
  "plane-chain": planeChain,
  "policy": policy,
  "problem": problem,
  "replay": replay,
  "replay-corpus": replayCorpus,
  "replay-recording": replayRecording,
  "report": report,
  "review": review,
  "review-pack": reviewPack,
  "review-prompt": reviewPrompt,
  "scifact-bundle": scifactBundle,
  "signature": signature,
  "speed-recording": speedRecording,
  "stdlib-chain": stdlibChain,
  "tool-envelope": toolEnvelope,
  "verification": verification,
};
