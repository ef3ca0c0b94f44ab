import assert from "node:assert/strict";
import { join } from "node:path";
import { crosscheck } from "../../mod.ts";
import { createHandler } from "../../server/mod.ts";
import { readPercentage } from "../../server/page/client/tolerance.ts";
import { edit } from "../support/chains.ts";
import { example, put, ROOT, withTempDir } from "../support/mod.ts";
import { times } from "../support/tables.ts";

const handle = createHandler();

async function post(path, files, fields = {}) {
  const body = new FormData();
  for (const [field, text] of Object.entries(files)) {
    body.set(field, new File([text], `${field}.json`));
  }
  for (const [field, value] of Object.entries(fields)) body.set(field, value);
  return await handle(new Request(`http://localhost${path}`, { method: "POST", body }));
}

const asked = async (...args) => (await post("/v1/page", ...args)).json();

Deno.test("the tolerance field reads a bare number as a percentage", () => {
  const sent = (typed) => readPercentage(typed).sent;
  assert.deepEqual(
    ["0.5", " 2 % ", "0,5", ".5", "5.", "0", "1.2×", ""].map(sent),
    ["0.5%", "2%", "0.5%", "0.5%", "5%", "0%", "1.2x", undefined],
  );
  for (const typed of ["abc", "-1", "100", "0.5x", "1.2.3", "%"]) {
    assert.equal(readPercentage(typed).wrong, true, typed);
  }
});

Deno.test("the page's route has the API's token", async () => {
  const request = new Request("http://localhost/v1/page", { method: "POST", body: "{}" });
  assert.equal((await createHandler({ token: "synthetic" })(request)).status, 401);
});

Deno.test("the page never gives a verdict on only some of its files", async () => {
  const good = times({ x: 1 }), receipt = crosscheck(good, good).text;
  const lean = { a: example("lean-target"), b: example("lean-a"), c: example("lean-b") };
  for (
    const [files, problem] of [
      [{ a: good, b: good, c: "" }, /is empty/],
      [{ a: good, b: good, c: receipt }, /Remove the other files/],
      [{ a: example("a"), b: edit(example("a"), "0.8549", "0.9549") }, /hash/],
      [{ ...lean, d: example("lean-b") }, /one target and two records/],
      [{ ...lean, d: good }, /one target and two records/],
      [{ a: edit(receipt, "CONSISTENT", "DIVERGENT") }, /\w/],
    ]
  ) {
    const answer = await asked(files);
    assert.match(answer.files.at(-1).problem, problem);
    assert.ok(answer.files.slice(0, -1).every((file) => !file.problem));
    assert.match(answer.report.html, /<h1>INVALID</);
  }
});

Deno.test("the page puts a bad policy down to the policy, and says when options are idle", async () => {
  const good = times({ x: 1 }), { files, report } = await asked({ a: good, b: good, policy: "{" });
  assert.deepEqual(files, []);
  assert.match(JSON.parse(report.json.text).reason, /^policy: /);
  const stored = await asked({ a: crosscheck(good, good).text }, { tolerance: "1%" });
  assert.match(stored.next, /do not apply/);
});

Deno.test("the page's advice names no flag", async () => {
  const go = (cpu) => `cpu: ${cpu}\nBenchmarkA 1 100 ns/op\nPASS\n`;
  for (
    const [a, b, advice] of [
      [
        times({ x: 1 }),
        times({ y: 1 }),
        /a policy under Options, such as .*aliases.* can match lanes/,
      ],
      [go("x"), go("y"), /waiving cpu/],
      ['{"n": 1}', '{"n": 2}', /Compare its numbers/],
    ]
  ) {
    const { files, report } = await asked({ a, b });
    const said = [report?.html, ...files.map(({ problem }) => problem)].join();
    assert.match(said, advice);
    assert.doesNotMatch(said, /--(lane|waive|as)\b/);
  }
});

Deno.test("verify reports on all of a receipt, and passes as a test whatever its verdict", async () => {
  const document = crosscheck(times({ x: 100 }), times({ x: 150 })).text;
  const as = (format) => post(`/v1/verify?gate=1&format=${format}`, { document });
  const html = await as("html");
  assert.equal(html.status, 200);
  assert.match(await html.text(), /<h1>DIVERGENT<[^]*document\.json is intact[^]*\+50%/);
  assert.match(await (await as("junit")).text(), /failures="0"/);
});

Deno.test("the types that the page's script is checked with are those of the DOM", () =>
  withTempDir(async (dir) => {
    const types = JSON.stringify(join(ROOT, "server/page/client/dom.ts"));
    const file = put(
      dir,
      "dom.ts",
      `/// <reference lib="dom" />
      import type * as Ours from ${types};
      export const fit = (...real: [HTMLElement, HTMLInputElement, HTMLAnchorElement, DragEvent, typeof window]):
        [Ours.Element, Ours.InputElement, Ours.Link, Ours.Drop, Ours.Browser] => real;`,
    );
    const args = ["check", "--no-config", file];
    const { success, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
    assert.ok(success, new TextDecoder().decode(stderr));
  }));
