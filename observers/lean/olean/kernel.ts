/** The kernel check: `leanchecker` on every imported module that is not of Lean's own library. */
import { type Build, CannotObserve, type Sighting } from "../observer.ts";
import type { Ran } from "../runner.ts";
import type { Located } from "./environment.ts";

type Outcome = NonNullable<Sighting["kernel"]>;

const REJECTED =
  /^uncaught exception: (while replaying declaration [^]*|(Invalid|No such) (constructor|recursor) .*)/m;
/** The kernel gave up, which says nothing about the proof. */
const EXHAUSTED =
  /^\(kernel\) (deep recursion|excessive memory|deterministic timeout|interrupted)/m;

const unquoted = (name: string): string => name.replace(/[«»]/g, "");
const brief = (text: string): string => text.replace(/\s+/g, " ").trim().slice(0, 300);

/** What a run of `leanchecker -v` shows about `modules`, given by their dotted names. */
export function outcomeOf({ code, stdout, stderr }: Ran, modules: string[]): Outcome {
  if (code === 0 && !/^PANIC/m.test(stderr)) {
    const replayed = new Set(stdout.split(/\r?\n/).map(unquoted));
    const skipped = modules.find((module) => !replayed.has(`replaying ${module}`));
    if (skipped !== undefined) throw new CannotObserve(`leanchecker did not check ${skipped}`);
    return { passed: true };
  }
  const module = unquoted(/^leanchecker found a problem in (.*)/m.exec(stderr)?.[1] ?? "");
  const reason = REJECTED.exec(stderr)?.[1];
  if (code === 1 && modules.includes(module) && reason && !EXHAUSTED.test(reason)) {
    return { passed: false, message: brief(`in ${module}, ${reason}`) };
  }
  throw new CannotObserve(`leanchecker gave no answer (exit ${code}): ${brief(stderr)}`);
}

export async function checkModules(build: Build, closure: Located[]): Promise<Outcome> {
  const paths = closure.filter(({ library }) => library !== build.toolchainLibrary)
    .map(({ path }) => path);
  const modules = paths.map((path) => path.join(".")), known = new Set(modules);
  // An argument is a prefix, and each costs a walk of the whole search path. Quoting keeps an odd
  // name from being taken for a flag or a number.
  const prefixes = paths
    .filter((path) => !path.some((_, length) => known.has(path.slice(0, length).join("."))))
    .map((path) => path.map((part) => /^[A-Za-z]\w*$/.test(part) ? part : `«${part}»`).join("."));
  build.runner.step("Checking the modules with leanchecker");
  const ran = await build.runner.run("leanchecker", ["-v", ...prefixes]).catch((error) => {
    throw error instanceof Deno.errors.NotFound
      ? new CannotObserve("leanchecker is not installed with this Lean")
      : error;
  });
  return outcomeOf(ran, modules);
}
