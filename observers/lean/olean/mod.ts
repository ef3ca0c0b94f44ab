/** The observer that reads `.olean` files by itself, and asks `leanchecker` for the kernel check. */
import { type Build, CannotObserve, type Observer, type Sighting } from "../observer.ts";
import type { LakeRunner } from "../runner.ts";
import type { Constant } from "./constant.ts";
import { Environment } from "./environment.ts";
import { mentions } from "./expression.ts";
import { checkModules } from "./kernel.ts";
import { textOf } from "./text.ts";

/** The longest stretch of work between two breaths, in milliseconds. */
const STRETCH = 50;

/** A breath that is cheap enough to take after every constant. */
function pacer(runner: LakeRunner): () => Promise<void> {
  let last = performance.now();
  return async () => {
    if (performance.now() - last < STRETCH) return;
    await runner.breathe();
    last = performance.now();
  };
}

/** The theorem and all that it mentions, transitively, each with the names that it mentions. */
function* reach(
  environment: Environment,
  theorem: Constant,
  withProofs: boolean,
): Generator<[Constant, Set<string>]> {
  const reached = new Map([[theorem.name, theorem]]);
  for (const constant of reached.values()) {
    const names = mentions(constant, withProofs);
    for (const name of names) {
      if (reached.has(name)) continue;
      const found = environment.find(name);
      if (!found) throw new CannotObserve(`${constant.name} mentions ${name}, which is missing`);
      reached.set(name, found);
    }
    yield [constant, names];
  }
}

async function observe(build: Build, checkKernel: boolean): Promise<Sighting> {
  const breathe = pacer(build.runner);
  build.runner.step("Reading the .olean files");
  const environment = await Environment.load(build, breathe);
  const theorem = environment.find(build.theorem);
  if (!theorem) throw new CannotObserve(`there is no theorem ${build.theorem} in ${build.module}`);
  if (theorem.kind !== "theorem") {
    throw new CannotObserve(`${build.theorem} is not a theorem: its kind is ${theorem.kind}`);
  }
  const seen: Sighting = {
    statement: [],
    axioms: [],
    sorries: [],
    declared: [...environment.declared],
    loadBearing: [],
    coneSize: 0,
  };
  let unchecked: string | undefined;
  for (const [constant, names] of reach(environment, theorem, true)) {
    const { name, kind } = constant;
    if (checkKernel && environment.escapesChecker(constant, build.toolchainLibrary)) {
      unchecked ??= name;
    }
    seen.coneSize++;
    if (kind === "axiom") seen.axioms.push(name);
    if (names.has("sorryAx")) seen.sorries.push(name);
    if (environment.declared.has(name)) seen.loadBearing.push(name);
    await breathe();
  }
  for (const [constant] of reach(environment, theorem, false)) {
    seen.statement.push([constant.name, textOf(constant)]);
    await breathe();
  }
  if (checkKernel) seen.kernel = await checkModules(build, environment.modules);
  if (seen.kernel?.passed && unchecked !== undefined) {
    throw new CannotObserve(
      `leanchecker skips the proof of ${unchecked}, because its module imports another theorem of that name`,
    );
  }
  return seen;
}

export const olean: Observer = {
  sources: [
    "constant.ts",
    "environment.ts",
    "expression.ts",
    "heap.ts",
    "kernel.ts",
    "mod.ts",
    "module.ts",
    "names.ts",
    "part.ts",
    "text.ts",
  ].map((file) => `olean/${file}`),
  observe,
};
