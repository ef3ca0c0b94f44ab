/** A change's receipt on one screen: what differs, what the tests show, and what was not checked. */
import { grouped } from "../name_map.ts";
import { shellWord } from "../shell.ts";
import {
  type Annotation,
  type Explanation,
  explanation,
  type Omission,
  type Section,
} from "../verdict/explanation.ts";
import { applicable, count, few } from "../wording.ts";
import { caseSections, clipped, witnessSection } from "./explain_case.ts";
import { agreeing, CLAIM, digits, gapText, summary, why, worstFirst } from "./explain_function.ts";
import {
  excuseFor,
  isWitness,
  type JudgedChange,
  type JudgedLine,
  type JudgedTest,
} from "./judge_change.ts";
import type { ReplayReceipt } from "./receipt.ts";
import { isFootnote, type JudgedFunction } from "./status.ts";

const MAX_EXHIBITS = 3, MAX_TESTS = 6, MAX_NAMES = 4;

const TEST_WORDS: Record<JudgedTest["status"], string> = {
  "now fails": "now fails",
  "no longer holds": "fails on head's source, and head edited or deleted it",
  "announced": "announces a change: it fails on base's source",
  "accepted": "fails on head's source, as the change declares",
  "unstable": "is unstable, and checks nothing",
  "fails on both": "fails on both sides, and checks nothing",
  "no longer runs": "no longer runs",
  "passes": "passes",
};

const shortName = (name: string): string => name.replace(/^.*:/s, "");
const numberOf = ({ line, removed }: JudgedLine): string =>
  removed ? `${line} (deleted)` : `${line}`;
const homeOf = (line: JudgedLine): string => `${line.path}:${line.in}`;

/** The functions with witnesses, each with the callers that differ only through it. */
function leaders(
  functions: JudgedFunction[],
  { lines }: JudgedChange,
): Map<JudgedFunction, string[]> {
  const homes = ({ witnesses }: JudgedFunction): string[] =>
    (witnesses[0]!.sides[1]!.ran ?? []).flatMap((at) => lines[at] ? homeOf(lines[at]) : []);
  const isChanged = (it: JudgedFunction): number =>
    +homes(it).some((home) => `${home}.`.startsWith(`${it.name}.`));
  const found = new Map<JudgedFunction, string[]>();
  for (
    const each of functions.filter((it) => it.witnesses.length > 0).sort((a, b) =>
      isChanged(b) - isChanged(a)
    )
  ) {
    const leader = [...found.keys()].find((other) =>
      !isChanged(each) && other.status === each.status &&
      homes(other).some((home) => homes(each).includes(home))
    );
    if (leader) found.get(leader)!.push(shortName(each.name));
    else found.set(each, []);
  }
  return found;
}

function exhibits(
  receipt: ReplayReceipt,
  change: JudgedChange,
  led: Map<JudgedFunction, string[]>,
): Section[] {
  return [...led].slice(0, MAX_EXHIBITS).flatMap(([judged, callers]) =>
    judged.witnesses.slice(0, led.size > 1 ? 1 : 2).map((witness, at) => {
      const section = witnessSection(receipt, judged, witness);
      const ran = (witness.sides[1]!.ran ?? []).flatMap((line) => change.lines[line] ?? []);
      const places = [...new Set(ran.map((line) => `${line.path}:${numberOf(line)}`))];
      const footer = applicable([
        section.footer,
        places.length > 0 && `It runs ${few(places, MAX_NAMES)}.`,
        at === 0 && callers.length > 0 &&
        `Callers that differ through it: ${few(callers, MAX_NAMES)}.`,
      ]);
      return { ...section, footer: footer.join(" ") };
    })
  );
}

function testSection({ tests }: JudgedChange, gate: string): Section[] {
  if (!tests) return [];
  const order = Object.keys(TEST_WORDS);
  const listed = tests.tests.filter(({ status }) => status !== "passes")
    .sort((a, b) => order.indexOf(a.status) - order.indexOf(b.status));
  const rest = [...grouped(listed.slice(MAX_TESTS), ({ status }) => status)]
    .map(([status, all]) => `${digits(all.length)} more: ${status}.`);
  const rows = listed.slice(0, MAX_TESTS).map((test) => {
    const declared = test.status === "announced" || test.status === "accepted";
    return {
      ...(declared || isWitness(test)) && { verdict: "DIVERGENT" as const },
      excused: declared && gate !== "any" || undefined,
      cells: [
        test.name,
        TEST_WORDS[test.status] + (test.error ? ` (${clipped(test.error, 120)})` : ""),
      ],
    };
  });
  return [{
    title: "Tests",
    columns: [{ title: "test" }, { title: "result" }],
    rows: rows.length > 0 ? rows : [{ cells: [tests.command, "passes on both sides"] }],
    footer: [...rest, `${count(tests.passed, "test passes", "tests pass")} at head.`].join(" "),
  }];
}

