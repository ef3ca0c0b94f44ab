/** Checks a replay's receipt without its recordings: all that it shows must follow from the rest. */
import type { Edition } from "../edition.ts";
import type { JsonObject } from "../json/value.ts";
import { brief } from "../json/writer.ts";
import { LABELS } from "../measure/side.ts";
import { Refusal } from "../refusal.ts";
import { asArray, asHex, asObject, asText, checkOwnHash, mustEqual } from "../shape.ts";
import { readGate } from "../verdict/gate.ts";
import { KINDS } from "./answers.ts";
import { type CaseRules, judgeCase } from "./case.ts";
import { readChange } from "./change.ts";
import { countOf, MAX_WITNESSES } from "./findings.ts";
import {
  boolean,
  listOf,
  natural,
  objectOf,
  oneOf,
  optional,
  type Read,
  string,
} from "../members.ts";
import { RUNGS } from "./model.ts";
import { receiptOf, type ReplayInput, type ReplayReceipt } from "./receipt.ts";
import {
  IMPLEMENTATION,
  readAbsence,
  readReach,
  readSettings,
  readShare,
  readSuite,
  readTrial,
  readUnchecked,
} from "./recording.ts";
import {
  type Counts,
  type Exhibit,
  type Findings,
  OTHER_COUNTS,
  rulesOf,
  statusOf,
  trialsOf,
  type Witness,
} from "./status.ts";

const readExhibit: Read<Exhibit> = (value, path) => {
  const { input, origin, pin, sides } = asObject(value, path);
  const read = asArray(sides, `${path}.sides`).map((side, at) => {
    const place = `${path}.sides[${at}]`;
    const trial = readTrial({ ...asObject(side, place), input, origin, pin }, place);
    const { input: _input, origin: _origin, pin: _pin, ...own } = trial;
    return own;
  });
  return { input, origin, pin, sides: read } as Exhibit;
};

const readWitness: Read<Witness> = (value, path) => {
  const { kind, rung, supported } = asObject(value, path);
  return {
    kind: oneOf(KINDS)(kind, `${path}.kind`),
    rung: oneOf(RUNGS)(rung, `${path}.rung`),
    supported: listOf(natural)(supported, `${path}.supported`),
    ...readExhibit(value, path),
  };
};

const recomputed = (): undefined => undefined;

const readFindings = objectOf<Findings & { status?: never; verdict?: never; passed?: never }>({
  name: asText,
  status: recomputed,
  verdict: recomputed,
  passed: recomputed,
  settings: readSettings,
  language: optional(IMPLEMENTATION.language),
  targets: listOf(listOf(string)),
  mismatch: optional(asText),
  absent: listOf((value, path) => value === null ? null : readAbsence(value, path)),
  reach: optional(readReach),
  ran: optional(listOf(natural)),
  dropped: optional(boolean),
  cases: natural,
  counts: objectOf<Counts>(
    {
      ...Object.fromEntries([...RUNGS, ...OTHER_COUNTS].map((key) => [key, natural])),
      accepted: optional(natural),
    } as never,
  ),
  answered: listOf(natural),
  gaps: listOf(objectOf<Findings["gaps"][number]>({
    reason: asText,
    side: optional(natural),
    cases: natural,
  })),
  witnesses: listOf(readWitness),
  doubt: optional(readExhibit),
});

const readInputs = listOf(objectOf<ReplayInput>({
  ...IMPLEMENTATION,
  seed: optional(natural),
  flags: optional(listOf(string)),
  tests: optional(readSuite),
  hash: asHex,
}));

