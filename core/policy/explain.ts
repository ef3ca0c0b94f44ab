/** The explanation that goes beside a `crosscheck.report.v1` receipt. */
import { toDouble } from "../json/value.ts";
import { differentSubjects, factWarnings, queryNotes } from "../measure/native_remarks.ts";
import { LABELS, type Side } from "../measure/side.ts";
import { NameMap } from "../name_map.ts";
import { NoiseTest } from "../stats/noise.ts";
import { shellWord } from "../text.ts";
import { causeFromRows, CLAIM, leftOut, toleranceWarnings } from "../verdict/cause.ts";
import {
  type Explanation,
  explanation,
  type FieldRow,
  type MetricRow,
  type Omission,
  type SideSummary,
} from "../verdict/explanation.ts";
import { WorstFirst } from "../verdict/worst_first.ts";
import { bySide, count, few, listed, percent } from "../wording.ts";
import { explainRow } from "./explain_row.ts";
import type { Pair, PolicyReceipt } from "./receipt.ts";
import { TOO_NOISY } from "./row.ts";
import { type SelectedRun, WHOLE_LANE } from "./select.ts";

function subjectOf(lane: string, metric: string | undefined): string {
  return metric === undefined || metric === WHOLE_LANE ? lane : `${lane} / ${metric}`;
}

/** The name of a pair, where there is more than one. */
function pairName({ pairs }: PolicyReceipt, { sides }: Pair): string | undefined {
  return pairs.length > 1 ? sides.join("–") : undefined;
}

function rank(
  receipt: PolicyReceipt,
  limit: number,
): Pick<Explanation, "rows" | "agreeingOmitted"> {
  const tested = receipt.pairs.flatMap(({ rows }) => rows.filter(({ interval }) => interval));
  const ranking = new WorstFirst(limit), noise = new NoiseTest(tested.length);
  for (const pair of receipt.pairs) {
    const name = pairName(receipt, pair), gated = receipt.policy.gate === "worse";
    for (const row of pair.rows) {
      ranking.offer(row.verdict, Math.abs(toDouble(row.delta ?? 0)), () => ({
        ...explainRow(row, noise, gated),
        ...name && { pair: name },
        // The gate holds the other sides against the first, not against one another.
        ...gated && pair.sides[0] !== LABELS[0] && row.verdict !== "CONSISTENT" &&
          { excused: true },
      }));
    }
  }
  return ranking.finish();
}

function differences(receipt: PolicyReceipt): FieldRow[] {
  return receipt.pairs.flatMap((pair) =>
    pair.differences.map(({ field, lane, a, b, waived }) => {
      const where = [lane, pairName(receipt, pair), waived && "waived"].filter(Boolean);
      return { field: where.length > 0 ? `${field} (${where.join(", ")})` : field, a, b };
    })
  );
}

function omissions(receipt: PolicyReceipt, selected: SelectedRun[]): Omission[] {
  const all: Omission[] = [
    ...receipt.pairs.flatMap(({ sides, one_sided }) =>
      sides.flatMap((label) => one_sided.filter(({ side }) => side === label)).map((
        { lane, metric, side },
      ) => ({
        subject: subjectOf(lane, metric),
        reason: receipt.pairs.length > 1
          ? `not in ${sides.find((other) => other !== side)}`
          : `only in ${side}`,
      }))
    ),
    ...selected.flatMap(({ skipped, ignored }, index) => [
      ...skipped.map(({ subject, reason }) => ({
        subject,
        reason: `in ${LABELS[index]}, ${reason}`,
      })),
      ...ignored.map(([lane, metric]) => ({
        subject: subjectOf(lane, metric),
        reason: "ignored by the policy",
      })),
    ]),
  ];
  return [...new NameMap(all.map((omission) => [JSON.stringify(omission), omission])).values()];
}

function incomparableCause(receipt: PolicyReceipt, rows: MetricRow[]): string {
  const pair = receipt.pairs.find(({ verdict }) => verdict === "INCOMPARABLE")!;
  const between = receipt.pairs.length > 1 ? `Between ${pair.sides.join(" and ")}, ` : "";
  const known = pair.differences.find(({ waived }) => !waived);
  if (known !== undefined) {
    const { field, lane, a, b } = known;
    const more = [
      ...new Set(
        pair.differences.filter((other) => !other.waived && other.field !== field).map((other) =>
          other.field
        ),
      ),
    ];
    return `${between}${field}${
      lane === undefined ? "" : ` of ${lane}`
    } differs, ${a} against ${b}${
      more.length > 0 ? `, and so ${more.length === 1 ? "does" : "do"} ${listed(more)}` : ""
    }; --waive ${shellWord(field)} overrides that`;
  }
  if (pair.rows.length === 0) {
    return `${
      between || "Nothing was compared: "
    }no lane is on both sides (a policy's aliases can match lanes of different names)`;
  }
  const open = rows.filter(({ verdict }) => verdict === "INCOMPARABLE");
  const { lane, metric, note } = open.find((row) => !row.note?.startsWith(TOO_NOISY)) ?? open[0]!;
  const others = open.length === 1
    ? ""
    : `, and ${count(open.length - 1, "other row")} could not be judged either`;
  return `${metric === WHOLE_LANE ? lane : `${metric} in ${lane}`}: ${note}${others}`;
}

