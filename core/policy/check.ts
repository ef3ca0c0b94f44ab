/** Checks a `crosscheck.report.v1` receipt whose inputs are not at hand. */
import { dig, float, type Json, type JsonObject, toDouble } from "../json/value.ts";
import { asArray, asNumber, asObject, checkOwnHash, mustBe, mustEqual } from "../shape.ts";
import { relativeDelta, signed } from "../verdict/delta.ts";
import { type Outcome, overall } from "../verdict/verdict.ts";
import { readPolicy } from "./policy.ts";
import { LABELS, oddOneOut, type Pair, passes, type PolicyReceipt } from "./receipt.ts";
import { type Row, TOO_NOISY } from "./row.ts";

/** The verdict that a row's own numbers give. */
function implied(row: JsonObject, path: string): Outcome {
  if (row.reason !== undefined && row.reason !== TOO_NOISY) return "INCOMPARABLE";
  const a = asNumber(dig(row, "a", "value"), `${path}.a.value`),
    b = asNumber(dig(row, "b", "value"), `${path}.b.value`);
  const delta = signed(relativeDelta(a, b), a, b),
    tolerance = toDouble(asNumber(row.tolerance, `${path}.tolerance`));
  mustEqual(row.delta, `${path}.delta`, float(delta), "comparing the values");
  const ends = row.interval === undefined
    ? [delta, delta]
    : asArray(row.interval, `${path}.interval`).map((end) =>
      toDouble(asNumber(end, `${path}.interval`))
    );
  const [low = NaN, high = NaN] = ends;
  if (!(low <= delta && delta <= high)) {
    mustBe("two numbers around delta", row.interval, `${path}.interval`);
  }
  if (-tolerance <= low && high <= tolerance) return "CONSISTENT";
  return low > tolerance || high < -tolerance ? "DIVERGENT" : "INCOMPARABLE";
}

function checkPair(item: Json, index: number): Pair {
  const path = `pairs[${index}]`, pair = asObject(item, path);
  const rows = asArray(pair.rows, `${path}.rows`).map((entry, position) => {
    const at = `${path}.rows[${position}]`, row = asObject(entry, at);
    mustEqual(row.verdict, `${at}.verdict`, implied(row, at), "its own numbers");
    return row as Row;
  });
  mustEqual(pair.verdict, `${path}.verdict`, overall(rows), "summing up the rows");
  return pair as Pair;
}

/** Checks what a report shows without its inputs: its hash, and that its verdicts add up. */
export function checkPolicyReceipt(stated: JsonObject): Pick<PolicyReceipt, "hash" | "verdict"> {
  const hash = checkOwnHash(stated, "hash");
  const policy = readPolicy(asObject(stated.policy, "policy"));
  const pairs = asArray(stated.pairs, "pairs").map(checkPair);
  const sides = [...LABELS.slice(0, asArray(stated.inputs, "inputs").length)];
  if (sides.length < 2) mustBe("two or more", stated.inputs, "inputs");
  const every = sides.flatMap((first, index) =>
    sides.slice(index + 1).map((second) => [first, second])
  );
  mustEqual(
    pairs.map((pair) => pair.sides ?? null),
    "the sides of the pairs",
    every,
    "pairing the inputs",
  );
  mustEqual(stated.verdict, "verdict", overall(pairs), "summing up the pairs");
  mustEqual(stated.passed, "passed", passes(pairs, policy), "the policy's gate");
  mustEqual(
    stated.odd_one_out ?? null,
    "odd_one_out",
    oddOneOut(pairs) ?? null,
    "summing up the pairs",
  );
  return { hash, verdict: overall(pairs) };
}