function nextStep({ tests, suggested }: JudgedChange): string {
  if (tests) return "Add a test that runs it, or pass it with --accept";
  return suggested
    ? `Give --tests ${shellWord(suggested)}`
    : "Give --tests COMMAND, or pass it with --accept";
}

/** Why no case and no test checked these lines, which are those of one definition. */
function causeOfUnchecked(
  receipt: ReplayReceipt,
  change: JudgedChange,
  lines: JudgedLine[],
): string {
  const { tried } = lines[0]!, { tests } = change;
  const judged = receipt.functions.find(({ name }) => `${tried}:`.startsWith(`${name}:`));
  const [gap] =
    judged?.gaps.filter(({ reason }) => reason !== "other reasons").sort((a, b) =>
      b.cases - a.cases
    ) ?? [];
  const failed = tests?.tests.find(({ ran, status }) =>
    status !== "passes" && ran?.some((at) => lines.includes(change.lines[at]!))
  );
  const byCases = !judged
    ? tried ? `${shortName(tried)} was not replayed` : "no function that can be replayed reaches it"
    : judged.status === "absent"
    ? why(receipt, judged)
    : isFootnote(judged) && !(judged.cases > 0 && gap && judged.status === "unanswered")
    ? `${shortName(judged.name)}: ${why(receipt, judged)}`
    : `no compared case of ${shortName(judged.name)} ran it${
      gap ? ` (${count(gap.cases, "case")}: ${gapText(receipt, gap)})` : ""
    }`;
  const byTests = failed
    ? `. ${failed.name} runs it, but ${TEST_WORDS[failed.status]}`
    : tests
    ? ". No test that passes runs it"
    : "";
  // A side that does not load names its own remedy.
  const hasRemedy = judged?.status === "absent" && /--setup|--python|Install/.test(byCases);
  return `${byCases.replace(/\.$/, "")}${byTests}${hasRemedy ? "" : `. ${nextStep(change)}`}`;
}

function omissions(
  receipt: ReplayReceipt,
  change: JudgedChange,
  status: JudgedLine["status"],
): Omission[] {
  return [...grouped(change.lines.filter((line) => line.status === status), homeOf)].map(
    ([home, lines]) => {
      const numbers = [...new Set(lines.toSorted((a, b) => a.line - b.line).map(numberOf))];
      return {
        subject: `${home}, ${numbers.length > 1 ? "lines" : "line"} ${few(numbers, 6)}`,
        reason: status === "unchecked"
          ? causeOfUnchecked(receipt, change, lines)
          : status === "new"
          ? "new, so there is nothing to compare it with"
          : "not checked, as the change declares",
      };
    },
  );
}

function files(receipt: ReplayReceipt, change: JudgedChange, excused: boolean): Omission[] {
  return receipt.unchecked.flatMap((item) => {
    const excuse = excuseFor(item, change), { subject, reason, testable } = item;
    const more = excuse === "tested"
      ? ". The tests stand in for it"
      : excuse
      ? ". The change declares that"
      : testable
      ? `. ${nextStep(change)}`
      : "";
    return (excuse !== undefined) === excused ? { subject, reason: reason + more } : [];
  });
}

const notChecked = ({ subject, reason }: Omission): string =>
  `${subject} ${subject === "the tests" ? "were" : "was"} not checked: ${reason}`;

function causeOf(
  receipt: ReplayReceipt,
  change: JudgedChange,
  worst: JudgedFunction[],
  open: Omission[],
): string {
  const tests = change.tests?.tests ?? [], { lines } = change, broken = tests.filter(isWitness);
  const failing = worst.find(({ passed, verdict }) => !passed && verdict === "DIVERGENT");
  const named = (judged: JudgedFunction): string =>
    `${judged.name}${judged.status === "diverged" || judged.status === "accepted" ? "" : ":"} ${
      why(receipt, judged)
    }.`;
  const mend = " Mend it, or if it is meant, run again with --accept.";
  if (failing && failing.status !== "accepted") {
    return named(failing) + (failing.status === "no longer loads" ? "" : mend);
  }
  if (broken.length > 0) {
    return `The test ${broken[0]!.name} ${TEST_WORDS[broken[0]!.status]}.${mend}`;
  }
  const doubtful = worst.find(({ passed, status }) =>
    !passed && !["accepted", "intended"].includes(status)
  );
  if (open.length > 0) {
    const more = open.length > 1
      ? ` ${count(open.length - 1, "more place was", "more places were")} not checked.`
      : "";
    return `${notChecked(open[0]!).replace(/\.$/, "")}.${more}`;
  }
  if (doubtful) return named(doubtful);
  if (receipt.verdict === "CONSISTENT") {
    const cases = agreeing(...worst) || agreeing(...receipt.functions);
    const by = applicable([
      cases > 0 && count(cases, "case agrees", "cases agree"),
      change.tests && count(change.tests.passed, "test passes", "tests pass"),
    ]);
    const all = lines.length > 0 ? "Every changed line was checked: " : "";
    return `${all}${by.join(", and ")}. This is not a proof: other inputs may differ.`;
  }
  const declared = worst.find(({ status }) => status === "accepted" || status === "intended");
  const announced = tests.find(({ status }) => status === "announced" || status === "accepted");
  const [excused] = [
    ...files(receipt, change, true),
    ...omissions(receipt, change, "accepted"),
    ...omissions(receipt, change, "new"),
  ];
  const first = declared
    ? named(declared)
    : announced
    ? `The test ${announced.name} ${TEST_WORDS[announced.status]}.`
    : excused
    ? `${excused.subject}: ${excused.reason}.`
    : change.notes[0] ?? "There is nothing to compare.";
  return receipt.passed ? `${first} The gate "${receipt.gate}" lets that through.` : first;
}

