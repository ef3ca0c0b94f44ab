/** The report of a command that compared chains of its own making, and did not save them. */
import { type Compared, compared, type Comparison, explanationOf } from "../api/comparison.ts";
import { parse } from "../core/json/encoding.ts";
import { shellPath } from "../core/text.ts";
import { isFile } from "./output.ts";

/** Chains that were not saved cannot be named in a command: only a bundle recomputes `result`. */
export function withoutChains(result: Comparison, bundle: string | undefined): Comparison {
  if (result.verdict === "INVALID") return result;
  return compared(
    parse(result.text) as Pick<Compared, "verdict" | "passed">,
    result.hash,
    (maxAgreeing) => ({ ...explanationOf(result, { maxAgreeing }), command: undefined }),
    isFile(bundle) ? () => `verify ${shellPath(bundle)}` : undefined,
  );
}
