/**
 * Bundles, `crosscheck.bundle.v1`: `sides` holds each input, `receipt` their comparison, and `hash`
 * the digest of all the other members in compact ASCII form.
 */
import { checkDocumentSize, type Input, parse } from "../core/json/encoding.ts";
import { type JsonObject, without } from "../core/json/value.ts";
import { digest, fileText } from "../core/json/writer.ts";
import { attempt, type Invalid, Refusal } from "../core/refusal.ts";
import { asArray, asObject, mustEqual } from "../core/shape.ts";
import { explain } from "./comparison.ts";
import {
  compareSides,
  type CrosscheckOptions,
  readArguments,
  recompute,
  type SideArguments,
} from "./crosscheck.ts";
import type { Findings } from "./documents.ts";
import { embedded, type PendingSide } from "./read/side.ts";

export const BUNDLE_SCHEMA = "crosscheck.bundle.v1";

/** A comparison with all its evidence, as one document. */
export interface Bundle {
  /** Always true. */
  valid: true;
  /** The bundle as JSON. Store it as it is. */
  text: string;
  /** Its hash. */
  hash: string;
  /** The verdict that it holds. */
  verdict: "CONSISTENT" | "DIVERGENT" | "INCOMPARABLE";
  /** Whether that is CONSISTENT, or the policy's gate lets it through all the same. */
  passed: boolean;
  /** Reasons to distrust that verdict. */
  warnings: string[];
}

/** `sides` must keep their content. */
export function bundleSides(sides: PendingSide[], options: CrosscheckOptions): Bundle | Invalid {
  return attempt((): Bundle => {
    const { result, read } = compareSides(sides, options);
    if (result.verdict === "INVALID") throw new Refusal(result.reason, result.hint);
    const body = {
      schema: BUNDLE_SCHEMA,
      receipt: parse(result.text),
      sides: read.map(({ content }) => content),
    };
    const hash = digest(body), text = fileText({ ...body, hash });
    checkDocumentSize(text.length);
    const { warnings } = explain(result, { maxAgreeing: 0 });
    return { valid: true, text, hash, verdict: result.verdict, passed: result.passed, warnings };
  });
}

/** Recomputes the receipt that a bundle states at `path` from the sides that it holds. */
export function recomputeBundle(
  hash: string,
  sides: PendingSide[],
  stated: JsonObject,
  path: string,
): Findings {
  const { result, read } = recompute(sides, stated, path);
  const notes = new Set([
    `Every side and receipt ${result.hash} were recomputed.`,
    ...explain(result, { maxAgreeing: 0 }).warnings,
    ...read.flatMap(({ remarks }) => [...remarks.notes]),
  ]);
  return { hash, verdict: result.verdict, notes: [...notes] };
}

export function checkBundle(stated: JsonObject): Findings {
  const hash = digest(without(stated, "hash"));
  mustEqual(stated.hash, "hash", hash, "hashing the rest");
  const sides = asArray(stated.sides, "sides").map((side, index) =>
    embedded(side, `sides[${index}]`)
  );
  return recomputeBundle(hash, sides, asObject(stated.receipt, "receipt"), "receipt");
}

/**
 * Compares as {@linkcode crosscheck} does, and gives the evidence and the receipt as one document,
 * which {@linkcode verify} recomputes in full.
 *
 * @example
 * ```ts
 * import { bundle, verify } from "@receipts/crosscheck";
 *
 * const a = await Deno.readFile("examples/a.synthetic.json");
 * const b = await Deno.readFile("examples/b.synthetic.json");
 * const result = bundle(a, b);
 * if (!result.valid || !verify(result.text, { expect: result.hash }).valid) throw new Error("no bundle");
 * ```
 */
export function bundle(a: Input, b: Input, options?: CrosscheckOptions): Bundle | Invalid;
/** Bundles a comparison of up to eight sides. */
export function bundle(sides: readonly Input[], options?: CrosscheckOptions): Bundle | Invalid;
export function bundle(...args: SideArguments): Bundle | Invalid {
  return bundleSides(...readArguments("bundle", args, true));
}
