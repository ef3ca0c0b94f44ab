/**
 * `observers/behaviour/` calls the user's functions with the same inputs on every side, searches for
 * inputs on which they differ, and writes one recording for each side. `core/replay/` judges those.
 * This file is the pipeline of `replay --base`, and sides.ts that of `replay A B`.
 */
import { join } from "node:path";
import type { RecordedChange } from "../../core/replay/change.ts";
import type { Recording, Unchecked } from "../../core/replay/model.ts";
import { secretsAround } from "../../host/secrets.ts";
import { acceptedBy } from "./project/accepted.ts";
import { type Changes, findChanges } from "./project/changes/mod.ts";
import { withCheckout } from "./project/checkout.ts";
import {
  chooseFunctions,
  fromTop,
  markLines,
  nameOf,
  unaffected,
  whyNothing,
} from "./project/selection.ts";
import { install } from "./project/setup.ts";
import { Watch } from "./project/watch.ts";
import type { Checkout, Request } from "./request.ts";
import { Aims } from "./search/aim.ts";
import { Functions } from "./search/functions.ts";
import { Session } from "./session.ts";
import { testCommandOf } from "./tests/command.ts";
import { addProbes, crossTests } from "./tests/cross.ts";
import { makeAlike } from "./tests/overlay.ts";

export type { Request } from "./request.ts";

function secretsOf({ trees, paths, repository: { top, prefix } }: Checkout, more: string[]) {
  const roots = trees.map(({ root }) => root);
  const sources = [...paths.flatMap((it) => [it.base ?? [], it.head ?? []].flat()), ...more];
  const files = roots.flatMap((root) => sources.map((path) => join(root, path)));
  return secretsAround(files, [...roots, top, join(top, prefix)]);
}

/** What should have been checked, and has no changed line to stand for it. */
function gapsOf(
  { trees }: Checkout,
  changes: Changes,
  tests: RecordedChange["tests"],
): Unchecked[] {
  const empty = trees[1]!.emptySubmodules, error = tests?.tests.find((it) => it.error)?.error;
  return [
    ...changes.untraced.map((item) =>
      empty.includes(item.subject)
        ? { subject: item.subject, reason: "this submodule changed, and is not checked out" }
        : item
    ),
    ...tests?.passed === 0
      ? [{ subject: "the tests", reason: `none passes at head${error ? `: ${error}` : ""}` }]
      : [],
  ];
}

async function pipeline(
  checkout: Checkout,
  request: Request,
  session: Session,
): Promise<Recording[]> {
  const { trees: [base, head], paths, python } = checkout, { compiler } = session;
  const { only, tests: command, setup, seed, flags, signal } = request;

  const changes = await findChanges(
    {
      base: base!.root,
      head: head!.root,
      paths,
      python,
      signal,
      only,
      ownDependencies: setup !== undefined,
    },
    compiler,
  );
  const { functions, held } = chooseFunctions(changes, checkout, request);
  markLines(changes, functions, request);
  const watch = new Watch(changes.lines), accepted = acceptedBy(checkout);

  // The probes go in before the set-up, since the tests may run what it builds.
  const removeProbes = command === undefined
    ? undefined
    : await addProbes(checkout, changes, watch, compiler);
  await install(checkout, setup);
  await compiler.forget();
  request.learn?.(secretsOf(checkout, [...functions, ...held].map((it) => it.head.path)));
  const crossed = removeProbes &&
    await crossTests(checkout, { command: command!, changes, watch, removeProbes });
  // A case may name a fixture, whose edit is no change of behaviour.
  makeAlike([base!.root, head!.root], changes.tests);

  const alsoBuild = changes.modules.flatMap((it) =>
    it.language === "javascript" ? [it.base, it.head] : []
  );
  const work = new Functions(session, checkout, request, { probes: watch.probes, alsoBuild });
  for (const twins of await work.confirmOneSided(changes)) {
    functions.push({ ...unaffected(nameOf(twins.head), checkout)!, ...twins, distance: 0 });
  }
  await work.replay(functions, held, new Aims(watch, accepted, functions), crossed?.captured);
  for (const { language, base, head } of changes.modules) await work.loads(language, [base, head]);

  const unchecked = [...gapsOf(checkout, changes, crossed?.tests), ...work.unchecked];
  const isEmpty = changes.lines.length + unchecked.length + functions.length === 0;
  const change: RecordedChange = {
    lines: changes.lines.map(({ probes: _probes, onImport: _onImport, ...line }) => line),
    notes: [...isEmpty ? [whyNothing(changes)] : [], ...changes.limits, ...work.notes],
    tests: crossed?.tests,
    suggested: crossed
      ? undefined
      : testCommandOf(head!.cwd, changes.lines[0]?.path.endsWith(".py") ?? false),
    accepted,
  };
  return work.implementations.map((side, at) => ({
    ...{ side, seed, flags, unchecked, change: side.role === "head" ? change : undefined },
    functions: work.subjects.map((subjects) => subjects[at]!).map(({ language, ...subject }) => (
      language === side.language ? subject : { ...subject, language }
    )),
  }));
}

/** The recordings of base and head, for a `request` whose paths are from the repository's top. */
export async function record(checkout: Checkout, request: Request): Promise<Recording[]> {
  const session = new Session(
    { python: checkout.python, signal: request.signal },
    request.timeoutMs,
  );
  try {
    return await pipeline(checkout, request, session);
  } finally {
    await session.close();
  }
}

/** The recordings of base and head, and the repository's `top`. The repository is only read. */
export function replayChange(request: Request): Promise<{ recordings: Recording[]; top: string }> {
  return withCheckout(request, async (checkout) => {
    const { only = [], given = new Map(), intended } = request;
    const resolved = (item: string): string => fromTop(item, checkout);
    const recordings = await record(checkout, {
      ...request,
      only: only.map(resolved),
      given: new Map([...given].map(([name, cases]) => [resolved(name), cases])),
      intended: intended?.map((name) => name.includes(":") ? resolved(name) : name),
    });
    return { recordings, top: checkout.repository.top };
  });
}
