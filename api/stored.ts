/** Opens a stored receipt or bundle: recomputes it, under the edition that made it. */
import { readToolName } from "../adapters/tools/names.ts";
import { type Edition, NEWEST, olderEdition, underSomeEdition } from "../core/edition.ts";
import * as baselines from "../core/history/baseline.ts";
import { parse } from "../core/json/encoding.ts";
import { dig, isObject, type JsonObject } from "../core/json/value.ts";
import { canonicalText } from "../core/json/writer.ts";
import type { AnySide } from "../core/measure/side.ts";
import { optional } from "../core/members.ts";
import { readWindows } from "../core/policy/check.ts";
import { unsealedNotes } from "../core/policy/explain_remarks.ts";
import { Refusal, within } from "../core/refusal.ts";
import { asObject, checkOwnHash, mustBe, mustEqual } from "../core/shape.ts";
import type { IntactReceipt } from "../core/verdict/intact.ts";
import { bySide } from "../core/wording.ts";
import {
  type Compared,
  type Comparison,
  explained,
  type Explainer,
  explanationOf,
  warningsOf,
} from "./comparison.ts";
import { BASELINES, compareSources } from "./crosscheck.ts";
import { type BundleKind, type DocumentKind, documentKindOf, OPINION } from "./documents.ts";
import type { Admit, Load } from "./operation.ts";
import { TOOL_SIDES } from "./read/side.ts";
import { type Source, sourceOf } from "./read/source.ts";
import * as toolSides from "./read/tool_side.ts";
import { finish } from "./work.ts";

// A bundle is opened without waiting, and its sides may be of any kind.
TOOL_SIDES.provide(toolSides);
BASELINES.provide(baselines);

/** A document that is intact. */
export interface Opened {
  kind: IntactReceipt["kind"];
  hash: string;
  result: Compared & Pick<IntactReceipt, "advisory">;
  /** Set if only an older edition gives it. */
  warning?: string;
  /** What was checked, and what was not. */
  notes: string[];
  /** For a bundle of a comparison, what it compared. */
  sides?: AnySide[];
}

function outcomeOf(result: Comparison): string {
  if (result.verdict === "INVALID") return `its evidence is INVALID: ${result.reason}`;
  return `its evidence gives ${result.verdict}, which ${result.passed ? "passes" : "fails"}`;
}

/** What `check` gives under the newest edition that accepts it, with a warning if that is old. */
function recomputed(check: (edition: Edition) => Compared): Pick<Opened, "result" | "warning"> {
  let today = "";
  return underSomeEdition((edition) => {
    try {
      const result = check(edition);
      return { result, warning: edition === NEWEST ? undefined : olderEdition(edition, today) };
    } catch (error) {
      today ||= `they find that ${(error as Error).message.replace(/^receipt: /, "")}`;
      throw error;
    }
  });
}

function openBundle(kind: BundleKind, bundle: JsonObject, admit?: Admit): Opened {
  const hash = checkOwnHash(bundle, kind.hash), path = kind.receipt;
  const stated = asObject(bundle[path], path), inner = within(path, () => documentKindOf(stated));
  const receipt = inner?.is === "receipt" ? inner : undefined, withSides = receipt?.withSides;
  if (receipt?.withParts) {
    const parts = kind.sides(bundle).map(([member, side]) =>
      within(member, () => {
        mustEqual(dig(side, "schema"), "schema", bundle.schema);
        return openBundle(kind, asObject(side, "it"), admit);
      })
    );
    return {
      ...{
        kind: kind.name,
        hash,
        result: within(path, () => receipt.withParts!(stated, parts.map(({ result }) => result))),
      },
      warning: parts.find(({ warning }) => warning)?.warning,
      notes: [
        "The bundle of each check that ran was verified.",
        ...parts.flatMap(({ notes }) => notes),
      ],
      sides: parts.findLast(({ sides }) => sides)?.sides,
    };
  }
  if (withSides) {
    const opened = recomputed((edition) => withSides(stated, kind.sides(bundle), edition));
    return { kind: kind.name, hash, ...opened, notes: [OPINION] };
  }
  const options = receipt?.options?.(stated, path) ??
    mustBe("that of a comparison's receipt", stated.schema, `${path}.schema`);
  const sources = kind.sides(bundle).map(([member, side], index): Source => {
    const input = Array.isArray(stated.inputs) ? stated.inputs[index] : undefined;
    const at = `${path}.inputs[${index}]`;
    if (typeof side !== "string") {
      const windows = optional(readWindows)(dig(input, "windows"), `${at}.windows`);
      return { ...sourceOf(canonicalText(side)), stored: { member, windows } };
    }
    const tool = readToolName(dig(input, "producer"), `${at}.producer`);
    return { ...sourceOf(side), stored: { member, tool } };
  });
  let today: Comparison | undefined;
  return underSomeEdition((edition) => {
    const { result, sides } = finish(compareSources(sources, options, { edition, admit }));
    today ??= result;
    if (result.verdict === "INVALID") throw new Refusal(result.reason, result.hint);
    mustEqual(stated, path, parse(result.text), "comparing the sides");
    const notes = new Set([
      `Every side and receipt ${result.hash} were recomputed.`,
      ...bySide(
        ...sides.map(({ remarks: { origin } }) => origin ? [`Recorded from ${origin}.`] : []),
      ),
      ...warningsOf(result),
      ...unsealedNotes(sides),
      ...sides.flatMap(({ remarks }) => [...remarks.notes]),
    ]);
    const warning = edition === NEWEST ? undefined : olderEdition(edition, outcomeOf(today));
    return { kind: kind.name, hash, result, warning, notes: [...notes], sides };
  });
}

/** A report is judged again, row by row. */
function loadOfStored({ pairs, policy }: JsonObject): Load {
  const size = (lists: unknown[]): number =>
    lists.filter(Array.isArray).reduce((sum, { length }) => sum + length, 0);
  const rows = size(Array.isArray(pairs) ? pairs.map((pair) => dig(pair, "rows")) : []);
  return { rows, patterns: size(isObject(policy) ? Object.values(policy) : []), dual: false };
}

export function openDocument(kind: DocumentKind, document: JsonObject, admit?: Admit): Opened {
  if (kind.is === "setting") {
    throw new Refusal(`it is a ${document.schema} document, which holds no verdict`, kind.use);
  }
  if (kind.is === "bundle") return openBundle(kind, document, admit);
  admit?.(loadOfStored(document));
  const opened = recomputed((edition) => kind.check(document, edition));
  return { kind: kind.name, hash: opened.result.hash, ...opened, notes: [kind.unchecked] };
}

/** The comparison that a document holds, explained with what opening it found. */
export function storedResult({ kind, result, warning, notes }: Opened): Compared {
  const explainer: Explainer = ({ maxAgreeing, advise }) => {
    const whole = explanationOf(result, { maxAgreeing }, advise);
    if (warning !== undefined) whole.warnings.unshift(warning);
    whole.verified = `The stored ${kind} was verified, and its verdict recomputed.`;
    const unchecked = notes[0]!;
    whole.notes = whole.notes.filter((note) => note !== unchecked);
    // Any other document shows an edit by its hash.
    (kind === "lean-receipt" ? whole.warnings : whole.notes).unshift(unchecked);
    return whole;
  };
  return explained(result, explainer, (paths) => `verify ${paths(`${kind}.json`)}`);
}
