import assert from "node:assert/strict";
import { isInteger, isNumber, isObject } from "../../../../core/json/value.ts";
import { caseText, parseCase } from "../../../../core/replay/steps.ts";
import { tagOf } from "../../../../core/replay/value.ts";
import { Menu } from "../../../../observers/behaviour/cases/menu.ts";
import { samplerOf } from "../../../../observers/behaviour/cases/patterns.ts";
import { Random } from "../../../../observers/behaviour/cases/random.ts";
import { slotsOf } from "../../../../observers/behaviour/cases/signature.ts";
import { smaller } from "../../../../observers/behaviour/cases/smaller.ts";
import { Sweep } from "../../../../observers/behaviour/cases/sweep.ts";
import { vocabularyOf } from "../../../../observers/behaviour/cases/vocabulary.ts";

const INT = { kind: "int" }, FLOAT = { kind: "float" }, STRING = { kind: "string" };
const parameter = (shape, more = {}) => ({
  name: "x",
  kind: "either",
  optional: false,
  shape,
  ...more,
});

function swept({ examples = [], seed = 1, size = 400, mentions, ...description }) {
  const side = { language: "python", examples: [], literals: [], patterns: [], ...description };
  const given = examples.map((text) => parseCase(text)),
    vocabulary = vocabularyOf([side], given, mentions);
  const menu = new Menu(), slots = menu.slots = slotsOf([side], given.flat(), vocabulary.names);
  const sweep = new Sweep(menu, given, vocabulary, new Random(seed, "f"), size), cases = [];
  for (
    let round;
    cases.length < size && (round = sweep.next(50)).length > 0;
    cases.push(...round)
  ) {
    round.forEach((call) => sweep.accept(call));
  }
  return { cases, slots, firsts: cases.map(([{ args }]) => args[0]) };
}

const isText = (value) => typeof value === "string";
const isFloat = (value) => tagOf(value) === "float" || (isNumber(value) && !isInteger(value));
const listOf = (test) => (value) => Array.isArray(value) && value.every(test);
const isPair = (value) =>
  tagOf(value) === "tuple" && value.v.length === 2 && isInteger(value.v[0]) && isText(value.v[1]);

const TYPES = {
  "[3]": isInteger,
  "[1.0]": isFloat,
  '["a b"]': isText,
  "[[[1, 2], []]]": listOf(listOf(isInteger)),
  "[[1.5, 2.0]]": listOf(isFloat),
  '[[{"$": "tuple", "v": [1, "a"]}]]': listOf(isPair),
  '[{"$": "set", "v": [1, 2]}]': (value) =>
    tagOf(value) === "set" && listOf(isInteger)(value.v) &&
    new Set(value.v).size === value.v.length,
  '[{"$": "map", "v": [[1, "a"]]}]': (value) =>
    tagOf(value) === "map" && value.v.every(([key, item]) => isInteger(key) && isText(item)),
  '[[{"width": 1, "name": "a"}, {"width": 2, "name": "b"}]]': listOf((value) =>
    isObject(value) && isInteger(value.width) && isText(value.name)
  ),
};

Deno.test("generated and shrunk values keep the type of the example", () => {
  for (const [example, fits] of Object.entries(TYPES)) {
    const { cases, slots, firsts } = swept({ examples: [example], literals: ["width", 7] });
    assert.equal(new Set(cases.map(caseText)).size, 400, example);
    const shrunk = firsts.slice(-30).flatMap((
      value,
    ) => [...smaller(value, slots[0].shape).take(50)]);
    assert.ok(shrunk.length > 0, example);
    for (const value of [...firsts, ...shrunk]) {
      assert.ok(fits(value), caseText([{ args: [value] }]));
    }
  }
});

