/** Runs that were appended to one file are samples. All the files are synthetic. */
import assert from "node:assert/strict";
import { folderText } from "../../../adapters/tools/folder.ts";
import { detectTool, readRun, toolFile } from "../../../adapters/tools/file.ts";
import { Remarks } from "../../../core/measure/remarks.ts";
import { read } from "../../support/scores.ts";

const counts = ({ lanes }) => [...lanes].map(([lane, { time }]) => [lane, time.spread?.n]);
const binary = (name) => `     Running benches/${name}.rs (target/release/deps/${name}-01ab)\n`;
const criterion = (ns) => `a/long/name\n    time:   [${ns - 1} ns ${ns} ns ${ns + 1} ns]\n`;
const libtest = (ns) =>
  `running 1 test\ntest sum ... bench: ${ns} ns/iter (+/- 1)\ntest result: ok. 0 passed; 1 measured\n`;

Deno.test("cargo's appended runs are samples, whether or not the log names the binaries", () => {
  for (const heading of [binary("p"), ""]) {
    const text = [40, 50, 60].map((ns) => heading + libtest(ns) + criterion(ns)).join("");
    const run = read("cargo-bench", text);
    assert.deepEqual(counts(run), [["sum", 3], ["a/long/name", 3]]);
    assert.equal(run.value("sum", "time").toPrecision(3), "5.00e-8");
    const old = toolFile(text, 2);
    assert.equal(readRun(detectTool(old), old, new Remarks()).lanes.size, 6);
  }
});

Deno.test("namesakes in two binaries stay apart in every run, and in a folder of logs", () => {
  const once = binary("p") + libtest(1) + binary("q") + libtest(900);
  assert.deepEqual(counts(read("cargo-bench", once + once)), [["sum", 2], ["sum #2", 2]]);
  const folder = folderText(new Map([["a.txt", once + once], ["b.txt", once]]));
  assert.deepEqual(counts(read("cargo-bench", folder)), [["sum", 3], ["sum #2", 3]]);
});

Deno.test("an appended run that is cut short fails", () => {
  const text = binary("p") + libtest(1) + binary("p") + "running 1 test\n";
  assert.match([...read("cargo-bench", text).failed.values()].join(), /cut short/);
});

Deno.test("joined exports are runs, and namesakes in one export are not", () => {
  const header = "command,mean,stddev,median,user,system,min,max\n";
  const row = "ls,1,0.01,1,1,1,1,1\n";
  assert.deepEqual(counts(read("hyperfine-csv", header + row + header + row)), [["ls", 2]]);
  assert.equal(read("hyperfine-csv", header + row + row).lanes.size, 2);
});

Deno.test("the action's Go entries have their units, and -count gives samples", () => {
  const entry = (name, value) => ({
    name,
    value,
    unit: `ns/op\t  ${value} B/op\t 5 allocs/op`,
    extra: "10 times\n4 procs",
  });
  const of = (...lists) =>
    read("github-action-benchmark", lists.map((list) => JSON.stringify(list)).join("\n"));
  const run = of([entry("A", 10), entry("A", 30), entry("B", 1), entry("A", 900)]);
  assert.deepEqual(counts(run), [["A", 2], ["B", undefined], ["A #2", undefined]]);
  assert.deepEqual(["bytes_allocated", "allocations"].map((name) => run.value("A", name)), [20, 5]);
  const list = [entry("A", 1), entry("B", 2)];
  assert.deepEqual(counts(of(list, list)), [["A", 2], ["B", 2]]);
  assert.deepEqual(counts(of([...list, ...list])), [["A", 2], ["B", 2]]);
});
