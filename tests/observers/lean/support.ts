/** Runs the command line on the projects in `projects/`, with the real Lean. */
import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { cli, put, ROOT } from "../../support/mod.ts";

export const OBSERVERS = ["replay", "olean"];

export const project = (name) => join(ROOT, "tests/observers/lean/projects", name);
export const lean = (args, env?) => cli(["lean", ...args], { allow: ["-A"], env });
export const sha256 = (data) => createHash("sha256").update(data).digest("hex");
export const readJson = (path) => JSON.parse(Deno.readTextFileSync(path));

/** The digest of every file below a folder, hidden ones too, in the order of their paths. */
export function snapshot(folder) {
  return Object.fromEntries(
    readdirSync(folder, { recursive: true }).toSorted()
      .filter((path) => Deno.statSync(join(folder, path)).isFile)
      .map((path) => [path, sha256(Deno.readFileSync(join(folder, path)))]),
  );
}

/** Writes a target for one of the projects, without building it. */
export function writeTarget(dir, name, fields = {}) {
  const artifact = sha256(JSON.stringify(snapshot(project(name))));
  const target = {
    lean_version: "4.33.0",
    entrypoint: "Demo",
    theorem_name: "Demo.main",
    reference_statement_sha256: null,
    declared_axioms: [],
    ...fields,
    artifact_ref: `${name}@sha256:${artifact}`,
    artifact_sha256: artifact,
  };
  return put(dir, "target.json", JSON.stringify(target));
}

/** Runs `lean observe`, and reads all that it wrote in `dir`. */
export async function observe(folder, target, observer, dir, more = [], env?) {
  const path = join(dir, `${observer}.json`), details = join(dir, `${observer}.details.json`);
  const args = ["observe", folder, "--target", target, "--observer", observer, "--out", path];
  const start = performance.now(), ran = await lean([...args, ...more], env);
  if (!existsSync(path)) throw new Error(`${observer} exited ${ran.code}: ${ran.stderr}`);
  return {
    ...ran,
    path,
    seconds: (performance.now() - start) / 1000,
    record: readJson(path),
    details: existsSync(details) ? readJson(details) : undefined,
    log: Deno.readTextFileSync(join(dir, `${observer}.observed.log`)),
  };
}
