/**
 * The corpus, `crosscheck.replay-corpus.v2`: an envelope chain that only grows. Each receipt is one
 * entry. Of several for one case and the same versions, the last is in force.
 */
import { LINK, RULES } from "../chain/kinds.ts";
import { type JsonObject, without } from "../json/value.ts";
import { canonicalText } from "../json/writer.ts";
import { grouped } from "../name_map.ts";
import { asText } from "../shape.ts";
import { type CaseRules, holdsFor } from "./case.ts";
import { objectOf, oneOf } from "../members.ts";
import type { Pin } from "./model.ts";
import { PIN } from "./recording.ts";
import { readInput } from "./steps.ts";

const CORPUS_SCHEMA = "crosscheck.replay-corpus.v2";
/** Each entry names its own version, so one file can hold both. */
const readSchema = oneOf(["crosscheck.replay-corpus.v1", CORPUS_SCHEMA]);

const entryMembers = objectOf({
  function: asText,
  /** Its `caseText`. */
  input: readInput,
  /** Where it came from: a seed, such as `seed 7`, or a note. */
  from: asText,
  /** What it protects, in a few words. */
  protects: asText,
  ...PIN,
});

export type CorpusEntry = ReturnType<typeof entryMembers> & Pick<Pin, "coarse">;

/** The entry in a verified receipt. */
export function readEntry(receipt: JsonObject): CorpusEntry {
  const coarse = readSchema(receipt.schema, "schema") !== CORPUS_SCHEMA;
  const entry = entryMembers(without(receipt, "schema", LINK, RULES.envelope.member), "");
  return coarse ? { ...entry, coarse } : entry;
}

/** One entry for each case of a function: the last that holds for these sides, or else the last. */
export function entriesInForce(
  entries: readonly CorpusEntry[],
  name: string,
  sides: CaseRules["sides"],
): CorpusEntry[] {
  const own = entries.filter((entry) => entry.function === name);
  return [...grouped(own, ({ input }) => input).values()].map((all) =>
    all.findLast((entry) => holdsFor(entry, sides)) ?? all.at(-1)!
  );
}

/** The payloads to seal and append for those of `found` that say something new. */
export function additions(
  entries: readonly CorpusEntry[],
  found: readonly CorpusEntry[],
): JsonObject[] {
  const keyOf = (entry: CorpusEntry): string =>
    canonicalText([entry.function, entry.input, entry.versions ?? {}]);
  const expectation = ({ expected }: CorpusEntry): string =>
    canonicalText(
      expected?.kind === "threw" ? { ...expected, message: "", own: undefined } : expected ?? null,
    );
  const known = new Map(entries.map((entry) => [keyOf(entry), expectation(entry)]));
  return found.filter((entry) => {
    const key = keyOf(entry), before = known.get(key);
    if (before !== undefined && (!entry.expected || before === expectation(entry))) return false;
    return known.set(key, expectation(entry));
  }).map((entry) => ({ schema: CORPUS_SCHEMA, ...entry }));
}
