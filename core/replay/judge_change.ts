/** The verdict on a change, which passes only if every changed line was checked or is excused. */
import type { Gate } from "../verdict/gate.ts";
import type { IntactVerdict } from "../verdict/verdict.ts";
import { type ChangedLine, type CrossedTest, labelOfLine, type RecordedChange } from "./change.ts";
import { checksLines, findingOf, type TestFinding } from "./crossed.ts";
import { Excuses } from "./excuses.ts";
import type { Unchecked } from "./model.ts";
import { type Findings, isFootnote, type JudgedFunction } from "./status.ts";

export type LineStatus = "checked" | "new" | "accepted" | "unchecked";
export type JudgedLine = ChangedLine & { status: LineStatus };
export type JudgedTest = CrossedTest & { status: TestFinding | "accepted" };

export type JudgedChange = Omit<RecordedChange, "lines" | "tests"> & {
  lines: JudgedLine[];
  tests?: { command: string; passed: number; tests: JudgedTest[] };
};

export function isWitness({ status }: JudgedTest): boolean {
  return status === "now fails" || status === "no longer holds";
}

export function judgeChange(change: RecordedChange, functions: Findings[]): JudgedChange {
  const excuses = new Excuses(change), { tests } = change;
  const checked = new Set(
    [...functions, ...tests?.tests.filter(checksLines) ?? []].flatMap(({ ran }) => ran ?? []),
  );
  const judgeLine = (line: ChangedLine, at: number): JudgedLine => {
    const accepted = line.intended || excuses.has("unchecked", labelOfLine(line));
    const otherwise = line.new ? "new" : accepted ? "accepted" : "unchecked";
    return { ...line, status: checked.has(at) ? "checked" : otherwise };
  };
  const judgeTest = (test: CrossedTest): JudgedTest => {
    const judged = { ...test, status: findingOf(test) };
    const accepted = isWitness(judged) &&
      (excuses.has("test", test.name) || excuses.covers(test.ran));
    return accepted ? { ...test, status: "accepted" } : judged;
  };
  return {
    ...change,
    lines: change.lines.map(judgeLine),
    tests: tests && { ...tests, tests: tests.tests.map(judgeTest) },
  };
}

export function labelOfFile({ subject, key }: Unchecked): string {
  return `${subject} #${key}`;
}

/** Why something that was not checked may pass all the same, if it may. */
export function excuseFor(
  item: Unchecked,
  change: JudgedChange,
): "accepted" | "tested" | undefined {
  if (item.key && new Excuses(change).has("unchecked", labelOfFile(item))) return "accepted";
  return item.testable && change.tests?.passed ? "tested" : undefined;
}

export type ChangePart = { verdict: IntactVerdict; passed: boolean };

/** All that the verdict and the gate of a change depend on. */
export function partsOfChange(
  change: JudgedChange,
  functions: JudgedFunction[],
  unchecked: Unchecked[],
  gate: Gate,
): ChangePart[] {
  const part = (verdict: IntactVerdict, declared: boolean): ChangePart => (
    { verdict, passed: verdict === "CONSISTENT" || (declared && gate !== "any") }
  );
  return [
    ...functions.filter((it) => !isFootnote(it)),
    ...change.lines.map(({ status }) =>
      part(status === "checked" ? "CONSISTENT" : "INCOMPARABLE", status !== "unchecked")
    ),
    ...(change.tests?.tests ?? []).flatMap((test) => {
      const isDeclared = test.status === "announced" || test.status === "accepted";
      return isDeclared || isWitness(test) ? part("DIVERGENT", isDeclared) : [];
    }),
    ...unchecked.map((item) => {
      const excuse = excuseFor(item, change);
      return part(
        "INCOMPARABLE",
        excuse === "accepted" || (excuse === "tested" && gate === "regression"),
      );
    }),
  ];
}
