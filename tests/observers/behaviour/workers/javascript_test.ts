import assert from "node:assert/strict";
import { plain, refused, returned, withSide } from "./support.ts";

const AROUND = {
  "node_modules/seven/package.json": '{ "name": "seven", "main": "main.js" }',
  "node_modules/seven/main.js": "exports.seven = 7;",
  "common.js": "exports.seven = require('seven').seven;",
  "typed.ts": "export type Seven = 7; export const seven: Seven = 7;",
};
const FORMS = [
  ["m.js:f", "const f = () => { sloppy = 7; return sloppy }"],
  ["m.js:f", "\ufeff#!/usr/bin/env node\r\nfunction f() { return 7 } // no newline"],
  ["m.js:default", "module.exports = () => require('./common').seven"],
  ["m.cjs:f", "exports.f = () => require('seven').seven"],
  ["m.js:f", "import { seven } from 'seven'; export const f = () => seven"],
  ["m.mjs:f", "import common from './common.js'; const f = () => common.seven"],
  ["m.ts:default", "import { Seven, seven } from './typed'; export default (): Seven => seven"],
  ["m.ts:f", "import { Seven, seven } from './typed'; const f = (): Seven => seven"],
  ["m.ts:f", "enum N { Seven = 7 }\nfunction f(): N { return N.Seven }"],
  ["a b#/m.ts:K.f", "export class K { static n = 7; static f() { return this.n } }"],
];

Deno.test("JavaScript: every form of module loads", async () => {
  for (const project of [{}, { "package.json": '{ "dependencies": { "seven": "1" } }' }]) {
    for (const [side, source] of FORMS) {
      const [file, name] = side.split(":");
      await withSide({ ...AROUND, ...project, [file]: source }, side, async ({ call }) => {
        assert.deepEqual([source, await call(name)], [source, returned(7)]);
      });
    }
  }
});

const CALLS = `
console.log("on import");
function noisy() { process.stdout.write("a"); require("fs").writeSync(1, "b\\n"); console.error("c"); console.log([1]); }
function change(items) { items.sort(); }
function* count() { for (let n = 0;; n++) yield n; }
async function* few() { yield 1; }
async function later(x) { await new Promise((resolve) => setTimeout(resolve, 1)); return x; }
async function fails() { throw new (class Odd extends Error {})("late"); }
function deep() { return deep() + 1; }
function cannot() { throw Object.assign(new Error("no closed form"), { name: "Refusal" }); }
function hidden() { return new (class Safe { #n = 1; get() { return this.#n; } })(); }
class Counter { constructor(start) { this.n = start; } add(by) { this.n += by; } }
`;

Deno.test("JavaScript: all that a call does is in its outcome", () =>
  withSide({ "m.js": CALLS }, "m.js:noisy", async ({ call, load }) => {
    const nothing = { $: "undefined" }, counter = (v) => ({ $: "object", class: "Counter", v });
    assert.deepEqual(
      await call("noisy", [], { coverage: true }),
      returned(nothing, { printed: "ab\n[ 1 ]\n", effects: [{ logged: "error", text: "c" }] }),
    );
    assert.deepEqual(await call("change", [[2, 1]]), returned(nothing, { args: [[1, 2]] }));
    const v = [...Array(1000).keys()];
    assert.deepEqual(await call("count"), returned({ $: "generator", v, more: true }));
    assert.deepEqual(
      await call("few"),
      returned({ $: "generator", v: [1], more: false }, { awaited: [0] }),
    );
    assert.deepEqual(
      await call("later", [{ $: "tuple", v: [4] }]),
      returned([4], { awaited: [0] }),
    );
    assert.deepEqual(await call("fails"), {
      kind: "threw",
      error: "Odd",
      message: "late",
      awaited: [0],
      own: true,
    });
    assert.equal((await call("deep")).error, "RangeError");
    assert.deepEqual(await call("cannot"), refused("no closed form"));
    assert.deepEqual((await call("hidden")).value, {
      $: "object",
      class: "Safe",
      v: {},
    });
    assert.deepEqual((await call("Counter.add", [counter({ start: 1 }), 2])).args, [
      counter({ n: 3 }),
      2,
    ]);
    assert.equal((await load("parseInt")).reason, "m.js has no function parseInt");
  }));

