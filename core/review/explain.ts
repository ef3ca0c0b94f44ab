/** A review for a reader: what reproduced comes first, with both outcomes. */
import type { Edition } from "../edition.ts";
import { type Differs, judgeCase, settled } from "../replay/case.ts";
import { explainReplay } from "../replay/explain.ts";
import { witnessSection } from "../replay/explain_case.ts";
import { isAnswer } from "../replay/outcome.ts";
import { trialsOf } from "../replay/status.ts";
import { type Explanation, explanation, type Section } from "../verdict/explanation.ts";
import { applicable, count, few } from "../wording.ts";
import { OMISSIONS } from "./pack.ts";
import type { Remark, ReplyProblem } from "./reply.ts";
import {
  broken,
  type ProbeRun,
  probesOf,
  type Review,
  runsOf,
  statusOf,
  unanswered,
  unexplained,
  unseen,
} from "./result.ts";

type Finding = Review["findings"][number];

const LOCATIONS = { exact: "", file: " (no such line in the diff)", none: " (not in the diff)" };

const PROBLEMS: Record<ReplyProblem, string> = {
  failed: "the reviewer failed",
  empty: "the reply is empty",
  unreadable: "the reply is no review",
  malformed: "the reply is cut short, or is malformed JSON",
  cut_short: "the reply is cut short",
  other_pack: "the reply is for another pack",
  no_hash: "the reply does not echo the pack's hash, as when a server cuts a long prompt",
  partly_read: "part of the reply looks like a finding or an error, and could not be read",
};

const REMARKS: Record<Remark, string> = {
  bad_probe: "A probe is not a function with JSON arguments, and is not run.",
  bad_claim: "A claim names no function.",
  text_form: "The reply is in the text form, so nothing shows that it is for this pack.",
  prose: "The reply has prose under its findings heading, which was not read as a finding.",
};

const WHAT_IT_SAW: Record<string, string> = {
  ingest: "crosscheck did not make the call, and cannot say what else the reviewer saw.",
  command: "Its command was given the prompt alone, in an empty folder.",
};

function problemOf({ problem, reviewer, reply }: Review): string {
  const opening = JSON.stringify(reply.trim().slice(0, 80).toWellFormed());
  return reviewer.failure?.replace(/\.$/, "") ??
    PROBLEMS[problem!] + (problem === "unreadable" ? `: ${opening}` : "");
}

function whyCut({ reviewer: { tokens } }: Review): string {
  return `The server cut the prompt to ${
    count(tokens?.input ?? 0, "token")
  }: give the model a longer context, or review less at once.`;
}

/** Only execution gives a verdict. An opinion leaves the two sides uncompared. */
export function verdictOf({ rule }: Review): "DIVERGENT" | "INCOMPARABLE" {
  return rule === "reproduced" ? "DIVERGENT" : "INCOMPARABLE";
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}

function placeOf({ file, line, location }: Finding): string {
  if (file === undefined) return "no location";
  return line === undefined && location === "file"
    ? file
    : `${file}${line === undefined ? "" : `:${line}`}${LOCATIONS[location]}`;
}

function severityOf({ severity, stated, confidence }: Finding): string {
  return severity + (stated ? ` (said ${stated})` : "") +
    (confidence === "speculative" ? ", speculative" : "");
}

