import assert from "node:assert/strict";
import * as fc from "fast-check";
import { float } from "../../../../core/json/value.ts";
import { canonicalText } from "../../../../core/json/writer.ts";
import { testWithPython } from "../../../support/mod.ts";
import { withSide } from "./support.ts";

const tag = ($, inner, more = {}) => inner.map((v) => ({ $, v, ...more }));
const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("\ud800", "\n", "__proto__"));
const double = fc.double({ noNaN: true, noDefaultInfinity: true });
const hex = fc.uint8Array().map((bytes) => bytes.toHex());
const date = fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true });

function values(scalars, compounds) {
  return fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(
        fc.constantFrom(null, true, false, float(-0)),
        fc.maxSafeInteger(),
        text,
        tag("float", fc.constantFrom("nan", "inf", "-inf")),
        tag("bytes", hex),
        tag("set", fc.uniqueArray(fc.nat(9)).map((digits) => digits.sort())),
        ...scalars,
      ),
      fc.array(tie("value"), { maxLength: 4 }),
      fc.array(tie("value"), { maxLength: 2 }).map((items) => [...items, { $: "cycle", v: 1 }]),
      fc.dictionary(text.filter((key) => key !== "$"), tie("value"), { maxKeys: 3 }),
      tag("map", fc.tuple(fc.tuple(fc.integer(), tie("value")))),
      tag("object", fc.record({ x: tie("value") }), { class: "Box" }),
      ...compounds(tie("value")),
    ),
  })).value;
}

async function survive(arbitrary, { answers }) {
  const sent = await fc.sample(arbitrary, { seed: 12, numRuns: 1500 });
  const got = await answers("same", sent.map((value) => [value]));
  assert.equal(got.length, sent.length);
  sent.forEach((value, at) =>
    assert.equal(canonicalText(got[at].outcome), canonicalText({ kind: "returned", value }))
  );
}

testWithPython("tagged values survive the Python driver", () => {
  const source = "class Box:\n  def __init__(self, x): self.x = x\ndef same(x): return x";
  const arbitrary = values([
    double.map(float),
    fc.bigInt({ min: 2n ** 53n, max: 2n ** 900n }),
    tag("bytes", hex, { class: "bytearray" }),
    tag("frozenset", fc.tuple(text)),
    tag("decimal", fc.constantFrom("1.50", "-0", "1E+30", "NaN")),
    tag("fraction", fc.constantFrom("-1/3", "7")),
    tag("complex", fc.tuple(double.map(float), double.map(float))),
    tag("date", date.map((when) => when.toISOString().slice(0, 10))),
    tag("datetime", date.map((when) => when.toISOString().slice(0, 19))),
    tag("time", date.map((when) => when.toISOString().slice(11, 19))),
    tag("timedelta", fc.tuple(fc.integer({ min: -999, max: 999 }), fc.nat(86399), fc.nat(999999))),
    tag("regex", fc.constant(["a+", "im"])),
  ], (value) => [tag("tuple", fc.array(value, { maxLength: 3 }))]);
  return withSide({ "m.py": source }, "m.py:same", (side) => survive(arbitrary, side));
});

Deno.test("tagged values survive the JavaScript driver", () => {
  const source = "class Box { constructor(x) { this.x = x; } }\nconst same = (x) => x";
  const arbitrary = values([
    double.map((number) => Object.is(number, -0) ? float(number) : number),
    fc.constant({ $: "undefined" }),
    tag("bigint", fc.bigInt().map(String)),
    tag("bytes", hex, { class: "Buffer" }),
    tag("datetime", date.map((when) => when.toISOString())),
    tag("regex", fc.constant(["a+", "gi"])),
  ], (value) => [tag("object", fc.record({ $: value }), { class: "Object" })]);
  return withSide({ "m.js": source }, "m.js:same", (side) => survive(arbitrary, side));
});
