/** A comparison, written with all its evidence as one document. */
import { writeBundle } from "../core/bundle.ts";
import type { Input } from "../core/json/encoding.ts";
import { attempt, type Invalid, Refusal } from "../core/refusal.ts";
import { warningsOf } from "./comparison.ts";
import {
  compareSources,
  CROSSCHECK,
  type CrosscheckOptions,
  type SideArguments,
  sidesAndOptions,
} from "./crosscheck.ts";
import type { Operation } from "./operation.ts";
import { finish, type Work } from "./work.ts";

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
  /** Whether it passes the gate. */
  passed: boolean;
  /** Reasons to distrust that verdict. */
  warnings: string[];
}

export const BUNDLE: Operation<CrosscheckOptions, Bundle | Invalid> = {
  ...CROSSCHECK,
  name: "bundle",
  summary: "Compare, and give the sides and their receipt as one document",
  *run(sources, options, admit): Work<Bundle | Invalid> {
    const { result, sides } = yield* compareSources(sources, options, { admit, keep: true });
    return attempt((): Bundle => {
      if (result.verdict === "INVALID") throw new Refusal(result.reason, result.hint);
      const made = writeBundle(result.text, sides.map(({ bundled }) => bundled!));
      const { verdict, passed } = result;
      return { valid: true, ...made, verdict, passed, warnings: warningsOf(result) };
    });
  },
};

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
  return finish(BUNDLE.run(...sidesAndOptions("bundle", args)));
}
