/**
 * Checks a `crosscheck.report.v1` receipt whose inputs are not at hand. The sides are rebuilt as
 * far as the receipt shows them, and judged again by the functions that made it.
 */
import { type Edition, NEWEST } from "../edition.ts";
import { type Json, type JsonObject, without } from "../json/value.ts";
import { rowKey } from "../measure/lanes.ts";
import { LABELS } from "../measure/side.ts";
import { boolean, listOf, natural, objectOf, string } from "../members.ts";
import { NameMap } from "../name_map.ts";
import { asArray, asHex, asObject, asText, checkOwnHash, mustBe, mustEqual } from "../shape.ts";
import { overall } from "../verdict/verdict.ts";
import { checkConditions } from "./check_conditions.ts";
import { ANY_CAUSE, rebuildSides, shownSides, type StatedSides } from "./check_sides.ts";
import { type Matched, matchSides, type Pair } from "./pair.ts";
import { statedRounds } from "./paired.ts";
import { readPolicy } from "./policy.ts";
import { judgePairs, type PolicyInput, type PolicyReceipt, receiptBody } from "./receipt.ts";
import { isOpen } from "./row.ts";
import { PolicyRules } from "./rules.ts";
import { readPair } from "./stated_pair.ts";

const AGAIN = "judging its rows again";

export const readWindows = listOf(
  objectOf({ lane: string, metric: string, first: natural, last: natural }),
);

function readInput(item: Json, index: number): PolicyInput {
  const path = `inputs[${index}]`, input = asObject(item, path);
  const producer = asText(input.producer, `${path}.producer`);
  const sealed = boolean(input.sealed, `${path}.sealed`);
  if (producer === "envelope") mustEqual(sealed, `${path}.sealed`, true);
  const hash = asHex(input.hash, `${path}.hash`);
  const windows = producer === "history"
    ? readWindows(input.windows, `${path}.windows`)
    : undefined;
  return { side: LABELS[index]!, producer, sealed, hash, windows };
}

/** Matches a pair's sides again. Only its rows say what kind each is, and why it was not judged. */
function matchAgain(pair: Pair, shown: StatedSides, rules: PolicyRules, path: string): Matched {
  const matched = matchSides(...rebuildSides(pair, shown, rules, path), rules);
  const judged = new NameMap(pair.rows.filter(({ a }) => a).map((row) => [rowKey(row), row]));
  const candidates = matched.candidates.map((candidate) => {
    const { kind = "score", better, reason, paired, delta } = judged.get(rowKey(candidate)) ?? {};
    const a = { ...candidate.a, kind, better }, b = { ...candidate.b, kind, better };
    const obstacle = isOpen({ reason }) || a.unit !== b.unit ? undefined : reason;
    const n = a.spread?.n,
      rounds = paired && n === b.spread?.n ? statedRounds(paired, delta!, n) : undefined;
    return { ...candidate, a, b, obstacle, rounds };
  });
  return { ...matched, candidates };
}

/** Refuses at the first item that differs, so that a missing one is named too. */
function mustList(stated: Json[], path: string, expected: Json[]): void {
  for (let index = 0; index < Math.max(stated.length, expected.length); index++) {
    mustEqual(stated[index], `${path}[${index}]`, expected[index], AGAIN);
  }
}

function checkPair(
  pair: Pair,
  judged: Pair,
  { candidates }: Matched,
  rules: PolicyRules,
  path: string,
): Pair {
  const { sides, one_sided } = judged,
    rows = judged.rows.map((row, index) => {
      const { reason = "" } = pair.rows[index] ?? {};
      // A cause may hold any text, so nothing after the first one can be told from it.
      const cause = row.a === undefined ? row.reason!.indexOf(ANY_CAUSE) : -1;
      return cause >= 0 && reason.startsWith(row.reason!.slice(0, cause))
        ? { ...row, reason }
        : row;
    });
  mustList(pair.rows, `${path}.rows`, rows);
  mustList(pair.one_sided, `${path}.one_sided`, one_sided);
  const conditions = checkConditions(pair, candidates, rules, path);
  return { sides, verdict: overall(rows), rows, ...conditions, one_sided };
}

/** Tolerances and directions apply to rows alone. Other entries may have met what no row shows. */
function unmatched(stated: Json[], unused: string[]): string[] {
  const listed = new NameMap(stated.map((entry) => [asText(entry, "unmatched"), true]));
  return unused.filter((entry) => /^(tolerances|directions) /.test(entry) || listed.has(entry));
}

/** Checks a report's hash, its whole shape, and all that its own policy and rows determine. */
export function checkPolicyReceipt(stated: JsonObject, edition: Edition = NEWEST): PolicyReceipt {
  const hash = checkOwnHash(stated, "hash");
  const policy = readPolicy(asObject(stated.policy, "policy")),
    rules = new PolicyRules(policy, edition);
  mustEqual(stated.policy, "policy", policy, "its effective form");
  const listed = asArray(stated.inputs, "inputs"), labels = [...LABELS.slice(0, listed.length)];
  if (listed.length < 2 || listed.length > LABELS.length) {
    mustBe(`2 to ${LABELS.length} sides`, listed, "inputs");
  }
  const inputs = listed.map(readInput);
  const given = listOf(readPair)(stated.pairs, "pairs");
  mustEqual(
    given.map(({ sides }) => sides),
    "the sides of the pairs",
    labels.flatMap((first, index) => labels.slice(index + 1).map((second) => [first, second])),
    "pairing the inputs",
  );
  const shown = shownSides(given);
  const matched = given.map((pair, at) => matchAgain(pair, shown, rules, `pairs[${at}]`));
  const pairs = judgePairs(matched, rules).map((judged, at) => {
    const expected = checkPair(given[at]!, judged, matched[at]!, rules, `pairs[${at}]`);
    mustEqual(given[at], `pairs[${at}]`, expected, AGAIN);
    return expected;
  });
  const body = receiptBody(inputs, pairs, rules);
  body.unmatched = unmatched(asArray(stated.unmatched, "unmatched"), body.unmatched);
  mustEqual(without(stated, "hash"), "", body, AGAIN);
  return { ...body, hash };
}