Deno.test("an array that is given for one of TypeScript's tuples stays of that type", () => {
  const tuple = (...items) => ({ kind: "tuple", items, hinted: true });
  const shape = { kind: "union", of: [tuple(INT, { kind: "list", of: STRING }), tuple(STRING)] };
  const { firsts, slots } = swept({ parameters: [parameter(shape)], examples: ['[[0, ["a"]]]'] });
  const shrunk = firsts.flatMap((value) => [...smaller(value, slots[0].shape).take(20)]);
  for (const value of [...firsts, ...shrunk]) {
    const [first, ...rest] = value.v ?? value;
    const fits = rest.length === 0 ? isText(first) : isInteger(first) && listOf(isText)(...rest);
    assert.ok(fits && rest.length < 2, caseText([{ args: [value] }]));
  }
});

Deno.test("every generated case can be written and read back, whatever the hint", () => {
  const kinds = "any bool bigint bytes decimal fraction complex date datetime time timedelta".split(
    " ",
  );
  const callback = { kind: "opaque", name: "Callable" };
  const shapes = [
    ...kinds.map((kind) => ({ kind })),
    { kind: "list", of: { kind: "any" } },
    { kind: "list", of: callback },
    { kind: "function", returns: INT, throws: ["OSError"] },
    { kind: "path" },
    { kind: "union", of: [callback, { kind: "none" }, FLOAT] },
    { kind: "tuple", items: [STRING], rest: INT },
    { kind: "dict", key: { kind: "any" }, value: { kind: "any" } },
    { kind: "record", class: "P", fields: [{ name: "f", shape: callback, optional: true }] },
  ];
  for (const shape of shapes) {
    const parameters = [
      parameter(shape),
      parameter(shape, { name: "k", kind: "keyword", optional: true }),
    ];
    const { cases } = swept({
      parameters,
      literals: [1e308, -0.5, "$", "😀", 10n ** 400n],
      size: 200,
    });
    assert.ok(cases.length > 0, shape.kind);
    for (const text of cases.map(caseText)) assert.equal(caseText(parseCase(text)), text);
  }
});

Deno.test("the seed alone decides the cases", () => {
  const texts = (seed) => swept({ examples: ['["a", [1]]'], seed }).cases.map(caseText);
  assert.deepEqual(texts(5), texts(5));
  assert.notDeepEqual(texts(5), texts(6));
});

Deno.test("a hinted choice is never left, and a sweep ends when it has tried all", () => {
  const choice = parameter({ kind: "literal", values: ["up", "down"] }, { default: "up" });
  assert.deepEqual(swept({ parameters: [choice] }).firsts.sort(), ["down", "up"]);
});

Deno.test("the sweep tries the bands below the powers of a literal, and its lengths", () => {
  const firsts = (shape) =>
    swept({ parameters: [parameter(shape)], literals: [720, 37], size: 1000 }).firsts;
  assert.ok(firsts(INT).includes(720 ** 4 - 1));
  assert.ok(firsts(FLOAT).includes(719.9));
  assert.ok(firsts(STRING).some((text) => text.length === 721));
  assert.ok(firsts({ kind: "list", of: INT }).some((items) => items.length === 38));
});

Deno.test("a parser's character codes become characters", () => {
  const has = (mentions) =>
    swept({ parameters: [parameter(STRING)], literals: [12], mentions }).firsts.includes("\f");
  assert.deepEqual([has(["charCodeAt"]), has(["length"])], [true, false]);
});

Deno.test("an options object gets the keys that the source names", () => {
  const { firsts } = swept({ examples: ["[{}]"], literals: ["verbose"] });
  assert.ok(firsts.some((options) => options.verbose === true));
});

Deno.test("samples match their regular expression", () => {
  const random = new Random(1, "patterns");
  for (
    const pattern of [
      /^(-?\d*\.?\d+) *(kg|grams?)?$/,
      /^(?<y>\d{4})-[^\s\d]{2,3}\b.*$/,
      /^(?:[a-f]\w+|\$)+$/,
      new RegExp(String.raw`^\033\[[0-?]*\f[@-~]$`),
    ]
  ) {
    const samples = random.several(200, () => samplerOf(pattern.source)(random));
    assert.ok(new Set(samples).size > 50);
    assert.ok(samples.filter((text) => pattern.test(text)).length > 100, pattern.source);
  }
});
