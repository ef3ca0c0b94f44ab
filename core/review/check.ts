/** Recomputes a stored review: everything but the opinion itself, and what the probes did. */
import type { Edition } from "../edition.ts";
import type { JsonObject } from "../json/value.ts";
import { within } from "../refusal.ts";
import { checkReplayReceipt } from "../replay/check.ts";
import { listOf, objectOf, oneOf, optional, type Read, string } from "../members.ts";
import { readTrial } from "../replay/recording.ts";
import { readInput } from "../replay/steps.ts";
import { asHex, asObject, checkOwnHash, mustBe, mustEqual } from "../shape.ts";
import { coverageOf, isCommitted, type Pack, readCoverage } from "./pack.ts";
import { type ProbeRun, readReviewer, type Review, reviewOf } from "./result.ts";

const readSides: Read<ProbeRun["sides"]> = (value, path) => {
  const sides = listOf(asObject)(value, path);
  if (sides.length !== 2) mustBe("base and head", value, path);
  sides.forEach((side, at) =>
    readTrial({ ...side, input: "[]", origin: "given" }, `${path}[${at}]`)
  );
  return sides as ProbeRun["sides"];
};

const readRun = objectOf<ProbeRun>({
  function: string,
  input: readInput,
  name: optional(string),
  sides: optional(readSides),
  problem: optional(string),
});

/** With its `pack`, what it says of the pack is checked too. */
export function checkReview(stated: JsonObject, edition: Edition, pack?: Pack): Review {
  checkOwnHash(stated, "hash");
  const coverage = readCoverage(stated.coverage, "coverage");
  if (pack !== undefined) {
    mustEqual(stated.pack, "pack", pack.hash, "the pack");
    mustEqual(coverage, "coverage", coverageOf(pack), "the pack");
  }
  const replay = optional(asObject)(stated.replay, "replay");
  const review = reviewOf({
    pack: asHex(stated.pack, "pack"),
    coverage,
    reviewer: readReviewer(stated.reviewer, "reviewer"),
    reply: string(stated.reply, "reply"),
    gate: optional(oneOf(["findings"]))(stated.gate, "gate"),
    runs: optional(listOf(readRun))(stated.runs, "runs"),
    replay: replay && within("replay", () => checkReplayReceipt(replay, edition)),
  }, edition);
  const commits = isCommitted(coverage) ? [coverage.base, coverage.head] : [coverage.base];
  for (const [side, commit] of review.replay ? commits.entries() : []) {
    const path = `replay.inputs[${side}].commit`;
    mustEqual(review.replay!.inputs[side]?.commit, path, commit, "the pack");
  }
  mustEqual({ ...stated, hash: "" }, "review", { ...review, hash: "" }, "its reply");
  return review;
}
