/** A replay's receipt for a reader: witnesses first, then each function, then all that was left out. */
import { spellNumber } from "../json/number.ts";
import { grouped } from "../name_map.ts";
import {
  type Explanation,
  explanation,
  type Omission,
  type Section,
} from "../verdict/explanation.ts";
import { applicable, count, few, listed } from "../wording.ts";
import { caseSections, support } from "./explain_case.ts";
import { explainChange } from "./explain_change.ts";
import {
  agreeing,
  CLAIM,
  digits,
  gapText,
  sum,
  summary,
  why,
  worstFirst,
} from "./explain_function.ts";
import type { ReplayReceipt } from "./receipt.ts";
import type { Counts, JudgedFunction } from "./status.ts";
import { judgeSuites, type SuiteFindings } from "./suite.ts";

const COUNTED: Record<keyof Counts, string> = {
  exact: "exactly the same",
  tolerance: "within the tolerance",
  unordered: "the same but for order",
  enclosure: "inside the other's interval",
  invariant: "accepted by the invariant",
  threw: "threw the same exception",
  diverged: "diverged, and reproduced",
  accepted: "differed as the change declares",
  unconfirmed: "differed, not rerun or not repeated",
  unstable: "changed when rerun",
  rejected: "rejected by the invariant",
  skipped: "skipped",
  undecided: "not compared",
  unavailable: "had a side unavailable",
  unmatched: "not in every recording",
};

function omissions(receipt: ReplayReceipt, judged: JudgedFunction): Omission[] {
  const { name, counts, gaps, reach } = judged;
  const some = (cases: number, reason: string): Omission[] =>
    cases > 0 ? [{ subject: `${name}, ${count(cases, "case")}`, reason }] : [];
  const voting = receipt.inputs.length > 2, lines = reach?.unreached.map(String) ?? [];
  return [
    ...judged.cases === 0 && judged.verdict === "INCOMPARABLE"
      ? [{ subject: name, reason: why(receipt, judged) }]
      : [],
    ...[...grouped(gaps, (gap) => `${gap.cases} ${gap.reason}`).values()].flatMap((alike) =>
      some(
        alike[0]!.cases,
        (voting && alike[0]!.side !== undefined ? "left out of the vote: " : "") +
          gapText(receipt, ...alike),
      )
    ),
    ...some(counts.skipped, "skipped: the corpus pins it to other versions"),
    ...some(counts.unmatched, "not in every recording"),
    ...some(counts.unstable, "a side disagrees with itself"),
    ...lines.length === 0 ? [] : [{
      subject: `${name}, ${lines.length > 1 ? "lines" : "line"} ${few(lines)}`,
      reason: "changed, and reached by no case",
    }],
  ];
}

function suiteSection(
  { command, nowFail, failedBefore, mended, unchecked }: SuiteFindings,
): Section {
  const rows = [
    ...nowFail.map((name) => ({ verdict: "DIVERGENT" as const, cells: [name, "now fails"] })),
    ...failedBefore.map((name) => ({ cells: [name, "failed before too"] })),
    ...mended.map((name) => ({ cells: [name, "no longer fails"] })),
  ];
  const rest = unchecked.length > 0 ? "could not be compared" : "passes on both sides";
  return {
    title: "Tests",
    columns: [{ title: "test" }, { title: "result" }],
    rows: rows.length > 0 ? rows : [{ cells: [command, rest] }],
  };
}

