/**
 * The result of a review, `crosscheck.review.v1`: the reply, and all that the rules make of it.
 * `hash` is the digest of all the other members.
 */
import { type Edition, NEWEST } from "../edition.ts";
import { type Input, toUtf8 } from "../json/encoding.ts";
import { digest } from "../json/writer.ts";
import { MIB } from "../limits.ts";
import { boolean, natural, objectOf, oneOf, optional, string } from "../members.ts";
import { attempt } from "../refusal.ts";
import { judgeCase } from "../replay/case.ts";
import { countOf } from "../replay/findings.ts";
import type { ReplayReceipt } from "../replay/receipt.ts";
import { type Exhibit, trialsOf } from "../replay/status.ts";
import { scrubberOf } from "../secrets/scrub.ts";
import { asText } from "../shape.ts";
import type { Advisory } from "../verdict/verdict.ts";
import { clipped } from "../wording.ts";
import { mayBeSource } from "./files.ts";
import { distinct, type Finding, findingsOf, type ProposedCall } from "./findings.ts";
import { type AttachedReceipt, coverageOf, type Pack, type PackSummary } from "./pack.ts";
import { type Claim, readReply, type Remark, type ReplyProblem } from "./reply.ts";

export const REVIEW_SCHEMA = "crosscheck.review.v1";

const MAX_REPLY_BYTES = MIB;
const LONGEST_FAILURE = 400;

export const readReviewer = objectOf({
  /** How the reply came. Only with `ingest` did crosscheck not make the call. */
  via: oneOf(["ingest", "command", "anthropic", "openai"]),
  model: optional(string),
  /** The prompt's version. */
  prompt: optional(string),
  tokens: optional(objectOf({ input: natural, output: natural })),
  /** Set if the server counted too few tokens to have read the whole prompt. */
  cut: optional(boolean),
  ms: optional(natural),
  /** Why there is no whole reply. */
  failure: optional(asText),
});

export type Reviewer = ReturnType<typeof readReviewer>;

/** A probe with what base and head did, under its function's name in the replay; or why neither ran. */
export type ProbeRun = ProposedCall & { name?: string; sides?: Exhibit["sides"]; problem?: string };

/** All that the advisory follows from. */
export type ReviewInputs = {
  pack: string;
  coverage: PackSummary;
  reviewer: Reviewer;
  reply: string;
  gate?: "findings";
  /** Absent unless the probes were asked for. */
  runs?: ProbeRun[];
  replay?: ReplayReceipt;
};

export type ProbeStatus = "reproduced" | "not reproduced" | "not checked";

export type Review = ReviewInputs & {
  schema: string;
  advisory: Advisory;
  passed: boolean;
  rule: keyof typeof RULES;
  isolated: boolean;
  problem?: ReplyProblem;
  findings: (Finding & { status: ProbeStatus })[];
  claims: (Claim & { status: ProbeStatus })[];
  remarks: Remark[];
  /** How far the change covers its stated intent. Absent where the reply does not tell. */
  intent?: "covered" | "partial";
  counts: Record<Finding["location"] | "speculative", number>;
  hash: string;
};

type Facts = Pick<Review, keyof ReviewInputs | "problem" | "findings">;

/** What running showed to differ. A function that is gone is no fault: the reviewer chose the names. */
export function broken({ replay }: Facts): string[] {
  return (replay?.functions ?? [])
    .filter(({ status }) => status === "diverged" || status === "no longer loads")
    .map(({ name }) => name);
}

/** The evidence that fails, and that no finding names. */
export function unexplained({ coverage, findings }: Facts): AttachedReceipt[] {
  return coverage.evidence.filter(({ path, passed }) =>
    !passed && !findings.some(({ summary, detail }) => `${summary}\n${detail}`.includes(path))
  );
}

/** The changed files that may be source, and were not shown. */
export function unseen({ coverage }: Facts): PackSummary["omitted"] {
  return coverage.omitted.filter(mayBeSource);
}

/**
 * The probes that were sound and still showed nothing, as when both sides refuse the call or its
 * module does not load. One that names no function of both sides is only the reviewer's mistake.
 */
export function unanswered(facts: Facts, edition: Edition): ProbeRun[] {
  const unloaded = (facts.replay?.functions ?? []).filter(({ absent }) =>
    absent.some((it) => it?.kind === "not loading" || it?.kind === "unavailable")
  );
  return (facts.runs ?? []).filter((run) =>
    run.sides
      ? statusOf(run, facts, edition) === "not checked"
      : unloaded.some(({ name }) => `${run.function}:`.startsWith(`${name}:`))
  );
}

function isUnprobed(facts: Facts, edition: Edition): boolean {
  if (facts.runs === undefined) return false;
  return facts.runs.every(({ sides }) => !sides) || unanswered(facts, edition).length > 0;
}

/** The advisory of a review that has a gap. */
function incomplete({ findings }: Facts): Advisory {
  return findings.length > 0 ? "concerns" : "inconclusive";
}

