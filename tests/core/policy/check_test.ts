import assert from "node:assert/strict";
import { parse } from "../../../core/json/encoding.ts";
import { float, isNumber, isObject, toDouble, without } from "../../../core/json/value.ts";
import { canonicalText, digest } from "../../../core/json/writer.ts";
import { checkPolicyReceipt } from "../../../core/policy/check.ts";
import { attempt } from "../../../core/refusal.ts";
import { crosscheck } from "../../../mod.ts";
import { comparisons } from "../../support/comparisons.ts";

Deno.test("every honest report passes, and comes back as it is", async () => {
  const made = (await comparisons(500, 1)).map((given) => crosscheck(...given))
    .filter(({ verdict }) => verdict !== "INVALID");
  assert.ok(made.length > 300);
  for (const { text } of made) {
    assert.equal(canonicalText(checkPolicyReceipt(parse(text))), canonicalText(parse(text)));
  }
  const all = made.map(({ text }) => text).join("");
  for (
    const sign of ["failed in", "no value in", "only in", "neither", "in common", "but unknown"]
      .concat("units differ", "too noisy", "cpu differs", '"waived": true', "stderr")
  ) assert.ok(all.includes(sign), sign);
});

const side = (scale, cpu, more) =>
  "lane,metric,value,unit,cpu,model\n" +
  [100, 101, 102].map((value) => `fast,time,${value * scale},s,${cpu},m\n`).join("") +
  `fast,acc,0.5,,${cpu},m\nother,acc,0.5,,${cpu},${cpu}\n${more}\n`;
const { text: REPORT } = crosscheck([
  side(1, "x", "lone,acc,1,,x,m\nbad,acc,N/A,,x,m"),
  side(2, "y", "bad,acc,1,,y,m"),
  side(2, "y", "bad,acc,1,,y,m\nfast,size,1,,y,m"),
], {
  policy: {
    tolerances: [{ metric: "time", relative: 0.1 }, { lane: "none", relative: 0.2 }],
    directions: [{ metric: "acc", better: "lower" }],
    require: [{ lane: "lone" }, { lane: "absent" }],
    waive: ["cpu"],
  },
});

function rehashed(change) {
  const report = parse(REPORT);
  change(report);
  return attempt(() => checkPolicyReceipt({ ...report, hash: digest(without(report, "hash")) }));
}

/** Each way to change one place: the path to its holder, what is done, and the doing. */
function* edits(holder, path = []) {
  const list = Array.isArray(holder);
  if (!list) yield [path, "extra added", (it) => it.extra = 1];
  for (const [key, value] of Object.entries(holder)) {
    const name = list ? "*" : key;
    if (path.length === 0 && key === "hash") continue;
    yield [path, `${name} removed`, (it) => list ? it.splice(+key, 1) : delete it[key]];
    yield [path, `${name} nulled`, (it) => it[key] = null];
    if (list) yield [path, "* doubled", (it) => it.splice(+key, 0, it[key])];
    if (list && key > 0) yield [path, "* moved", (it) => it.unshift(...it.splice(+key, 1))];
    if (isObject(value) || Array.isArray(value)) yield* edits(value, [...path, key]);
    else {
      const other = isNumber(value)
        ? float(toDouble(value) + 1)
        : value === !!value
        ? !value
        : `${value}x`;
      yield [path, `${name} changed`, (it) => it[key] = other];
    }
  }
}

Deno.test("of all single edits, only those pass that the rows cannot determine", () => {
  const passing = new Set();
  for (const [path, name, edit] of edits(parse(REPORT))) {
    if (rehashed((report) => edit(path.reduce((at, key) => at[key], report))).valid === false) {
      continue;
    }
    passing.add([...path, name].join(".").replace(/\d+/g, "*"));
  }
  assert.deepEqual([...passing].sort(), [
    // What only the inputs know.
    "inputs.*.producer changed",
    "inputs.*.sealed changed",
    "pairs.*.differences.* moved",
    // One that is waived, or is not the first in a row's way.
    "pairs.*.differences.* removed",
    "pairs.*.differences.*.a changed",
    "pairs.*.differences.*.b changed",
    "pairs.*.differences.*.lane removed",
    // One whose values no other pair shows.
    "pairs.*.rows.* removed",
    // One that the policy does not state.
    "pairs.*.rows.*.better removed",
    // The cause of a failure.
    "pairs.*.rows.*.reason changed",
    "pairs.*.unknown.* changed",
    "pairs.*.unknown.* removed",
    // Another policy that gives the same rows.
    "policy.defaults.timing changed",
    "policy.directions removed",
    "policy.directions.* doubled",
    "policy.require.* moved",
    "policy.tolerances.* doubled",
    "policy.tolerances.* moved",
    "policy.tolerances.*.relative changed",
  ]);
});

Deno.test("a refusal names the contradiction", () => {
  const row = (report, lane, metric) =>
    report.pairs[0].rows.find((each) => each.lane === lane && each.metric === metric);
  for (
    const [pattern, change] of [
      [/tolerance is 1.0, but/, (r) => row(r, "fast", "time").tolerance = float(1)],
      [/better is "higher", but/, (r) => row(r, "fast", "acc").better = "higher"],
      [
        /"fast", which the policy ignores/,
        (r) => r.policy.ignore.push({ lane: "f*", metric: "*" }),
      ],
      [/"fast", which the policy renames/, (r) => r.policy.aliases.lanes.fast = "quick"],
      [/is not waived, but the rows/, (r) => r.policy.waive = []],
      [/holds a required field/, (r) => {
        r.policy.require_fields = ["gpu"];
        r.pairs[2].unknown.push("gpu");
        r.pairs.slice(0, 2).forEach((pair) => pair.unknown = []);
      }],
      [/inputs\[0\] must be an object/, (r) => r.inputs = [1, 2, 3]],
      [/prev_hash/, (r) => r.prev_hash = "0".repeat(64)],
    ]
  ) assert.match(rehashed(change).reason, pattern);
});
