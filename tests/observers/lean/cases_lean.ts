/** Both observers on each project, against the statement and axioms of `clean`. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { put, withTempDir } from "../../support/mod.ts";
import {
  lean,
  observe,
  OBSERVERS,
  project,
  readJson,
  sha256,
  snapshot,
  writeTarget,
} from "./support.ts";

const WORK = Deno.makeTempDirSync({ prefix: "crosscheck-test-" });
addEventListener("unload", () => Deno.removeSync(WORK, { recursive: true }));

const TARGET = join(WORK, "target.json"), THEOREM = ["--module", "Demo", "--theorem", "Demo.main"];
const made = await lean(
  ["target", project("clean"), ...THEOREM, "--reference", project("reference"), "--out", TARGET],
);
assert.equal(made.code, 0, made.stderr);

/** The members of a record that are about the observer or its run, rather than the project. */
const OWN =
  /^(harness_id|runner_identity|implementation_sha256|source_revision|completed_at|log_sha256|errors)$/;

function findings({ record, details, code }) {
  const seen = Object.entries(record).filter(([field]) => !OWN.test(field));
  return { ...Object.fromEntries(seen), failed: record.errors.length > 0, details, code };
}

/** Observes with both, which must agree, and compares their records. */
async function both(name, { folder = project(name), inTurn = false } = {}) {
  const dir = Deno.makeTempDirSync({ dir: WORK }), before = snapshot(folder);
  const target = name === "clean" ? TARGET : writeTarget(dir, name, readJson(TARGET));
  cpSync(join(WORK, "target.details.json"), join(dir, "target.details.json"));
  const run = (observer) => observe(folder, target, observer, dir, ["--runner", observer]);
  const [a, b] = inTurn
    ? [await run("replay"), await run("olean")]
    : await Promise.all(OBSERVERS.map(run));
  assert.deepEqual(findings(a), findings(b), `${a.stderr}${b.stderr}`);
  assert.deepEqual(snapshot(folder), before);
  assert.equal(a.record.artifact_sha256, readJson(target).artifact_sha256);
  for (const { record, log } of [a, b]) assert.equal(record.log_sha256, sha256(log));
  return { ...a, sides: [a, b], compared: await lean(["compare", target, a.path, b.path]) };
}

/** The same, for a project that builds and passes the kernel. */
async function checked(name, options?) {
  const seen = await both(name, options),
    { errors, rebuilt, kernel_checked, exit_code } = seen.record;
  assert.deepEqual([errors, rebuilt, kernel_checked, exit_code, seen.code], [[], true, true, 0, 0]);
  return seen;
}

function assertVerdict({ code, stdout }, verdict, cause) {
  assert.equal(code, { CONSISTENT: 0, DIVERGENT: 3, INCOMPARABLE: 4 }[verdict], stdout);
  assert.match(stdout.replace(/\s+/g, " "), cause);
}

Deno.test("a clean project is CONSISTENT with a reference whose proof is sorry", async () => {
  const { record, details, compared } = await checked("clean");
  assert.doesNotMatch(made.stderr, /Warning/);
  assert.equal(
    readJson(TARGET).artifact_sha256,
    sha256(JSON.stringify(snapshot(project("clean")))),
  );
  assert.deepEqual(readJson(join(WORK, "target.details.json")).sorries, ["Demo.main"]);
  assert.equal(record.sorries_in_final_chain, 0);
  assert.deepEqual(record.dependency_cone, {
    declared_theorems: 2,
    load_bearing_theorems: 2,
    sha256: sha256('["Demo.helper","Demo.main"]'),
  });
  assert.ok("Demo.double" in details.statement && !("Demo.helper" in details.statement));
  assertVerdict(compared, "CONSISTENT", /all bounded observations agree/);
});

for (const name of ["sorry_helper", "sorry_hidden"]) {
  Deno.test(`${name} is DIVERGENT, and the lemma with the sorry is named`, async () => {
    const { record, details, log, compared } = await checked(name);
    assert.equal(/declaration uses .sorry/.test(log), name === "sorry_helper");
    assert.deepEqual(record.observed_axioms, ["sorryAx"]);
    assert.deepEqual([record.sorries_in_final_chain, details.sorries], [1, ["Demo.helper"]]);
    assertVerdict(compared, "DIVERGENT", /sorry is in Demo\.helper/);
  });
}

Deno.test("a sorry in an unused lemma is not in the chain", async () => {
  const { record, details, compared } = await checked("sorry_unused");
  assert.equal(record.sorries_in_final_chain, 0);
  assert.deepEqual(details.declared_theorems, ["Demo.helper", "Demo.main", "Demo.unused"]);
  assert.deepEqual(details.load_bearing_theorems, ["Demo.helper", "Demo.main"]);
  assertVerdict(compared, "CONSISTENT", /2 of 3/);
});

Deno.test("a custom axiom is DIVERGENT, and is named", async () => {
  const { record, compared } = await checked("custom_axiom");
  assert.deepEqual(record.observed_axioms, ["Demo.assumed"]);
  assertVerdict(compared, "DIVERGENT", /does not declare these axioms: Demo\.assumed/);
});

Deno.test("native_decide shows as its generated axiom", async () => {
  const { record } = await checked("native_decide");
  assert.match(record.observed_axioms.join(), /Demo\.main\._native\.native_decide\.ax_/);
});

Deno.test("an axiom is seen through an imported structure", async () => {
  assert.deepEqual((await checked("imported_axiom")).record.observed_axioms, ["Demo.bound"]);
});