const TYPED = `interface Options {
  long?: boolean;
}
type Unit = "s" | "m";
const minute = 60 * 1000, hour = minute * 60;
/** @example f(-1.5, "m", { long: true }) */
export function f(n: number, unit: Unit = "s", options?: Options, ...more: string[]) {
  if (n > hour) {
    return /^\\d+ days?$/i.test(unit) / 2;
  }
  return options?.long;
}`;

Deno.test("TypeScript: a function is described, and its lines are those of its source", () =>
  withSide({ "m.ts": TYPED }, "m.ts:f", async ({ load, answers }) => {
    const { parameters, examples, literals, patterns } = (await load()).description;
    const fields = [{ name: "long", shape: { kind: "bool" }, optional: true }];
    assert.deepEqual(parameters.map((p) => [p.kind, p.optional, p.shape, p.default]), [
      ["positional", false, { kind: "float" }, undefined],
      ["positional", true, { kind: "literal", values: ["s", "m"] }, "s"],
      ["positional", true, { kind: "record", fields }, undefined],
      ["rest", true, { kind: "string" }, undefined],
    ]);
    assert.deepEqual(examples, [[{ args: [-1.5, "m", { long: true }] }]]);
    assert.ok(literals.includes(3_600_000) && literals.includes("long"));
    assert.deepEqual(patterns, ["^\\d+ days?$"]);
    const got = plain(await answers("f", [[1], [2], [4e6], [3]], { coverage: true }));
    assert.deepEqual(
      got.map(({ reached = [] }) => reached),
      [["m.ts:8:2", "m.ts:11:2"], [], ["m.ts:9:4"], []],
    );
  }));

Deno.test("JavaScript: JSDoc gives types", () => {
  const source =
    "/**\n * @param {String|number} a\n * @param {number[]} [b]\n */\n\nexports.f = function (a, b) {}";
  return withSide({ "m.js": source }, "m.js:f", async ({ load }) => {
    assert.deepEqual((await load()).description.parameters.map((p) => [p.optional, p.shape]), [
      [false, { kind: "union", of: [{ kind: "string" }, { kind: "float" }] }],
      [true, { kind: "list", of: { kind: "float" } }],
    ]);
  });
});

Deno.test("JavaScript: what does not load gets one line", async () => {
  const cases = [
    ["function f( {", /^m.js does not load: .*(SyntaxError|parsed)/],
    ["console.log('hi'); require('nowhere')", /Cannot find module 'nowhere'.*its last output: hi$/],
    ["for (;;);", /^m.js does not load: it gave no answer in 3 s$/],
  ];
  for (const [source, reason] of cases) {
    await withSide({ "m.js": source }, "m.js:f", async ({ load }) => {
      assert.match((await load()).reason, reason);
    }, { loadTimeoutMs: 3000 });
  }
});

Deno.test("a function that hangs after thousands of quick calls loses no case and no line", () => {
  const source =
    "export function f(n) {\n if (n === -1)\n return 0;\n while (n === -2);\n return n;\n}";
  return withSide({ "m.js": source }, "m.js:f", async ({ answers }) => {
    await answers("f", Array(1500).fill([1]), { coverage: true });
    const got = await answers("f", [[-1], [-2], [1]], { coverage: true, timeoutMs: 300 });
    assert.deepEqual(got.map(({ outcome }) => outcome.value ?? outcome.kind), [0, "timed out", 1]);
    assert.ok(got[0].reached.includes("m.js:3:1"));
  });
});
