import assert from "node:assert/strict";
import { roleOf } from "../../../../observers/behaviour/project/changes/roles.ts";
import { changed, examples, gone, lines, targets, unreached } from "./support.ts";

const PACKAGE = {
  "package.json": '{"name": "pack", "main": "./dist/index.js"}',
  "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}, // why\n}',
  "src/index.ts": 'export * from "./text.js";\nexport { default as shout } from "./shout";\n',
  "src/util.ts": "// é😀\nconst WORD = /a+/;\nexport function words(s: string) {\n" +
    "  return s.split(WORD);\n}\nexport const spare = () => 1;\n",
  "src/text.ts": 'import * as u from "@/util";\nexport const count = (s) => u.words(s).length;\n' +
    "export function apart(u) { return u.words; }\n",
  "src/shout.ts": 'import { count as n } from ".";\nexport default async (s) => n(s) + "!";\n',
};

Deno.test("a private method that only a dependency's class calls is reached by the class's users", async () => {
  const source = `import { Readable } from "node:stream";
class Once extends Readable {
  _read() { this.push("a"); this.push(null); }
}
export const once = () => new Once().toArray();
`;
  const changes = await changed({ "m.js": source }, { "m.js": ['"a"', '"b"'] });
  assert.deepEqual(targets(changes), ["m.js:once"]);
});

Deno.test("a pattern is seen through what the package exports, nearest first", async () => {
  const changes = await changed(PACKAGE, { "src/util.ts": ["a+", "b+"] });
  assert.deepEqual(targets(changes), ["src/text.ts:count", "src/shout.ts:default"]);
  assert.deepEqual(lines(changes.functions[0]), ["src/util.ts:4"]);
  assert.deepEqual(changes.functions[0].patterns, ["b+", "a+"]);
});

Deno.test("an internal export may go, and stands in where nothing public reaches it", async () => {
  assert.deepEqual(gone(await changed(PACKAGE, { "src/util.ts": [/export const.*/, ""] })), []);
  const changes = await changed(PACKAGE, { "src/util.ts": ["=> 1", "=> 2"] });
  assert.deepEqual(targets(changes), ["src/util.ts:spare"]);
});

Deno.test("an entry point that is rewritten elsewhere is followed", async () => {
  const changes = await changed({
    "package.json": '{"main": "index.js"}',
    "index.js": "module.exports = () => 1",
  }, {
    "package.json": '{"main": "dist/index.js"}',
    "index.js": null,
    "src/index.ts": "export default () => 2",
  });
  assert.deepEqual([targets(changes), gone(changes)], [["src/index.ts:default"], []]);
});