for (const name of ["weakened", "notation", "instance"]) {
  Deno.test(`${name} has another statement, and is DIVERGENT`, async () => {
    const { record, compared } = await checked(name);
    assert.equal(record.statement_matches_reference, false);
    assertVerdict(compared, "DIVERGENT", /The type of Demo\.main is not the reference's/);
  });
}

Deno.test("a redefined definition is DIVERGENT, though the type is unchanged", async () => {
  const { record, details, compared } = await checked("redefined");
  const reference = readJson(join(WORK, "target.details.json"));
  assert.equal(details.statement["Demo.main"], reference.statement["Demo.main"]);
  assert.equal(record.statement_matches_reference, false);
  assertVerdict(compared, "DIVERGENT", /another definition of Demo\.double/);
});

Deno.test("renamed binders give the same statement", async () => {
  assert.equal((await checked("renamed_binder")).record.statement_matches_reference, true);
});

for (const name of ["ill_typed", "ill_typed_import"]) {
  Deno.test(`${name} builds, but fails the kernel check`, async () => {
    const { record, sides, compared } = await both(name);
    assert.deepEqual([record.rebuilt, record.exit_code, record.kernel_checked], [true, 0, false]);
    for (const side of sides) assert.match(side.record.errors[0], /kernel check failed.*bogus/);
    assertVerdict(compared, "INCOMPARABLE", /did not complete the kernel check/);
  });
}

Deno.test("a swapped .olean in .lake has no effect", () =>
  withTempDir(async (dir) => {
    const built = "/.lake/build/lib/lean/Demo.olean";
    for (const name of ["clean", "sorry_hidden"]) {
      cpSync(project(name), join(dir, name), { recursive: true });
      const lake = new Deno.Command("lake", { args: ["build", "+Demo"], cwd: join(dir, name) });
      assert.ok((await lake.output()).success);
    }
    const folder = join(dir, "sorry_hidden");
    Deno.removeSync(folder + built);
    Deno.copyFileSync(join(dir, "clean") + built, folder + built);
    assert.deepEqual((await checked("sorry_hidden", { folder })).details.sorries, ["Demo.helper"]);
  }));

for (
  const [name, exitCode, cause] of [
    ["build_error", 1, /the build failed.*nowhere/],
    ["missing_theorem", 0, /Demo\.main/],
  ]
) {
  Deno.test(`${name} fills errors, and invents no digest`, async () => {
    const { record, details, code, sides, compared } = await both(name);
    for (const side of sides) assert.match(side.record.errors[0], cause);
    assert.deepEqual([code, record.exit_code, record.rebuilt], [4, exitCode, exitCode === 0]);
    assert.deepEqual([record.kernel_checked, details], [false, undefined]);
    for (
      const field of ["observed_statement_sha256", "sorries_in_final_chain", "dependency_cone"]
    ) {
      assert.equal(record[field], null, field);
    }
    assertVerdict(compared, "INCOMPARABLE", /reported execution errors/);
  });
}

Deno.test("a sorry is seen in the private part of a module", async () => {
  const { record, details } = await checked("module_system");
  assert.deepEqual(details.sorries, ["_private.Demo.Lib.0.Demo.hidden"]);
  assert.deepEqual(record.observed_axioms, ["sorryAx"]);
  assert.equal(record.dependency_cone.load_bearing_theorems, 3);
});

Deno.test("both observers agree on a cone of about 10,000 constants from Std", async () => {
  const { record, details, sides } = await checked("std", { inTurn: true });
  assert.ok(details.cone_size > 9000, `${details.cone_size}`);
  assert.deepEqual(record.observed_axioms, ["Classical.choice", "Quot.sound", "propext"]);
  const times = sides.map(({ seconds }, at) => `${OBSERVERS[at]} ${seconds.toFixed(1)} s`);
  console.log(`${details.cone_size} constants: ${times.join(", ")}`);
});

Deno.test("lean target declares a custom axiom or sorryAx only when asked", async () => {
  const target = async (name, ...more) => {
    const ran = await lean(["target", project(name), ...THEOREM, "--observer", "olean", ...more]);
    assert.equal(ran.code, 0, ran.stderr);
    assert.match(ran.stderr, /the reference is the project itself/);
    return JSON.parse(ran.stdout).declared_axioms;
  };
  assert.deepEqual(await target("sorry_hidden"), []);
  assert.deepEqual(await target("custom_axiom"), []);
  assert.deepEqual(await target("custom_axiom", "--allow-axiom", "Demo.assumed"), ["Demo.assumed"]);
});

Deno.test("two records with the default runner are INCOMPARABLE, and it says why", () =>
  withTempDir(async (dir) => {
    const [a, b] = await Promise.all(
      OBSERVERS.map((observer) => observe(project("clean"), TARGET, observer, dir)),
    );
    assert.deepEqual([a.code, b.code], [0, 0]);
    const compared = await lean(["compare", TARGET, a.path, b.path]);
    assertVerdict(compared, "INCOMPARABLE", /by default is the machine.*--runner/);
  }));

Deno.test("the example in docs/reference/lean-digests.md gives the digest that both observe", () =>
  withTempDir(async (dir) => {
    const page = Deno.readTextFileSync(
      new URL("../../../docs/reference/lean-digests.md", import.meta.url),
    );
    const [, source, text] = /For example, `(.+?)` has this text:\n\n```text\n(.*?)```/s.exec(page);
    cpSync(project("clean"), dir, { recursive: true });
    put(dir, "Demo.lean", `${source} := h\n`);
    for (const observer of OBSERVERS) {
      const ran = await lean(
        ["target", dir, "--module", "Demo", "--theorem", "t", "--observer", observer],
      );
      assert.equal(ran.code, 0, ran.stderr);
      const expected = sha256(`{"t":"${sha256(text)}"}`);
      assert.equal(JSON.parse(ran.stdout).reference_statement_sha256, expected);
    }
  }));