function causeOf(review: Review, edition: Edition): string {
  const { findings, coverage } = review;
  const found = `The reviewer has ${count(findings.length, "finding")}`;
  const reproduced = findings.filter(({ status }) => status === "reproduced").length;
  switch (review.rule) {
    case "reproduced": {
      const shown = findings.length > 0 ? `, and ${reproduced} reproduced` : "";
      return `Base and head differ in ${few(broken(review), 3)}. ${found}${shown}.`;
    }
    case "unread":
      return `There is no review to go by: ${problemOf(review)}.`;
    case "budget": {
      const left = coverage.omitted.filter(({ reason }) => reason === "budget");
      return `The budget left out ${count(left.length, "file")}. ${found} in the rest.`;
    }
    case "unseen":
      return `The reviewer was not shown ${
        few(unseen(review).map(({ path }) => path), 3)
      }. ${found} in the rest.`;
    case "cut":
      return `${whyCut(review)} ${found} in the rest.`;
    case "unprobed": {
      const names = new Set(unanswered(review, edition).map((run) => run.function));
      return names.size > 0
        ? `A probe of ${few([...names], 3)} could not be checked. ${found}.`
        : `--probe ran nothing. ${found}.`;
    }
    case "evidence":
      return `No finding explains why ${few(unexplained(review).map(({ path }) => path))} failed.`;
    case "findings": {
      if (review.runs === undefined) return `${found}, and nothing was run to check.`;
      const unchecked = findings.filter(({ status }) => status === "not checked").length;
      if (unchecked === findings.length) return `${found}, and none could be checked.`;
      const shown = reproduced ? `${reproduced} reproduced as intended` : "none reproduced";
      return `${found}, and ${shown}.${unchecked ? ` ${unchecked} could not be checked.` : ""}`;
    }
    case "clean":
      return `The reviewer found nothing in ${count(coverage.files.length, "file")}${
        coverage.omitted.length > 0 ? `, and was not shown ${coverage.omitted.length} more` : ""
      }.`;
  }
}

/** Both outcomes of a probe on which base and head differ. */
function exhibit(review: Review, { name, input, sides }: ProbeRun, edition: Edition): Section {
  const replay = review.replay!, replayed = replay.functions.find((it) => it.name === name)!;
  const shown = { input, origin: "given" as const, sides: sides! };
  const rules = { settings: replayed.settings, sides: replay.inputs, edition };
  const { kind, rung, supported } = judgeCase(trialsOf(shown), rules) as Differs;
  return witnessSection(replay, replayed, { ...shown, kind, rung, supported });
}

function exhibits(review: Review, replayed: Section[], edition: Edition): Section[] {
  const own = review.findings.filter(({ status }) => status === "reproduced").map((finding) => {
    const run = runsOf(finding.probes, review).find((it) =>
      statusOf(it, review, edition) === "reproduced"
    )!;
    return {
      ...exhibit(review, run, edition),
      title: `Reproduced, ${severityOf(finding)}, ${placeOf(finding)}: ${oneLine(finding.summary)}`,
      footer: finding.detail ? `The reviewer says: ${oneLine(finding.detail)}` : undefined,
    };
  });
  const isNew = ({ code }: Section): boolean =>
    code !== undefined && !own.some((section) => section.code === code);
  return [...own, ...replayed.filter(isNew)];
}

function whyUnchecked({ problem, sides = [], input }: ProbeRun): string {
  const outcomes = trialsOf({ input, origin: "given", sides }).map(settled);
  const failed = outcomes.find((outcome) => !isAnswer(outcome));
  if (failed === undefined) return problem ?? "its outcomes did not repeat in fresh processes";
  return "reason" in failed ? `${failed.kind}: ${failed.reason}` : failed.kind;
}

function table(title: string, columns: string[], rows: string[][]): Section {
  return {
    title,
    columns: columns.map((title) => ({ title })),
    rows: rows.map((cells) => ({ cells })),
  };
}

const INTENT = {
  covered: "The reviewer finds the stated intent covered.",
  partial: "The reviewer finds the stated intent covered only in part.",
  unknown: "How far the change covers its intent is unknown.",
};

/** How well the findings are grounded, and how much of the change they are about. */
function qualityOf({ findings, counts, coverage: { files, omitted } }: Review): string {
  const shown = `It was shown ${files.length} of ${count(files.length + omitted.length, "file")}`;
  if (findings.length === 0) return `${shown}.`;
  const repeats = findings.reduce((sum, { times }) => sum + times - 1, 0);
  return `${shown}. Of ${
    count(findings.length, "finding")
  }, ${counts.exact} on a line of the diff, ` +
    `${counts.file} in a file of it and ${counts.none} elsewhere; ${counts.speculative} speculative` +
    `${repeats > 0 ? `; ${count(repeats, "repeat")} merged` : ""}.`;
}

