/** `replay A B`: starts the sides that the user named, and searches their one function. */
import type { Recording, Versions } from "../../core/replay/model.ts";
import { satisfies } from "../../core/replay/versions.ts";
import { CannotRun } from "../../host/exit.ts";
import { secretsAround } from "../../host/secrets.ts";
import { parseSide } from "./workers/mod.ts";
import { versionsFrom } from "./search/hooks.ts";
import type { Job, ReplayOptions } from "./search/job.ts";
import type { FunctionPlan } from "./plan.ts";
import { replay } from "./search/function.ts";
import { Session } from "./session.ts";

/** The names by which a plan may know the sides' function. The recordings use the first. */
export function namesOf(operands: string[]): string[] {
  return [...operands.map((side) => parseSide(side).target.name).filter(Boolean), "default"];
}

/** The plan's functions are found from its `folder`. `versions` are what new corpus entries hold for. */
export async function replaySides(
  operands: string[],
  plan: FunctionPlan & { folder: string },
  search: ReplayOptions,
  python?: string,
): Promise<{ recordings: Recording[]; versions?: Versions }> {
  const parsed = operands.map(parseSide), { folder } = plan;
  const files = parsed.flatMap(({ spec }) => "path" in spec ? spec.path : []);
  search.learn?.(secretsAround(files, ["."]));
  // A side that runs alone cannot know which lines the other would reach.
  const unguided = operands.length === 1 && plan.generate === undefined;
  if (unguided && search.sweep) {
    throw new CannotRun("one side alone can sweep only with the plan's generate");
  }
  const sweep = unguided ? 0 : search.sweep;
  const session = new Session({ python, signal: search.signal }, search.timeoutMs);
  try {
    const sides = await Promise.all(
      parsed.map(({ spec }, at) => session.side(operands[at]!, spec)),
    );
    const { compare, tolerance, invariant, intended, examples = [] } = plan;
    const job: Job = {
      name: namesOf(operands)[0]!,
      targets: parsed.map(({ target }, at) => ({ target, words: [operands[at]!] })),
      settings: { compare, tolerance, invariant, intended },
      examples,
      hooks: await session.hooks(plan, folder),
    };
    let versions: Versions | undefined;
    for (const name of plan.versions ?? []) {
      const hook = await session.hook(name, folder), found = await versionsFrom(hook);
      const { implementation: owner } = sides.find(({ implementation: { digest } }) =>
        digest === hook.driver.identity.digest
      ) ?? sides[0]!;
      owner.versions = { ...owner.versions, ...found };
      versions = { ...versions, ...found };
    }
    for (const [name, range] of Object.entries(plan.ranges ?? {})) {
      const version = versions?.[name] ?? "not among its versions";
      if (!satisfies(version, range)) {
        throw new CannotRun(`the plan's range for ${name} is ${range}, but ${name} is ${version}`);
      }
      versions![name] = range;
    }
    const recordings = await replay(sides, [job], { ...search, sweep });
    return { recordings, versions };
  } finally {
    await session.close();
  }
}