function cause(
  receipt: PolicyReceipt,
  { rows, agreeingOmitted }: Pick<Explanation, "rows" | "agreeingOmitted">,
): string {
  if (receipt.verdict === "INCOMPARABLE") return incomparableCause(receipt, rows);
  const odd = receipt.odd_one_out,
    open = rows.filter(({ verdict }) => verdict === "INCOMPARABLE").length;
  return (odd ? `${odd} is the odd one out, and the others agree: ` : "") +
    causeFromRows(rows, rows.length + agreeingOmitted) +
    (open > 0 ? `; ${count(open, "row")} could not be judged` : "");
}

function gateClause({ policy, verdict, passed }: PolicyReceipt): string {
  if (policy.gate === "any" || verdict === "CONSISTENT") return "";
  return passed ? "; nothing is worse than in A, so the gate passes" : "; the gate fails";
}

function warnings(
  { inputs, unmatched, policy }: PolicyReceipt,
  sides: Side[],
): string[] {
  const unsealed = inputs.filter(({ sealed }) => !sealed).map(({ side }) => side);
  const twins = inputs.filter(({ hash }) =>
    inputs.filter((other) => other.hash === hash).length > 1
  ).map(({ side }) => side);
  const relative = [
    policy.defaults.score,
    policy.defaults.timing,
    ...policy.tolerances.map((rule) => rule.relative ?? 0),
  ];
  return [
    ...twins.length > 0
      ? [`${listed(twins)} repeat the same input, so their agreement shows nothing.`]
      : [],
    ...unsealed.length > 0
      ? [
        `Nothing protects ${
          listed(unsealed)
        } from edits. To seal a result file, run adapt on it when it is made.`,
      ]
      : [],
    ...unmatched.map((entry) => `This matches nothing: ${entry}.`),
    ...toleranceWarnings(Math.max(...relative.map(toDouble))),
    ...sides.slice(1).flatMap(({ remarks }) => factWarnings(sides[0]!.remarks, remarks)),
    ...bySide(...sides.map(({ remarks }) => remarks.warnings)),
  ];
}

function notes(receipt: PolicyReceipt, sides: Side[], selected: SelectedRun[]): string[] {
  const { score, timing } = receipt.policy.defaults,
    rows = receipt.pairs.flatMap((pair) => pair.rows);
  const single =
    rows.filter((row) => row.verdict !== "INCOMPARABLE" && row.interval === undefined).length;
  const unknown = [...new Set(receipt.pairs.flatMap((pair) => pair.unknown))];
  const unasked = [...new Set(selected.flatMap((side) => [...side.unasked]))];
  const valueless = [...new Set(selected.flatMap((side) => [...side.unaskedFailures]))];
  const remarks: [boolean, string][] = [
    [
      true,
      `The default tolerances are ${percent(toDouble(score))} for scores and ${
        percent(toDouble(timing))
      } for timings.`,
    ],
    [rows.length > 0, "A delta is the second value less the first, as a share of the larger."],
    [
      valueless.length > 0,
      `Not compared, and NaN or otherwise without a value: ${few(valueless)}.`,
    ],
    [
      unknown.length > 0,
      `Not declared on both sides, so unknown rather than equal: ${unknown.join(", ")}.`,
    ],
    [
      rows.some((row) => row.interval),
      "Intervals are 95% ones; one outside the tolerance is widened for the number of metrics tested.",
    ],
    [
      single > 0,
      `${
        count(single, "row rests", "rows rest")
      } on a single value (n = 1), whose noise is unknown.`,
    ],
    [
      rows.some((row) => row.a?.stderr ?? row.b?.stderr),
      "stderr is over the data set. It is not run-to-run noise, and takes no part in the verdict.",
    ],
    [unasked.length > 0, `Not compared unless a policy includes them: ${few(unasked)}.`],
  ];
  return [
    ...remarks.filter(([applies]) => applies).map(([, text]) => text),
    ...bySide(...sides.map((side) => side.remarks.notes)),
  ];
}

function summary(
  { side, producer, sealed, hash }: PolicyReceipt["inputs"][0],
  read?: Side,
): SideSummary {
  const size = read === undefined ? "" : `, ${count(laneCount(read), "lane")}`;
  return {
    label: side,
    description: `${producer}, ${sealed ? "sealed" : "unsealed"}${size}`,
    hash,
  };
}

function laneCount(side: Side): number {
  if ("run" in side) return side.run.lanes.size + side.run.failed.size;
  const { lanes, unmeasured } = side.measurements;
  return new Set([...lanes.keys(), ...unmeasured.map(({ lane }) => lane)]).size;
}

/** Without `sides` and `selected`, it says only what the receipt itself holds. */
export function explainPolicyReceipt(
  receipt: PolicyReceipt,
  maxAgreeing: number,
  sides: Side[] = [],
  selected: SelectedRun[] = [],
): Explanation {
  const ranked = rank(receipt, maxAgreeing), notCompared = omissions(receipt, selected);
  const [a, b] = sides.map(({ remarks }) => remarks), two = sides.length === 2;
  return explanation({
    verdict: receipt.verdict,
    cause: (two && receipt.verdict === "INCOMPARABLE" ? differentSubjects(a!, b!) : undefined) ??
      `${cause(receipt, ranked)}${leftOut(notCompared.length)}${gateClause(receipt)}.`,
    ...receipt.passed && receipt.verdict !== "CONSISTENT" && { excused: true },
    sides: receipt.inputs.map((input, index) => summary(input, sides[index])),
    ...ranked,
    differences: differences(receipt),
    notCompared,
    warnings: warnings(receipt, sides),
    notes: [...two ? queryNotes(ranked.rows, a!, b!) : [], ...notes(receipt, sides, selected)],
    hash: receipt.hash,
    claim: CLAIM,
  });
}
