import assert from "node:assert/strict";
import { underSomeEdition } from "../../core/edition.ts";
import { Refusal } from "../../core/refusal.ts";
import { adapt, bundle, canonical, crosscheck, explain, render, seal, verify } from "../../mod.ts";
import { accepted, context, refused } from "../support/chains.ts";
import { example } from "../support/mod.ts";
import { times } from "../support/tables.ts";

const FILES = [times({ parse: 1, render: 2 }), times({ parse: 1, render: 3 })];
const CHAINS = [example("a"), example("b")];

/** `text` with its first `from` replaced, and its own hash made right again. */
function rehashed(text, from, to) {
  const body = canonical(text.replace(from, to).replace(/,\n {2}"hash": "\w+"/, "")).text;
  return body.replace("{", `{"hash":"${canonical(body).hash}",`);
}

Deno.test("explain() and render() take a stored receipt or bundle", () => {
  for (const sides of [FILES, CHAINS]) {
    const fresh = crosscheck(sides), { rows, cause } = explain(fresh);
    const whole = explain(accepted(bundle(sides)).text, { names: ["kept.json"] });
    assert.deepEqual([whole.rows, whole.cause, whole.hash], [rows, cause, fresh.hash]);
    assert.equal(whole.command, "deno run -R cli.ts verify kept.json");
    const alone = explain(new TextEncoder().encode(fresh.text));
    const sizes = (all) => all.map(({ lane, metric, delta }) => [lane, metric, Math.abs(delta)]);
    assert.deepEqual([alone.verdict, sizes(alone.rows)], [fresh.verdict, sizes(rows)]);
    assert.match(alone.notes[0], /were not seen/);
    assert.match(render(fresh.text, "markdown"), new RegExp(`^## crosscheck: ${fresh.verdict}`));
    assert.equal(render(accepted(bundle(sides)).text, "json"), fresh.text);
  }
  assert.ok(explain(example("lean-receipt")).observations.length > 0);
});

Deno.test("a stored document that is edited, or is no receipt, is explained as INVALID", () => {
  const edited = crosscheck(FILES).text.replace('"passed": false', '"passed": true');
  for (const text of [edited, example("a"), "{", FILES[0]]) {
    assert.equal(explain(text).verdict, "INVALID");
    assert.match(render(text, "text"), /^INVALID: /);
  }
});

Deno.test("a schema of ours that is not known was made by a newer version", () => {
  const newer = /made by a newer version/, later = '{"schema": "crosscheck.report.v9"}';
  refused(verify(later), newer);
  refused(adapt(later), newer);
  assert.match(crosscheck(later, later).reason, newer);
  assert.match(explain(later).cause, newer);
  assert.match(crosscheck(FILES, { policy: { schema: "crosscheck.policy.v2" } }).reason, newer);
  const machine = { identity: "a", cpu: "b", os: "c" };
  const where = JSON.stringify({ schema: "crosscheck.context.v2", machine });
  refused(adapt(FILES[0], { context: where }), newer);
  const { text } = accepted(bundle(FILES));
  refused(verify(rehashed(text, "crosscheck.report.v1", "crosscheck.report.v2")), newer);
  const sealed = accepted(seal({ native_schema: "crosscheck.tool-file.v2", context: context() }));
  assert.match(accepted(verify(sealed.text)).notes[0], newer);
});

Deno.test("a stored side is read by the producer that its receipt names", () => {
  const { text } = accepted(bundle(FILES));
  refused(verify(rehashed(text, '"producer": "csv"', '"producer": "jmh"')), /sides\[0\]: jmh: /);
});

Deno.test("a receipt with a link added is held to its own rules, and an honest one can be sealed", () => {
  const { text } = crosscheck(FILES), forged = text.replace('"passed": false', '"passed": true');
  refused(verify(rehashed(forged, "{", `{"prev_hash": "${"0".repeat(64)}",`)), /report with a/);
  const lone = (payload) => accepted(seal(payload)).text.trim().slice(1, -1);
  refused(verify(lone(forged)), /report with a/);
  assert.equal(accepted(verify(lone(text))).kind, "envelope");
});

Deno.test("editions are tried newest first, and the newest gives the refusal", () => {
  const only = (wanted) => (edition) => {
    if (edition > wanted) throw new Refusal(`not ${edition}`);
    return edition;
  };
  assert.deepEqual([3, 2, 1].map((wanted) => underSomeEdition(only(wanted))), [3, 2, 1]);
  assert.throws(() => underSomeEdition(only(0)), /not 3/);
});
