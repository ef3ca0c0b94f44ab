/** Compares or verifies the page's files, whichever they call for, and gives the page its report. */
import { type Comparison, explanationOf, refused } from "../../api/comparison.ts";
import { compareSources, type CrosscheckOptions } from "../../api/crosscheck.ts";
import { HISTORY_CHANGES } from "../../api/history/changes.ts";
import { compareLeanSources } from "../../api/lean.ts";
import type { Admit } from "../../api/operation.ts";
import { readWhole, type Source } from "../../api/read/source.ts";
import { VERIFY } from "../../api/verify.ts";
import type { Work } from "../../api/work.ts";
import { withinLongestString } from "../../core/json/writer.ts";
import { LABELS } from "../../core/measure/side.ts";
import type { PolicyReceipt } from "../../core/policy/receipt.ts";
import { Refusal } from "../../core/refusal.ts";
import { listed } from "../../core/wording.ts";
import { FORMATS } from "../../report/formats.ts";
import { renderReport } from "../../report/render.ts";
import { verifyAnswer } from "../answers.ts";
import type { PageAnswer, Seen } from "./answer.ts";
import { type Identified, identify, problemOf } from "./identify.ts";
import { pageAdvice } from "./wording.ts";

export interface PageRequest {
  sources: Source[];
  options: CrosscheckOptions;
  admit: Admit;
}

type Outcome = Partial<Omit<PageAnswer, "files">> & { files: (Seen & { source?: Source })[] };

const SECOND = "Add a second file to compare.";
const STORED: Record<string, string> = {
  bundle: "A stored bundle",
  "lean-receipt": "A stored Lean receipt",
  replay: "A stored receipt of replay",
  review: "A stored review",
  "review-pack": "A review’s pack",
  check: "A stored check",
};
const SAME_NAME =
  "Files of one name are told apart by a folder for each side. Give the command their own paths.";

function reportOf(
  result: Comparison,
  sources: Source[],
  notes: string[] = [],
): PageAnswer["report"] {
  const rendered = (format: "html" | "markdown"): string => {
    const names = sources.map(({ name }) => name!);
    const shown = explanationOf(
      result,
      { names, maxAgreeing: FORMATS[format].agreeing },
      pageAdvice,
    );
    shown.notes.push(...notes);
    if (names.some((name) => name.includes("/"))) shown.notes.push(SAME_NAME);
    return renderReport({ ...shown, files: names }, format);
  };
  const name = result.verdict === "INVALID" ? "result" : "receipt";
  return {
    html: rendered("html"),
    markdown: rendered("markdown"),
    json: { name, text: result.text },
  };
}

/** A dual receipt does not name its fields as a waiver does, so those are found under a policy. */
function* waivable(result: Comparison, { sources, options, admit }: PageRequest): Work<string[]> {
  if (result.passed || explanationOf(result, { maxAgreeing: 0 }).differences.length === 0) {
    return [];
  }
  const pairsOf = ({ text }: Comparison): PolicyReceipt["pairs"] | undefined =>
    JSON.parse(text).pairs;
  const pairs = pairsOf(result) ??
    pairsOf((yield* compareSources(sources, { ...options, policy: {} }, { admit })).result) ?? [];
  const differences = pairs.filter(({ rows }) => rows.some((row) => row.verdict === "INCOMPARABLE"))
    .flatMap((pair) => pair.differences);
  return [...new Set(differences.filter(({ waived }) => !waived).map(({ field }) => field))];
}

function unusable(files: Identified[]): Outcome {
  const bad = files.filter(({ problem }) => problem);
  if (bad.every(({ remedy }) => remedy)) return { files, next: "Nothing is compared yet." };
  const result = refused(
    new Refusal(`${listed(bad.map(({ source }) => source.name!))} cannot be used`),
  );
  const notes = bad.map(({ source, problem }) => `${source.name}: ${problem}`);
  return { files, report: reportOf(result, [], notes) };
}

function* changesIn(
  file: Identified,
  { options: { policy, waive }, admit }: PageRequest,
): Work<Outcome> {
  const found = yield* HISTORY_CHANGES.run([file.source], { policy, waive }, admit);
  if (!found.valid) throw new Refusal(found.reason, found.hint);
  const json = { name: "result", text: found.render("json") } as const;
  const report = { html: found.render("html"), markdown: found.render("markdown"), json };
  return { files: [file], report, next: "Add a new run to compare it with the present level." };
}

