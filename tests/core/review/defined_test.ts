import assert from "node:assert/strict";
import { defines } from "../../../core/review/defined.ts";

Deno.test("a file defines what it writes out, and not what it imports or binds", () => {
  const python =
    `"""\ndef getcwd is mentioned\n"""\nimport os\nfrom os import getcwd\nrun = eval\n` +
    `twice = lambda n: 2 * n\r\nasync def größe(n): pass\nclass A:\n    get = eval\n    def f(self): pass\n`;
  const script =
    `export { hostname } from "node:os";\nexport const run = eval;\n// function run()\n` +
    `export const twice = (n: number): number => 2 * n;\nexport const $kept = memo(function (n) {});\n` +
    `function* inner() {}\nexport { inner as outer, run as go };\nexport default inner;\n` +
    `export class A {\n  static get = eval;\n  static f<T>(n: T): T {}\n  g(\n    n,\n  ) {}\n}\n`;
  for (
    const [path, source, own, foreign] of [
      ["a.py", python, "twice größe A A.f", "getcwd os.getcwd run A.get A.__subclasses__ .* A.f.x"],
      ["a.ts", script, "twice $kept outer default A.f A.g", "hostname run go A.get A.constructor"],
      ["a.cjs", "module.exports = { f(n) { return n; }, run: eval };", "f", "run"],
      ["a.js", "export default function (n) {}", "default", "f"],
      ["a.js", "export default eval;", "", "default"],
    ]
  ) {
    const found = `${own} ${foreign}`.split(" ").filter((name) => defines(path, source, name));
    assert.equal(found.join(" "), own);
  }
});