/** The first that gives an advisory applies. Only the last two can pass. */
const RULES = {
  reproduced: (facts) => broken(facts).length > 0 && "concerns",
  unread: ({ problem }) => problem !== undefined && "inconclusive",
  budget: (facts) =>
    facts.coverage.omitted.some(({ reason }) => reason === "budget") && incomplete(facts),
  unseen: (facts, edition) => edition >= 3 && unseen(facts).length > 0 && incomplete(facts),
  cut: (facts, edition) => edition >= 3 && facts.reviewer.cut === true && incomplete(facts),
  unprobed: (facts, edition) => edition >= 3 && isUnprobed(facts, edition) && incomplete(facts),
  evidence: (facts) => unexplained(facts).length > 0 && "needs_human_triage",
  findings: ({ findings }) => findings.length > 0 && "concerns",
  clean: () => "pass_candidate",
} satisfies Record<string, (facts: Facts, edition: Edition) => Advisory | false>;

/** A reply that is no text, or is too long to be a review, is a failure of the reviewer. */
export function reviewInputsOf(
  pack: Pack,
  given: Input,
  reviewer: Reviewer,
  gate?: "findings",
): ReviewInputs {
  const inputs = { pack: pack.hash, coverage: coverageOf(pack), gate };
  const bytes = attempt(() => toUtf8(given));
  if ("length" in bytes && bytes.length <= MAX_REPLY_BYTES) {
    return { ...inputs, reviewer, reply: new TextDecoder().decode(bytes) };
  }
  const why = "length" in bytes ? `it is larger than ${MAX_REPLY_BYTES / MIB} MiB` : bytes.reason;
  const failure = reviewer.failure ?? `the reply cannot be read: ${why}`;
  return { ...inputs, reviewer: { ...reviewer, failure }, reply: "" };
}

/** `inputs` with the secrets masked in all that the reviewer wrote. */
export function maskedReply(inputs: ReviewInputs, scrub = scrubberOf()): ReviewInputs {
  const { model, failure } = inputs.reviewer;
  const reviewer = {
    ...inputs.reviewer,
    model: model && scrub(model),
    failure: failure && clipped(scrub(failure), LONGEST_FAILURE),
  };
  return { ...inputs, reviewer, reply: scrub(inputs.reply) };
}

/** The calls that a reply proposes, the findings' first. */
export function probesOf(
  { findings, claims }: Pick<Review, "findings" | "claims">,
): ProposedCall[] {
  return distinct([...findings, ...claims].flatMap(({ probes }) => probes));
}

export function runsOf(probes: ProposedCall[], { runs = [] }: ReviewInputs): ProbeRun[] {
  return runs.filter((run) =>
    probes.some((probe) => probe.function === run.function && probe.input === run.input)
  );
}

export function statusOf(
  { name, input, sides }: ProbeRun,
  { replay }: ReviewInputs,
  edition: Edition,
): ProbeStatus {
  const replayed = replay?.functions.find((it) => it.name === name);
  if (!replay || !replayed || !sides) return "not checked";
  const rules = { settings: replayed.settings, sides: replay.inputs, edition };
  const judgement = judgeCase(trialsOf({ input, origin: "given", sides }), rules);
  if (judgement.status === "agreed") return "not reproduced";
  // A function that disagrees with itself has no witness, and reproduces nothing.
  const shown = countOf(judgement) === "diverged" && replayed.witnesses.length > 0;
  return shown ? "reproduced" : "not checked";
}

export function reviewOf(inputs: ReviewInputs, edition: Edition = NEWEST): Review {
  const { pack, coverage, reviewer, reply, gate, runs, replay } = inputs;
  const reading = readReply(reply, pack, edition);
  const problem = reviewer.failure === undefined ? reading.problem : "failed" as const;
  const withStatus = <T extends { probes: ProposedCall[] }>(
    item: T,
  ): T & { status: ProbeStatus } => {
    const all = runsOf(item.probes, inputs).map((run) => statusOf(run, inputs, edition));
    if (all.includes("reproduced")) return { ...item, status: "reproduced" };
    const agreed = all.length > 0 && all.length === item.probes.length &&
      !all.includes("not checked");
    return { ...item, status: agreed ? "not reproduced" : "not checked" };
  };
  const findings = findingsOf(reading.findings, coverage.files).map(withStatus);
  const facts = { ...inputs, problem, findings };
  const rule = (Object.keys(RULES) as Review["rule"][]).find((name) =>
    RULES[name](facts, edition)
  )!;
  const counts = { exact: 0, file: 0, none: 0, speculative: 0 };
  for (const { location, confidence } of findings) {
    counts[location]++;
    if (confidence === "speculative") counts.speculative++;
  }
  const body = {
    schema: REVIEW_SCHEMA,
    advisory: RULES[rule](facts, edition) as Advisory,
    passed: rule === "clean" || (rule === "findings" && gate === undefined),
    rule,
    problem,
    gate,
    pack,
    reviewer,
    isolated: reviewer.via !== "ingest",
    findings,
    claims: reading.claims.map(withStatus),
    remarks: [...new Set(reading.remarks)],
    intent: edition >= 3 && findings.some(({ category }) => category === "spec_mismatch")
      ? "partial" as const
      : reading.intent,
    counts,
    coverage,
    reply,
    runs,
    replay,
  };
  return { ...body, hash: digest(body) };
}