function* alone(file: Identified, asked: PageRequest): Work<Outcome> {
  const { source, part, problem } = file, { admit } = asked;
  if (part === "history") return yield* changesIn(file, asked);
  if (part === "tool") return problem ? unusable([file]) : { files: [file], next: SECOND };
  const result = yield* VERIFY.run([source], {}, admit);
  if (!result.valid && problem) return unusable([file]);
  const [html, markdown, text] = (["html", "markdown", "json"] as const)
    .map((format) => verifyAnswer(result, format, [source.name!]).body);
  const report = {
    html: html!,
    markdown: markdown!,
    json: { name: "result", text: text! },
  } as const;
  if (!result.valid) return { files: [problemOf(new Refusal(result.reason, result.hint))], report };
  if (part === "stored") {
    return { files: [{ what: STORED[result.kind] ?? "A stored receipt" }], report };
  }
  return { files: [file], report, next: problem ? undefined : SECOND };
}

function* lean(files: Identified[]): Work<Outcome> {
  const [targets, records, details] = (["target", "record", "details"] as const)
    .map((part) => files.filter((file) => file.part === part)) as [
      Identified[],
      Identified[],
      Identified[],
    ];
  records.forEach((file, index) => file.label = LABELS[index]);
  const used = [...targets.slice(0, 1), ...records.slice(0, 2)];
  const beside = used.map(({ source }) =>
    details.find((file) => file.source.name === source.name!.replace(/(\.json)?$/, ".details.json"))
  );
  for (const file of files.filter((each) => !used.includes(each) && !beside.includes(each))) {
    // Its record may be still to come.
    if (file.part === "details" && used.length < 3) continue;
    file.problem ??= file.part === "details"
      ? "These details are named for no target or record here. Remove them."
      : "A Lean comparison takes one target and two records. Remove this file.";
  }
  if (files.some(({ problem }) => problem)) return unusable(files);
  const missing = [
    ...targets.length === 0 ? ["the target"] : [],
    ...[["two harnesses’ records"], ["the second record"]][records.length] ?? [],
  ];
  if (missing.length > 0) return { files, next: `Add ${listed(missing)} to compare Lean builds.` };
  const texts: (Uint8Array | undefined)[] = [], sources = used.map(({ source }) => source);
  for (const file of beside) texts.push(file && (yield* readWhole(file.source)));
  return { files, report: reportOf(yield* compareLeanSources(sources, {}, texts), sources) };
}

function* outcomeOf(asked: PageRequest): Work<Outcome> {
  const { sources, options, admit } = asked;
  // Files that compare need no telling apart, so they are read only once.
  const { result } = yield* compareSources(sources, options, { admit });
  if (result.verdict !== "INVALID") {
    return {
      files: explanationOf(result, { maxAgreeing: 0 }).sides.map((side) => ({
        what: side.description.replace(/, from .*/s, ""),
      })),
      waivable: yield* waivable(result, asked),
      report: reportOf(result, sources),
    };
  }
  const files: Identified[] = [];
  for (const [index, source] of sources.entries()) {
    files.push(yield* identify(source, index, options));
  }
  const isLean = files.some(({ part }) =>
    part === "target" || part === "record" || part === "details"
  );
  if (isLean || files.length === 1) {
    const outcome = isLean ? yield* lean(files) : yield* alone(files[0]!, asked);
    const idle = Object.keys(options).length > 0 && outcome.report &&
      (isLean || files[0]!.part === "stored");
    return idle
      ? { ...outcome, next: "The tolerance and the options do not apply to it." }
      : outcome;
  }
  for (const file of files.filter(({ part }) => part === "stored")) {
    file.problem = `It is a finished comparison. ${pageAdvice({ do: "verify alone" })}`;
  }
  return files.some(({ problem }) => problem)
    ? unusable(files)
    : { files, report: reportOf(result, sources) };
}

/** A {@link PageAnswer} as JSON. */
export function* pageAnswer(asked: PageRequest): Work<string> {
  const text = ({ files, ...rest }: Outcome): string =>
    withinLongestString(() =>
      JSON.stringify({ waivable: [], ...rest, files: files.map(({ source: _, ...seen }) => seen) })
    );
  try {
    return text(yield* outcomeOf(asked));
  } catch (error) {
    return text({ files: [], report: reportOf(refused(error), []) });
  }
}