Deno.test("a dropped export is gone", async () => {
  const edit = (path, from) => changed(PACKAGE, { [path]: [from, ""] });
  assert.deepEqual(gone(await edit("src/text.ts", /export (?=function)/)), ["src/index.ts:apart"]);
  assert.deepEqual(gone(await edit("src/index.ts", /export \{.*/)), ["src/index.ts:shout"]);
  assert.deepEqual(gone(await edit("src/index.ts", /export \*.*/)), [
    "src/index.ts:count",
    "src/index.ts:apart",
  ]);
});

Deno.test("comments, formatting and types are no change", async () => {
  const changes = await changed({
    "m.ts": "export function f(a, b) { if (a) return {'k': 0x10, b: b}; return g(a, 'x') }",
  }, {
    "m.ts": `import type { T } from "./t";
export interface I { a: 1 }
export function f(a: string): I;
/** Doc. */
export function f<A>(a: A, b?: T): I {
  if (a!) {
    return { k: 16, b } as I;
  }
  return g<A>((a), "x");
}`,
  });
  assert.deepEqual([changes.files[0].cosmetic, targets(changes)], [true, []]);
});

Deno.test("small edits that the parser's tree blurs are changes all the same", async () => {
  const bodies = [
    ["a?.b", "a.b"],
    ["[a, , b]", "[a, , c]"],
    ["String.raw`\\x41`", "String.raw`A`"],
    ["a['b.c']", "a.b.c"],
    ["'\\ud800'", "'\\ud801'"],
    ["010", "10"],
    ["{ ;a();; b() }", "{ ;a();; c() }"],
    ["{ switch (a) { default:; b() } }", "{ switch (a) { default:; c() } }"],
    ["[() => { a(); b() }, () => {}]", "[() => { a() }, () => { b() }]"],
  ].map((pair) => pair.map((body) => `export const f = () => ${body}`));
  const pairs = [
    ...bodies,
    ["enum E { A, B }", "enum E { B, A }"].map((e) => `export ${e}; export const f = () => E.A`),
    ["a, b", "b, a"].map((keys) => `const t = { ${keys} }; export const f = () => Object.keys(t)`),
  ];
  const side = (at) => Object.fromEntries(pairs.map((pair, n) => [`m${n}.ts`, pair[at]]));
  assert.deepEqual(targets(await changed(side(0), side(1))), pairs.map((_, n) => `m${n}.ts:f`));
});

Deno.test("every way to export a function gives a driver's name for it", async () => {
  const sources = {
    "a.js": ["module.exports = function (n) { return 1 }", "default"],
    "b.js": ["function f() { return 1 }\nmodule.exports = { g: f, h() { return 1 } }", "g", "h"],
    "c.cjs": ["exports.f = function* () { yield 1 }; exports.g = () => exports.f()", "f", "g"],
    "d.js": ["function plain() { return 1 }\nfunction _hidden() { return 1 }", "plain"],
    "e.js": ["function P() {}\nP.prototype.m = function () { return 1 }\nexports.P = P", "P.m"],
    "f.mjs": [
      "export class C { static s() { return 1 } #p() { return 1 } m() { this.#p() } }",
      "C.s",
      "C.m",
    ],
    "g.mjs": ["export const tools = { f: (n) => 1 }", "tools.f"],
    "h.mjs": ["const once = (f) => f;\nexport const f = once(() => 1)", "f"],
    "i.js": ["const { g } = require('./b');\nexports.k = () => g() + require('./a')()", "k"],
    "j.tsx": ["export default function View() { return <b>{1}</b> }", "default"],
  };
  const each = (make) =>
    Object.fromEntries(Object.entries(sources).map(([p, [s]]) => [p, make(s)]));
  const changes = await changed(each((s) => s), each((s) => s.replaceAll("1", "2")));
  const wanted = Object.entries(sources).flatMap(([p, [, ...names]]) =>
    names.map((n) => `${p}:${n}`)
  );
  assert.deepEqual(targets(changes).sort(), wanted.sort());
  assert.deepEqual(unreached(changes).map((it) => `${it.path}:${it.in}`), ["d.js:_hidden"]);
});

Deno.test("a module's own statement may affect any of its functions", async () => {
  const files = { "m.js": "setUp(1);\nexports.f = () => 0;\nif (require.main === module) go(5);" };
  const changes = await changed(files, { "m.js": ["1", "2"] });
  assert.deepEqual([targets(changes), changes.lines.map(({ line }) => line)], [["m.js:f"], [1]]);
  const main = await changed(files, { "m.js": ["5", "6"] });
  assert.deepEqual([targets(main), main.lines.map(({ line }) => line)], [[], [3]]);
});

Deno.test("a syntax error is reported with its line", async () => {
  const changes = await changed(PACKAGE, { "src/util.ts": ["(WORD)", "(WORD"] });
  assert.match(changes.files[0].unreadable.reason, /^line 4: SyntaxError/);
  assert.deepEqual([changes.gone, changes.modules.length], [[], 1]);
});

Deno.test("examples come from tables, loops, set-ups and documents", async () => {
  const changes = await changed({
    "package.json": '{"name": "my-sum"}',
    "index.js":
      "export default (a) => 1;\nexport class C { constructor(n) {} add(x) { return 1 } }",
    "readme.md": "```js\nmySum('doc')\n=> 3 things\n```\n```sh\nmySum(0)\n```\n",
    "index.test.js": `import total, { C } from "./index.js";
it.each([[1, -0], [unknown(), 0], [2n, NaN]])("x", (a, b) => total(a, b));
it.each\`a | b
\${"t"} | \${1}\`("x", ({ a }) => total(a));
for (const { k } of [{ k: "a".repeat(2) }]) total({ k }, new Date(0));
let c;
beforeEach(() => { c = new C(4) });
it("adds", () => c.add([, 1]));`,
  }, { "index.js": [/1/g, "2"] });
  assert.deepEqual(examples(changes, "default"), [
    "[1,-0.0]",
    '[{"$":"bigint","v":"2"},{"$":"float","v":"nan"}]',
    '["t"]',
    '[{"k":"aa"},{"$":"datetime","v":"1970-01-01T00:00:00.000Z"}]',
    '["doc"]',
  ]);
  assert.deepEqual(examples(changes, "C.add"), [
    '[{"$":"new","call":"index.js:C","args":[4]},[{"$":"undefined"},1]]',
  ]);
});

Deno.test("a file's role follows from its path", () => {
  const roles = {
    source:
      "a.py src/src.ts lib/contest.js pkg/setup.py latest.py src/history.ts src/app.config.ts",
    foreign: "main.go src/a.rs x.pyx run.sh",
    test: "tests/a.py a_test.go src/a.spec.ts conftest.py test.js bench.ts benchmark.py",
    data: "src/table.json words.txt src/history.json",
    other: "README.md LICENSE .github/x.yml yarn.lock setup.py a.d.ts vite.config.ts docs/conf.py",
  };
  for (const [role, paths] of Object.entries(roles)) {
    for (const path of paths.split(" ")) assert.equal(roleOf(path).role, role, path);
  }
});
