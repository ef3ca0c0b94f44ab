import assert from "node:assert/strict";
import { parse } from "../../../core/json/encoding.ts";
import { rungOf } from "../../../core/replay/ladder.ts";
import { whyNotSent } from "../../../core/replay/languages.ts";
import { caseText, parseCase } from "../../../core/replay/steps.ts";

const PY = ["python", "python"],
  JS = ["javascript", "javascript"],
  MIXED = ["python", "javascript"];
const tag = (name, v) => `{"$":"${name}","v":${v}}`;
const NAN = tag("float", '"nan"'), UNDEFINED = '{"$":"undefined"}';
const object = (name, v) => `{"$":"object","class":"${name}","v":${v}}`;
const UNORDERED = { compare: "unordered" }, ENCLOSURE = { compare: "enclosure" };

const LADDER = [
  ['{"a":1,"b":[2]}', '{"b":[2],"a":1}', PY, {}, "exact"],
  [NAN, NAN, PY, {}, "exact"],
  [NAN, "null", MIXED, {}, undefined],
  [tag("float", '"inf"'), "1e308", PY, { tolerance: 1 }, undefined],
  ["0", "0.0", PY, {}, undefined],
  ["0", "0.0", PY, { tolerance: 1e-6 }, "tolerance"],
  ["0", "0.0", MIXED, {}, "exact"],
  ["-0.0", "0", JS, {}, undefined],
  ["true", "1", MIXED, { tolerance: 1 }, undefined],
  ["[0.30000000000000004]", "[0.3]", PY, {}, "tolerance"],
  ["0.30000000000000004", "0.3", PY, { compare: "exact" }, undefined],
  ["0.30000000000000004", "0.3", PY, { tolerance: 0 }, undefined],
  ["5.5e-17", "0.0", PY, {}, "tolerance"],
  ["1.000001", "1.0", PY, {}, undefined],
  ["3.0000000000000004", "3", JS, {}, "tolerance"],
  ["10000000000001", "10000000000000", JS, {}, undefined],
  ["4000000000000001", "4000000000000000", JS, {}, "tolerance"],
  ["4000000000000001", "4000000000000000", PY, {}, undefined],
  [`1${"0".repeat(400)}`, `1${"0".repeat(399)}1`, PY, {}, undefined],
  [`1${"0".repeat(400)}`, `1${"0".repeat(399)}1`, PY, { tolerance: 0 }, undefined],
  [`1${"0".repeat(400)}`, `2${"0".repeat(400)}`, PY, { tolerance: 0.01 }, undefined],
  ["100", "101", PY, { tolerance: 0.01 }, "tolerance"],
  ["9007199254740993", "9007199254740992.0", MIXED, { compare: "exact" }, undefined],
  ["12", tag("bigint", '"12"'), MIXED, {}, "exact"],
  ["12", tag("bigint", '"12"'), JS, {}, undefined],
  ["null", UNDEFINED, MIXED, {}, "exact"],
  ["null", UNDEFINED, JS, {}, undefined],
  [tag("tuple", "[1]"), "[1]", MIXED, {}, "exact"],
  [tag("tuple", "[1]"), "[1]", PY, {}, undefined],
  [tag("set", '[1,"a",[2]]'), tag("set", '[[2],"a",1]'), PY, {}, "exact"],
  [tag("set", "[1,2]"), tag("set", "[2,1]"), JS, {}, undefined],
  [tag("map", "[[1,2],[3,4]]"), tag("map", "[[3,4],[1,2]]"), JS, {}, undefined],
  [tag("map", "[[1,2],[3,4]]"), tag("map", "[[3,4],[1,2]]"), JS, UNORDERED, "unordered"],
  ["6.6e-28", "-1.4e-17", PY, {}, undefined],
  [tag("map", "[[1,2],[3,4]]"), tag("map", "[[3,4],[1,2]]"), PY, {}, "exact"],
  [tag("map", "[[1,2]]"), tag("map", "[[2,1]]"), PY, UNORDERED, undefined],
  [tag("map", "[[1,2]]"), '{"1":2}', MIXED, {}, "exact"],
  [object("P", '{"x":1}'), object("Q", '{"x":1}'), PY, {}, undefined],
  [object("P", '{"$":1}'), object("P", '{"$":2}'), MIXED, {}, undefined],
  ["[1,2]", "[2,1]", PY, {}, undefined],
  ["[[1,2],[3]]", "[[3],[2,1]]", PY, UNORDERED, "unordered"],
  ["[1,1,2]", "[1,2,2]", PY, UNORDERED, undefined],
  [
    '[{"a":0.3,"b":2},{"a":0.30000000000000004,"b":1}]',
    '[{"a":0.3,"b":1},{"a":0.30000000000000004,"b":2}]',
    PY,
    UNORDERED,
    "unordered",
  ],
  ["[1.0,2.0]", "1.5", PY, ENCLOSURE, "enclosure"],
  ["[1.0,2.0]", "2.5", PY, ENCLOSURE, undefined],
  ["[1.0,2.0]", NAN, PY, ENCLOSURE, undefined],
  ["[1.0,2.0]", "[1.5,3.0]", PY, ENCLOSURE, "enclosure"],
  ["[1.0,2.0]", "1.5", PY, {}, undefined],
];

Deno.test("the ladder gives the strictest rung that agrees, whichever value comes first", () => {
  for (const [a, b, languages, settings, rung] of LADDER) {
    assert.equal(rungOf(parse(a), parse(b), { settings, languages }), rung, `${a} and ${b}`);
    const swapped = { settings, languages: languages.toReversed() };
    assert.equal(rungOf(parse(b), parse(a), swapped), rung, `${b} and ${a}`);
  }
});

Deno.test("deeply nested collections that differ are told apart without doubling the work", () => {
  const nested = (leaf) => parse("[".repeat(100) + leaf + "]".repeat(100));
  assert.equal(rungOf(nested(1), nested(2), { settings: UNORDERED, languages: PY }), undefined);
});

Deno.test("a case is sent only if it is the same question to every side", () => {
  const why = (text, languages) => whyNotSent(parseCase(text), languages);
  assert.equal(why(`[1.5,${NAN},${tag("tuple", "[1]")},{"a":[null]}]`, MIXED), undefined);
  assert.match(why('{"kwargs":{"a":1}}', MIXED), /keyword arguments/);
  assert.match(why("[[9007199254740993]]", MIXED), /cannot hold/);
  assert.match(why(`[{"a":${UNDEFINED}}]`, MIXED), /undefined/);
  assert.equal(why(`[${UNDEFINED}]`, JS), undefined);
});

Deno.test("a case's text keeps the order of keys, and a malformed case is refused by place", () => {
  assert.equal(caseText(parseCase('{"args": [{"b": 1.0, "a": -0.0}]}')), '[{"b":1.0,"a":-0.0}]');
  assert.throws(() => parseCase('[[{"$":"tupel","v":[]}]]'), /input\[0\]\[0\]\.\$ must be/);
  assert.throws(() => parseCase('{"x":1}'), /unknown member "x"/);
  assert.throws(() => parseCase("3"), /an array of arguments/);
});
