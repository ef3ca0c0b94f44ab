import assert from "node:assert/strict";
import { render, validateLeanBuildReceipt } from "../../mod.ts";
import { junitReport } from "../../report/junit.ts";
import { python, testWithPython, vectors } from "../support/mod.ts";
import { AWKWARD, comparedLanes, filledWith, report, row } from "../support/reports.ts";

const READ = `
import json, sys, xml.etree.ElementTree as ET
def read(text):
    suite, = ET.fromstring(text.encode())
    return {**suite.attrib, "cases": [
        {**case.attrib, **{child.tag: child.text for child in case}} for case in suite]}
print(json.dumps([read(text) for text in json.load(sys.stdin)]))`;

async function suites(texts) {
  return JSON.parse(await python(READ, JSON.stringify(texts)));
}

testWithPython("JUnit has failures and errors by verdict, and never a skip", async () => {
  const verdicts = ["VALID", "CONSISTENT", "DIVERGENT", "INCOMPARABLE", "INVALID"];
  const read = await suites(verdicts.map((verdict) => junitReport(report({ verdict }))));
  assert.deepEqual(
    read.map(({ failures, errors, cases: [one] }) => [failures, errors, one.failure, one.error]),
    [
      ["0", "0", undefined, undefined],
      ["0", "0", undefined, undefined],
      ["1", "0", "Cause.", undefined],
      ["0", "1", undefined, "Cause."],
      ["0", "1", undefined, "Cause."],
    ],
  );
  assert.ok(read.every(({ cases }) => cases.length === 1 && !("skipped" in cases[0])));
});

testWithPython("JUnit is well-formed and keeps users' text as text", async () => {
  const read = await suites(AWKWARD.map(([text]) => junitReport(filledWith(text))));
  AWKWARD.forEach(([, shown], index) => {
    const [verdict, metric, observation, ...rest] = read[index].cases;
    assert.deepEqual(
      [verdict.failure, metric.classname, metric.name, observation.name, rest],
      [shown, `crosscheck.${shown}`, `${shown} (${shown})`, shown, []],
    );
  });
});

testWithPython("JUnit has a test for every metric, and names what was not compared", async () => {
  const rows = [row({ verdict: "INCOMPARABLE", interval: [-0.5, Infinity] })];
  const [many, unsure] = await suites([
    render(comparedLanes(1000), "junit"),
    junitReport(report({ verdict: "INCOMPARABLE", rows })),
  ]);
  assert.deepEqual([many.tests, many.cases.length, many.failures], ["1001", 1001, "101"]);
  assert.match(many.cases[0]["system-out"], /Not compared: what: lonely/);
  assert.match(unsure.cases[1].error, /interval: -50% to over \+10000%/);
});

testWithPython("JUnit passes for a Lean receipt exactly when it is CONSISTENT", async () => {
  const all = vectors("lean");
  const read = await suites(
    all.map(({ receipt }) => render(validateLeanBuildReceipt(receipt), "junit")),
  );
  assert.deepEqual(
    read.map(({ failures, errors }, n) => [all[n].name, failures === "0" && errors === "0"]),
    all.map(({ name, verdict }) => [name, verdict === "CONSISTENT"]),
  );
});