function causeOf(
  receipt: ReplayReceipt,
  functions: JudgedFunction[],
  suite?: SuiteFindings,
): string {
  const { verdict, passed, gate } = receipt, [worst] = functions;
  const unchecked = [...receipt.unchecked, ...suite?.unchecked ?? []];
  if (suite?.nowFail.length && worst?.verdict !== "DIVERGENT") {
    return `The tests now fail: ${few(suite.nowFail, 3)}.`;
  }
  if (verdict === "CONSISTENT") {
    const agreed = agreeing(...functions);
    const others = functions.reduce((total, { cases }) => total + cases, 0) - agreed;
    const subject = functions.length > 1 ? count(functions.length, "function") : worst!.name;
    const rest = others > 0 ? `, and ${digits(others)} more could not be compared` : "";
    const verb = agreed === 1 ? "agrees" : "agree";
    return `${
      count(agreed, "case")
    } of ${subject} ${verb}${rest}. This is not a proof: other inputs may differ.`;
  }
  const alike = functions.filter((it) => it.verdict === verdict).length - 1;
  const more = alike > 0
    ? ` ${count(alike, "more function is", "more functions are")} ${verdict}.`
    : "";
  if (worst?.status === "diverged") {
    return `${worst.name} ${why(receipt, worst)}. ${support(receipt, worst.witnesses[0]!)}${more}`;
  }
  const first = worst?.verdict === verdict
    ? `${worst.name}: ${why(receipt, worst)}.${more}`
    : unchecked[0]
    ? `${unchecked[0].subject}: ${unchecked[0].reason.replace(/\.$/, "")}.`
    : "There is no function to compare.";
  return passed ? `${first} The gate "${gate}" lets that through.` : first;
}

export function explainReplay(receipt: ReplayReceipt): Explanation {
  if (receipt.change) return explainChange(receipt, receipt.change);
  const { verdict, passed, inputs, hash, tolerance } = receipt,
    functions = worstFirst(receipt.functions);
  const exhibits = functions.flatMap((judged) => caseSections(receipt, judged));
  const seeds = [...new Set(inputs.flatMap(({ seed }) => seed === undefined ? [] : [`${seed}`]))];
  const enclosed = sum(functions, "enclosure"), suite = judgeSuites(inputs);
  return explanation({
    verdict,
    cause: causeOf(receipt, functions, suite),
    excused: passed && verdict !== "CONSISTENT" || undefined,
    sides: inputs.map(summary),
    sections: [...exhibits, ...suite ? [suiteSection(suite)] : [], {
      title: "Functions",
      columns: [
        { title: "function" },
        ...["cases", "agree", "differ"].map((title) => ({ title, numeric: true })),
        { title: "verdict" },
        { title: "note" },
      ],
      rows: functions.map((judged) => ({
        verdict: judged.verdict,
        excused: judged.passed && judged.verdict !== "CONSISTENT" || undefined,
        cells: [
          judged.name,
          ...[judged.cases, agreeing(judged), sum([judged], "diverged", "unconfirmed")].map(digits),
          judged.verdict,
          judged.status === "agreed" ? "" : why(receipt, judged),
        ],
      })),
    }, {
      title: "Cases",
      columns: [{ title: "result" }, { title: "cases", numeric: true }],
      rows: (Object.keys(COUNTED) as (keyof Counts)[]).filter((key) => sum(functions, key) > 0)
        .map((key) => ({ cells: [COUNTED[key], digits(sum(functions, key))] })),
    }],
    notCompared: [
      ...functions.flatMap((it) => omissions(receipt, it)),
      ...receipt.unchecked,
      ...suite?.unchecked ?? [],
    ],
    warnings: applicable([
      ...functions.filter((it) => it.status === "agreed" && 2 * agreeing(it) < it.cases).map((it) =>
        `Only ${digits(agreeing(it))} of the ${
          count(it.cases, "case")
        } of ${it.name} could be compared.`
      ),
      enclosed > 0 &&
      `In ${
        count(enclosed, "case")
      } a value only lies inside the other side's interval, which is not conclusive.`,
      new Set(inputs.map((input) => input.hash)).size < inputs.length &&
      "Two of the sides are the same recording, so their agreement shows little.",
    ]),
    notes: applicable([
      seeds.length > 0 && `Seed ${listed(seeds)}.`,
      tolerance !== undefined && `Numbers may differ by ${spellNumber(tolerance)}, relatively.`,
    ]),
    hash,
    claim: CLAIM,
  });
}