/** All that fails the gate, each at the first changed line that it executes. */
function annotationsOf(
  receipt: ReplayReceipt,
  change: JudgedChange,
  functions: JudgedFunction[],
): Annotation[] {
  const placeOf = (lines: JudgedLine[]): Pick<Annotation, "path" | "line"> => {
    const first = lines.find(({ removed }) => !removed);
    return { path: (first ?? lines[0])?.path, line: first?.line };
  };
  const linesAt = (ran: number[] = []): JudgedLine[] => ran.flatMap((at) => change.lines[at] ?? []);
  const unchecked = grouped(change.lines.filter(({ status }) => status === "unchecked"), homeOf);
  return [
    ...functions.filter(({ passed }) => !passed).map((judged) => {
      const [witness] = judged.witnesses,
        shown = witness && witnessSection(receipt, judged, witness);
      const ran = linesAt(witness?.sides[1]?.ran),
        own = change.lines.filter((it) => homeOf(it) === judged.name);
      return {
        ...placeOf([...ran.filter((it) => own.includes(it)), ...ran, ...own]),
        message: `${judged.name}: ${why(receipt, judged)}`,
        witness: shown &&
          [...shown.code!.split("\n"), ...shown.rows.map(({ cells }) => cells.join(" ").trim())],
      };
    }),
    ...(change.tests?.tests ?? []).filter(isWitness).map(({ name, status, error, ran }) => ({
      ...placeOf(linesAt(ran)),
      message: `The test ${name} ${TEST_WORDS[status]}${error ? `: ${clipped(error, 300)}` : ""}`,
    })),
    ...[...unchecked.values()].map((lines) => (
      { ...placeOf(lines), message: `Not checked: ${causeOfUnchecked(receipt, change, lines)}` }
    )),
    ...files(receipt, change, false).map((it) => ({ message: notChecked(it) })),
  ].map((it) => ({ ...it, fails: true }));
}

export function explainChange(receipt: ReplayReceipt, change: JudgedChange): Explanation {
  const { verdict, passed, inputs, hash, gate } = receipt;
  const functions = worstFirst(receipt.functions), led = leaders(functions, change);
  const counted = [
    ...led.keys(),
    ...functions.filter((it) => !isFootnote(it) && it.witnesses.length === 0),
  ];
  const tabled = counted.filter((it, at) =>
    it.status !== "agreed" && (at >= MAX_EXHIBITS || !led.has(it))
  );
  const open = [...omissions(receipt, change, "unchecked"), ...files(receipt, change, false)];
  const footnotes = functions.filter((it) => isFootnote(it) && it.status !== "new");
  const cause = causeOf(receipt, change, counted, open),
    cases = functions.reduce((sum, it) => sum + it.cases, 0);
  const checked = change.lines.filter(({ status }) => status === "checked").length;
  return explanation({
    verdict,
    cause,
    excused: passed && verdict !== "CONSISTENT" || undefined,
    annotations: annotationsOf(receipt, change, counted),
    sides: inputs.map(summary),
    sections: [
      ...exhibits(receipt, change, led),
      ...tabled.filter(({ doubt }) => doubt).slice(0, 1).flatMap((it) => caseSections(receipt, it)),
      ...testSection(change, gate),
      {
        title: "Functions",
        columns: [{ title: "function" }, { title: "verdict" }, { title: "note" }],
        rows: tabled.map((judged) => ({
          verdict: judged.verdict,
          excused: judged.passed || undefined,
          cells: [judged.name, judged.verdict, why(receipt, judged)],
        })),
      },
    ],
    notCompared: [
      ...open,
      ...files(receipt, change, true),
      ...omissions(receipt, change, "accepted"),
      ...omissions(receipt, change, "new"),
    ],
    notes: applicable([
      change.lines.length > 0 &&
      `Checked ${digits(checked)} of ${count(change.lines.length, "changed statement")}, with ${
        count(cases, "case")
      } of ${count(functions.filter((it) => it.cases > 0).length, "function")}. Seed ${
        inputs[1]!.seed
      }.`,
      footnotes.length > 0 &&
      `Nothing was learned from ${few(footnotes.map(({ name }) => name), MAX_NAMES)}.`,
      ...change.notes.filter((note) => !cause.startsWith(note)),
    ]),
    hash,
    claim: CLAIM,
  });
}