function checkFindings(findings: Findings, rules: CaseRules, path: string): void {
  const { sides } = rules;
  const { settings, counts, cases, answered, witnesses, doubt, gaps } = findings;
  const must = (holds: boolean, otherwise: string): void => {
    if (!holds) throw new Refusal(`${path} contradicts itself: ${otherwise}`);
  };
  const sum = (amounts: number[]): number => amounts.reduce((total, it) => total + it, 0);
  const exhibits = doubt ? [...witnesses, doubt] : witnesses;
  const lists = [findings.targets, findings.absent, answered, ...exhibits.map((it) => it.sides)];
  must(
    lists.every(({ length }) => length === sides.length) &&
      gaps.every(({ side = 0 }) => side < sides.length),
    "it is of other sides than the inputs",
  );
  mustEqual(cases, `${path}.cases`, sum(Object.values(counts)), "adding up the counts");
  must(
    cases === 0 || (findings.mismatch === undefined && !findings.absent.some(Boolean)),
    "it counts cases that a side did not run",
  );
  const agreed = sum(RUNGS.map((rung) => counts[rung])), { compare = "tolerance" } = settings;
  must(
    answered.every((amount) => amount <= agreed) && sum(answered) >= 2 * agreed,
    "answered does not fit the cases that agree",
  );
  const allowed = ["exact", compare, compare !== "exact" && "tolerance"];
  must(
    RUNGS.every((rung) =>
      counts[rung] === 0 || (rung === "invariant" ? settings.invariant : allowed.includes(rung))
    ) && (counts.rejected === 0 || settings.invariant !== undefined),
    "it counts cases as agreeing in a way that its settings do not allow",
  );
  must(
    gaps.every((gap) => gap.cases <= cases || gap.reason.startsWith("not sent: ")) &&
      (counts.undecided + counts.unavailable === 0 || gaps.length > 0),
    "its gaps do not fit its counts",
  );

  const status = statusOf(findings, rules), shown = status === "diverged" || status === "intended";
  const most = shown ? Math.min(counts.diverged, MAX_WITNESSES) : 0;
  must(
    witnesses.length <= most && witnesses.length >= Math.min(most, 1),
    "its witnesses do not fit the cases that diverged",
  );
  for (const [at, { kind, rung, supported, ...exhibit }] of witnesses.entries()) {
    const judged = judgeCase(trialsOf(exhibit), rules);
    must(countOf(judged) === "diverged", `witnesses[${at}] shows no difference that reproduced`);
    const again = judged as Pick<Witness, "kind" | "rung" | "supported">;
    mustEqual(
      { kind, rung, supported },
      `${path}.witnesses[${at}]`,
      { kind: again.kind, rung: again.rung, supported: again.supported },
      "judging it",
    );
  }
  const doubted = ["unstable", "rejected", "unconfirmed"].includes(status) ? status : undefined;
  must(
    (doubt && countOf(judgeCase(trialsOf(doubt), rules))) === doubted,
    `the case under doubt does not show that it is ${status}`,
  );
}

export function checkReplayReceipt(stated: JsonObject, edition: Edition): ReplayReceipt {
  checkOwnHash(stated, "hash");
  const inputs = readInputs(stated.inputs, "inputs");
  if (inputs.length < 2 || inputs.length > LABELS.length) {
    throw new Refusal(`inputs must list from two to ${LABELS.length} sides`);
  }
  const tolerance = optional(readShare)(stated.tolerance, "tolerance");
  const functions = listOf(readFindings)(stated.functions, "functions"), names = new Set<string>();
  for (const [at, findings] of functions.entries()) {
    const path = `functions[${at}]`, { name, settings } = findings;
    if (names.has(name)) throw new Refusal(`the function ${brief(name)} is listed twice`);
    names.add(name);
    if (tolerance !== undefined) {
      mustEqual(settings.tolerance, `${path}.settings.tolerance`, tolerance);
    }
    checkFindings(findings, rulesOf(findings, inputs, edition), path);
  }
  const gate = readGate(stated.gate ?? null, "gate");
  const unchecked = listOf(readUnchecked)(stated.unchecked, "unchecked");
  const change = optional(readChange)(stated.change, "change");
  const receipt = receiptOf({ gate, tolerance, inputs, functions, unchecked, change }, edition);
  mustEqual({ ...stated, hash: "" }, "receipt", { ...receipt, hash: "" }, "the rest of it");
  return receipt;
}
