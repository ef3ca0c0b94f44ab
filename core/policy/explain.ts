/** The explanation that goes beside a `crosscheck.report.v1` receipt. */
import type { Edition } from "../edition.ts";
import { toDouble } from "../json/value.ts";
import { explainItems } from "../measure/items.ts";
import { rowKey, subjectOf } from "../measure/lanes.ts";
import { differentSubjects, queryNotes } from "../measure/native_remarks.ts";
import { LABELS, type Side } from "../measure/side.ts";
import { grouped, NameMap } from "../name_map.ts";
import { NoiseTest } from "../stats/noise.ts";
import { SequentialTest } from "../stats/sequential.ts";
import { CLAIM } from "../verdict/cause.ts";
import { paceWords, saidRatio } from "../verdict/change.ts";
import {
  type Audience,
  type Explanation,
  explanation,
  type FieldRow,
  type MetricRow,
  type Omission,
  type SideSummary,
} from "../verdict/explanation.ts";
import { type RankedRows, WorstFirst } from "../verdict/worst_first.ts";
import { count, listed } from "../wording.ts";
import { causeOf } from "./explain_cause.ts";
import { pairedWarnings, ratioOfDelta } from "./explain_paired.ts";
import { areIndependent, gapsOf, notes, warnings } from "./explain_remarks.ts";
import { explainRow, handyUnit } from "./explain_row.ts";
import { excuses, isGated } from "./gate.ts";
import type { Pair } from "./pair.ts";
import type { PolicyInput, PolicyReceipt } from "./receipt.ts";
import { type ReceiptRow, TOO_NOISY } from "./row.ts";
import type { SelectedRun } from "./select.ts";

/** The longest file that is searched for how it spells a number. */
const MAX_SEARCHED_LENGTH = 100_000;

/** The name of a pair, where there is more than one. */
function pairName({ pairs }: PolicyReceipt, { sides }: Pair): string | undefined {
  return pairs.length > 1 ? sides.join("–") : undefined;
}

function roundsOf(
  row: ReceiptRow,
  { sides }: Pair,
  selected: SelectedRun[],
): Pick<MetricRow, "rounds"> {
  if (row.paired === undefined) return {};
  const [, perBase] = handyUnit(row);
  const [a, b] = sides.map((label) =>
    selected[LABELS.indexOf(label)]?.lanes.get(row.lane)?.[row.metric]?.rounds
      ?.map((value) => value * perBase)
  );
  return a && b ? { rounds: [a, b] } : {};
}

