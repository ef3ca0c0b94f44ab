/** One short report from those of the parts: a line for each, and the detail of what needs a look. */
import { type Annotation, type Explanation, explanation } from "../verdict/explanation.ts";
import { applicable, listed } from "../wording.ts";
import { type CheckPart, type CheckReceipt, type PartName, PARTS } from "./receipt.ts";

export const SETTINGS_FILE = "crosscheck.json";

type Explained = Partial<Record<PartName, Explanation>>;

export function causeOfPart({ name, verdict, reason }: CheckPart, explained: Explained): string {
  return reason === undefined
    ? explained[name]?.cause ?? `${verdict}.`
    : `It could not run: ${reason.replace(/\.$/, "")}.`;
}

/** Each part's own, or else its cause if it fails. */
function annotationsOf(
  { parts, settings_changed }: CheckReceipt,
  explained: Explained,
): Annotation[] {
  return [
    ...parts.flatMap((part) => {
      const own = explained[part.name]?.annotations ?? [];
      const isTold = part.passed || own.some(({ fails }) => fails);
      return isTold
        ? own
        : [{ fails: true, message: `${part.name}: ${causeOfPart(part, explained)}` }, ...own];
    }),
    ...settings_changed.map((message) => ({ path: SETTINGS_FILE, fails: false, message })),
  ];
}

export function explainCheck(receipt: CheckReceipt, explained: Explained = {}): Explanation {
  const { verdict, passed, parts, hash } = receipt, { behaviour, speed, review } = explained;
  const failing = parts.filter((part) => !part.passed);
  const leading = failing.find((part) => part.verdict === verdict) ?? parts[0];
  const isFailing = (name: PartName): boolean => failing.some((part) => part.name === name);
  const unchecked = PARTS.filter((name) => !parts.some((part) => part.name === name));
  const all = Object.entries(explained);
  return explanation({
    verdict,
    title: passed ? "PASSED" : verdict === "DIVERGENT" ? verdict : "NOT PASSED",
    excused: passed || undefined,
    blocked: !passed && verdict === "CONSISTENT" || undefined,
    cause: leading === undefined
      ? "Nothing was checked."
      : passed && parts.length > 1
      ? `The checks of ${listed(parts.map(({ name }) => name))} pass.`
      : `${leading.name}: ${causeOfPart(leading, explained)}`,
    warnings: [
      ...receipt.settings_changed,
      ...all.flatMap(([name, it]) => it.warnings.map((text) => `${name}: ${text}`)),
    ],
    rows: speed?.rows.filter((row) => row.verdict !== "CONSISTENT") ?? [],
    sections: [
      {
        title: "Checks",
        columns: ["check", "verdict", "gate", "note"].map((title) => ({ title })),
        rows: (parts.length > 1 ? parts : []).map((part) => ({
          verdict: part.verdict,
          excused: part.passed || undefined,
          cells: [
            part.name,
            explained[part.name]?.advisory ?? part.verdict,
            part.passed ? "passes" : "FAILS",
            part === leading && !passed ? "" : causeOfPart(part, explained),
          ],
        })),
      },
      ...isFailing("behaviour") ? behaviour?.sections ?? [] : [],
      ...review?.sections ?? [],
    ],
    differences: speed?.differences ?? [],
    notCompared: all.flatMap(([, it]) => it.notCompared),
    annotations: annotationsOf(receipt, explained),
    notes: applicable([
      ...behaviour?.notes ?? [],
      unchecked.length > 0 && `Not checked: ${listed(unchecked)}.`,
    ]),
    hash,
    claim: "Only what ran was compared: a pass is not a proof, and a review is an opinion.",
  });
}
