/** The result of `check`, from the results of its parts. */
import { causeOfPart, explainCheck } from "../core/check/explain.ts";
import type { CheckReceipt, PartName } from "../core/check/receipt.ts";
import { fileText } from "../core/json/writer.ts";
import type { Explanation } from "../core/verdict/explanation.ts";
import { type Compared, compared, explanationOf } from "./comparison.ts";

export type PartResults = Partial<Record<PartName, Compared>>;

function explanationsOf(results: PartResults): Partial<Record<PartName, Explanation>> {
  return Object.fromEntries(
    Object.entries(results).map((
      [name, result],
    ) => [name, explanationOf(result, { maxAgreeing: 0 })]),
  );
}

export function checked(receipt: CheckReceipt, results: PartResults = {}): Compared {
  return compared(receipt, receipt.hash, () => explainCheck(receipt, explanationsOf(results)));
}

/** What a program needs to act on a check. Unlike the receipt, it holds words, and so is not hashed. */
export function checkSummary(receipt: CheckReceipt, results: PartResults): string {
  const explained = explanationsOf(results), { verdict, passed, hash } = receipt;
  const { cause, annotations, notCompared, warnings } = explainCheck(receipt, explained);
  const parts = receipt.parts.map((part) => ({ ...part, cause: causeOfPart(part, explained) }));
  return fileText({
    verdict,
    passed,
    cause,
    parts,
    problems: annotations,
    not_compared: notCompared,
    warnings,
    receipt: hash,
  });
}