function rank(
  receipt: PolicyReceipt,
  edition: Edition,
  limit: number,
  sides: Side[],
  selected: SelectedRun[],
): RankedRows {
  const tested = receipt.pairs.flatMap(({ rows }) =>
    rows.filter(({ interval, paired }) => interval ?? paired)
  );
  const ranking = new WorstFirst(limit), { gate } = receipt.policy;
  const context = {
    noise: new NoiseTest(tested.length),
    fewestRounds: new SequentialTest(tested.length).fewestRounds,
    independent: areIndependent(sides),
    texts: sides.flatMap(({ text }) => text && text.length <= MAX_SEARCHED_LENGTH ? text : []),
  };
  for (const pair of receipt.pairs) {
    const name = pairName(receipt, pair);
    for (const row of pair.rows) {
      ranking.offer(row.verdict, Math.abs(toDouble(row.delta ?? 0)), () => ({
        ...explainRow(row, context),
        ...roundsOf(row, pair, selected),
        ...name && { pair: name },
        ...gate !== "any" && row.verdict !== "CONSISTENT" &&
          { excused: !isGated(pair, gate) || excuses(row, receipt.policy, edition) },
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

/** Each lane or metric that some side lacks, once. */
function oneSided({ pairs }: PolicyReceipt): Omission[] {
  const all = pairs.flatMap(({ sides, one_sided }) =>
    sides.flatMap((label, index) =>
      one_sided.filter(({ side }) => side === label).map((entry) => ({
        entry,
        lacking: sides[1 - index]!,
      }))
    )
  );
  return [...grouped(all, ({ entry }) => rowKey(entry)).values()].map((same) => {
    const { entry } = same[0]!, lacking = [...new Set(same.map((it) => it.lacking))].sort();
    return {
      subject: subjectOf(entry),
      reason: pairs.length > 1 ? `not in ${listed(lacking)}` : `only in ${entry.side}`,
    };
  });
}

function omissions(receipt: PolicyReceipt, selected: SelectedRun[]): Omission[] {
  const all: Omission[] = [
    ...oneSided(receipt),
    ...selected.flatMap(({ skipped, ignored }, index) => [
      ...skipped.map(({ subject, reason }) => ({
        subject,
        reason: `in ${LABELS[index]}, ${reason}`,
      })),
      ...ignored.map(([lane, metric]) => ({
        subject: subjectOf({ lane, metric }),
        reason: "ignored by the policy",
      })),
    ]),
  ];
  return [...new NameMap(all.map((omission) => [JSON.stringify(omission), omission])).values()];
}

/** The geometric mean of each side's times and rates against the first's. */
function geometricMeans({ pairs }: PolicyReceipt): string | undefined {
  const means = pairs.filter(({ sides }) => sides[0] === LABELS[0]).flatMap(({ sides, rows }) => {
    const logs = rows.flatMap(({ metric, a, b, delta, paired, reason = TOO_NOISY }) => {
      const pace = a && reason === TOO_NOISY ? paceWords({ metric, unit: a.unit }) : undefined;
      if (pace === undefined) return [];
      const ratio = paired
        ? ratioOfDelta(toDouble(delta!))
        : toDouble(b!.value) / toDouble(a!.value);
      const log = pace[0] === "slower" ? Math.log(ratio) : -Math.log(ratio);
      return Number.isFinite(log) ? log : [];
    });
    if (logs.length < 2) return [];
    const mean = Math.exp(logs.reduce((sum, log) => sum + log) / logs.length);
    const said = saidRatio(mean, ["slower", "faster"]);
    const change = (mean === 1 ? "the same" : said) + (said.includes("×") ? "" : " time");
    return `${change} in ${sides[1]}, over ${count(logs.length, "timing")}`;
  });
  return means.length > 0 ? `Geometric mean: ${means.join("; ")}.` : undefined;
}

function summary({ side, producer, sealed, hash }: PolicyInput, read?: Side): SideSummary {
  const origin = read?.remarks.origin;
  const size = read === undefined ? "" : `, ${count(laneCount(read), "lane")}`;
  return {
    label: side,
    description: `${producer}, ${sealed ? "sealed" : "unsealed"}${size}${
      origin ? `, from ${origin}` : ""
    }`,
    hash,
  };
}

function laneCount(side: Side): number {
  if (side.kind === "run") return side.run.lanes.size + side.run.failed.size;
  const { lanes, unmeasured } = side.measurements;
  return new Set([...lanes.keys(), ...unmeasured.map(({ lane }) => lane)]).size;
}

/** Without `sides` and `selected`, it says only what the receipt itself holds. */
export function explainPolicyReceipt(
  receipt: PolicyReceipt,
  edition: Edition,
  { maxAgreeing, advise }: Audience,
  sides: Side[] = [],
  selected: SelectedRun[] = [],
): Explanation {
  const { verdict, passed } = receipt,
    ranked = rank(receipt, edition, maxAgreeing, sides, selected);
  const items = explainItems(selected),
    notCompared = [...omissions(receipt, selected), ...items.alone];
  const [a, b] = sides.map(({ remarks }) => remarks), two = sides.length === 2;
  const gaps = gapsOf(receipt, selected), means = geometricMeans(receipt);
  return explanation({
    verdict,
    cause: (two && verdict === "INCOMPARABLE" ? differentSubjects(a!, b!) : undefined) ??
      causeOf(receipt, ranked.rows, notCompared.length, gaps.length === 0, advise),
    ...passed && verdict !== "CONSISTENT" && { excused: true },
    ...!passed && verdict === "CONSISTENT" && { blocked: true },
    sides: receipt.inputs.map((input, index) => summary(input, sides[index])),
    ...ranked,
    ...means && { summary: means },
    sections: items.sections,
    differences: differences(receipt),
    notCompared,
    warnings: [...gaps, ...pairedWarnings(receipt), ...warnings(receipt, sides, selected)],
    notes: [
      ...two ? queryNotes(ranked.rows, a!, b!) : [],
      ...notes(receipt, sides, selected, ranked.rows),
    ],
    hash: receipt.hash,
    claim: CLAIM,
  });
}