function notesOf(review: Review): string[] {
  const { reviewer: { via, model, tokens, ms }, runs, replay } = review;
  const probes = probesOf(review).length, cases = replay?.functions.map((it) => it.cases) ?? [];
  const written =
    (tokens
      ? `, ${count(tokens.input, "token")} read and ${count(tokens.output, "token")} written`
      : "") +
    (ms === undefined ? "" : `, in ${(ms / 1000).toFixed(1)} s`);
  return applicable([
    `Reviewer: ${model ?? "not named"}${written}. ${
      WHAT_IT_SAW[via] ?? "It was sent the prompt alone."
    }`,
    `${qualityOf(review)} ${INTENT[review.intent ?? "unknown"]}`,
    runs === undefined && probes > 0 && `${count(probes, "probe")} can be run with --probe.`,
    runs?.length === 0 && "The reply has no probe, so nothing was run.",
    replay &&
    `${count(runs?.length ?? 0, "probe")} seeded a replay of ${
      count(cases.reduce((sum, each) => sum + each, 0), "case")
    } in ${count(cases.length, "function")}.`,
  ]);
}

export function explainReview(review: Review, edition: Edition): Explanation {
  const { advisory, passed, coverage, runs = [], hash } = review;
  // Where no case ran, the probes' own reasons say it all.
  const ran = review.replay?.functions.some(({ cases }) => cases > 0);
  const replayed = ran ? explainReplay(review.replay!) : undefined;
  const range = `from ${coverage.base.slice(0, 12)} to ${coverage.head.slice(0, 12)}`;
  return explanation({
    verdict: verdictOf(review),
    advisory,
    excused: passed || undefined,
    cause: causeOf(review, edition),
    warnings: [
      ...review.rule === "reproduced" && review.problem ? [`Also, ${problemOf(review)}.`] : [],
      ...review.reviewer.cut && review.rule !== "cut" ? [whyCut(review)] : [],
      ...review.remarks.map((remark) => REMARKS[remark]),
    ],
    sections: [
      ...exhibits(review, replayed?.sections ?? [], edition),
      table(
        "Findings that are only the reviewer's opinion",
        ["severity", "where", "probe", "note"],
        review.findings.filter(({ status }) => status !== "reproduced").map((it) => [
          severityOf(it),
          placeOf(it),
          it.status,
          oneLine([...new Set([it.summary, it.detail])].filter(Boolean).join(" ")),
        ]),
      ),
      table(
        "Evidence that fails",
        ["file", "note"],
        coverage.evidence.filter((it) => !it.passed).map(({ path, summary }) => [path, summary]),
      ),
    ],
    notCompared: [
      ...coverage.omitted.map(({ path, reason }) => (
        { subject: path, reason: `not shown to the reviewer: ${OMISSIONS[reason]}` }
      )),
      ...runs.filter((run) => statusOf(run, review, edition) === "not checked").map((run) => ({
        subject: `${run.function} ${run.input.slice(0, 60).toWellFormed()}`,
        reason: whyUnchecked(run),
      })),
      ...replayed?.notCompared ?? [],
    ],
    annotations: review.findings.map(({ file, line, location, status, summary, detail }) => ({
      ...location !== "none" && { path: file },
      ...location === "exact" && { line },
      fails: status === "reproduced" && !passed,
      message: `${status === "reproduced" ? "Reproduced" : "The reviewer's opinion"}: ${
        oneLine(`${summary} ${detail}`).trim()
      }`,
    })),
    sides: [{
      label: "Pack",
      description: `${count(coverage.files.length, "file")}, ${range}`,
      hash: review.pack,
    }],
    notes: notesOf(review),
    hash,
    claim: "A review is an opinion. A probe shows that base and head differ, not which is right.",
  });
}
