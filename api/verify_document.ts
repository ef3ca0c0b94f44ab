/** Verifies what is not a chain: a receipt, a bundle or a harness's own output. */
import type { Producer } from "../adapters/harnesses/producer.ts";
import { type ChainKind, LINK, RULES } from "../core/chain/kinds.ts";
import { type Json, type JsonObject, without } from "../core/json/value.ts";
import { digest } from "../core/json/writer.ts";
import { Remarks } from "../core/measure/remarks.ts";
import { Refusal, within } from "../core/refusal.ts";
import type { Intact, IntactNative } from "../core/verdict/intact.ts";
import type { Compared } from "./comparison.ts";
import { documentKindOf, isKnownSchema } from "./documents.ts";
import type { Admit } from "./operation.ts";
import type { Classified } from "./read/classify.ts";
import { openDocument, storedResult } from "./stored.ts";

export { classify } from "./read/classify.ts";

function intactRecord(producer: Producer, record: Json): IntactNative {
  const remarks = new Remarks();
  const { hash, measurementsHashed, bound, uncovered } = producer.inspect(record, {}, remarks);
  if (bound.length > 0) remarks.notes.add(`Its own hashes cover: ${bound.join("; ")}.`);
  if (uncovered.length > 0) {
    remarks.notes.add(`No hash of its own covers: ${uncovered.join("; ")}.`);
  }
  return {
    valid: true,
    kind: "native",
    producer: producer.name,
    hash,
    digest: digest(record),
    measurementsHashed,
    pinned: false,
    notes: [...remarks.warnings, ...remarks.notes],
  };
}

/** What was found, and the comparison that it holds, if any. */
export function intactDocument(
  found: Classified,
  hint: string | undefined,
  admit?: Admit,
): [Intact, Compared?] {
  if (found.is === "record") return [intactRecord(found.producer, found.record)];
  if (found.is === "document") {
    const opened = openDocument(found.kind, found.document, admit);
    const { kind, hash, result, warning } = opened;
    const notes = [...warning === undefined ? [] : [`Warning: ${warning}`], ...opened.notes];
    const { verdict, advisory } = result;
    const intact: Intact = {
      valid: true,
      kind,
      hash,
      verdict,
      ...advisory && { advisory },
      pinned: false,
      notes,
    };
    return kind === "review-pack" ? [intact] : [intact, storedResult(opened)];
  }
  throw found.is === "tool"
    ? new Refusal(
      `it is a ${found.tool.name} file, which has no hash to verify`,
      "Seal it with adapt, or give it straight to crosscheck.",
    )
    : new Refusal(
      "it is not a chain, a bundle, a receipt or a harness's output of a known kind",
      hint,
    );
}

/** A receipt or bundle with a link added passes for a chain, so it is held to its own rules too. */
export function checkPosing(receipt: JsonObject, chain: ChainKind, admit?: Admit): void {
  const kind = isKnownSchema(receipt.schema) && documentKindOf(receipt);
  if (!kind || kind.is === "setting") return;
  const document = chain === "plane"
    ? receipt
    : without(without(receipt, LINK), RULES[chain].member);
  within(`it is a ${kind.name} with a ${LINK}`, () => openDocument(kind, document, admit));
}
