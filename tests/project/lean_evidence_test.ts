/** The recorded Lean comparison. None of this needs Lean. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { sha256, snapshot } from "../observers/lean/support.ts";
import { cli, ROOT } from "../support/mod.ts";

const FOLDER = join(ROOT, "evidence/lean");
const read = (name) => Deno.readTextFileSync(join(FOLDER, name));
const lean = (...args) => cli(["lean", ...args], { cwd: FOLDER });

Deno.test("evidence/lean is CONSISTENT, and its records give its receipt", async () => {
  assert.equal((await lean("validate", "receipt.json")).code, 0);
  const { code, stdout, stderr } = await lean(
    ...["compare", "target.json", "replay.json", "olean.json", "--format", "json"],
  );
  assert.deepEqual([code, stdout, stderr], [0, read("receipt.json"), ""]);
});

Deno.test("evidence/lean holds the sources, logs and names that its digests are of", () => {
  const hash = (value) => sha256(JSON.stringify(value));
  const sources = (name) => hash(snapshot(join(ROOT, "tests/observers/lean/projects", name)));
  const [target, reference] = ["target.json", "target.details.json"].map(read).map((text) =>
    JSON.parse(text)
  );
  assert.equal(target.artifact_sha256, sources("clean"));
  assert.equal(reference.artifact_sha256, sources("reference"));
  assert.equal(target.reference_statement_sha256, hash(reference.statement));
  for (const observer of ["replay", "olean"]) {
    const record = JSON.parse(read(`${observer}.json`));
    const details = JSON.parse(read(`${observer}.details.json`));
    assert.equal(record.runner_identity, `same-machine-${observer}`);
    assert.equal(record.log_sha256, sha256(read(`${observer}.observed.log`)));
    assert.equal(record.observed_statement_sha256, hash(details.statement));
    assert.equal(record.dependency_cone.sha256, hash(details.load_bearing_theorems));
  }
});

Deno.test("evidence/lean holds no absolute path", () => {
  for (const name of readdirSync(FOLDER).filter((name) => name !== "record.sh")) {
    assert.doesNotMatch(read(name), /(^|[\s"'=:])\/\w/, name);
  }
});
