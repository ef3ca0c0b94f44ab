/** Replays a change: the functions that it may affect, at its merge base and at its head. */
import { join } from "node:path";
import type { Recording } from "../../../core/replay/model.ts";
import { few } from "../../../core/wording.ts";
import { CannotRun } from "../../../host/exit.ts";
import { secretsAround } from "../../../host/secrets.ts";
import { findChanges } from "../changes/mod.ts";
import { Session } from "../session.ts";
import { withCheckout } from "./checkout.ts";
import { Functions } from "./functions.ts";
import type { Checkout, Request } from "./request.ts";
import { fromTop, isIn, nameOf, namesOf, unaffected, uncheckedOf } from "./selection.ts";
import { runSuites } from "./suite.ts";

export type { Request } from "./request.ts";

/** The recordings of base and head, for a `request` whose paths are from the repository's top. */
export async function record(checkout: Checkout, request: Request): Promise<Recording[]> {
  const { trees: [base, head], paths, python } = checkout;
  const { only = [], intended = [], corpus = [], tests, seed, flags, signal } = request;
  const changes = await findChanges({
    ...{ base: base!.root, head: head!.root, paths, python, signal },
    only: only.length > 0 ? only : undefined,
  });
  const functions = [...changes.functions],
    gone = changes.gone.map((it) => ({ ...it, aliases: [] }));
  for (const item of changes.unmatched) {
    const named = unaffected(item, checkout);
    if (named) functions.push(named);
    else if (!isIn(checkout, item)) {
      throw new CannotRun(`${item} is no file or folder of base or head`);
    }
  }
  const known = new Set([...functions, ...gone].flatMap(namesOf));
  const stranger = intended.find((name) =>
    !known.has(name) && !changes.added.some((place) => [place.name, nameOf(place)].includes(name))
  );
  if (stranger !== undefined) {
    const names = few([...functions, ...gone].map(({ head }) => head.name), 6) || "none";
    throw new CannotRun(
      `--intended ${stranger} is no function that the change affects: it affects ${names}`,
    );
  }
  const held = [...new Set(only.length > 0 ? [] : corpus.map((entry) => entry.function))]
    .flatMap((name) => known.has(name) ? [] : unaffected(name, checkout) ?? []);

  await checkout.install();
  const roots = [base!.root, head!.root];
  const sources = [
    ...paths.flatMap((it) => [it.base ?? [], it.head ?? []].flat()),
    ...[...functions, ...held].map((it) => it.head.path),
  ];
  const { top, prefix } = checkout.repository;
  request.learn?.(
    secretsAround(roots.flatMap((root) => sources.map((path) => join(root, path))), [
      ...roots,
      top,
      join(top, prefix),
    ]),
  );
  const ran = tests === undefined ? undefined : await runSuites(checkout, tests, functions);
  const session = new Session({ python, signal }, request.timeoutMs);
  const work = new Functions(session, checkout, request);
  try {
    for (const twins of await work.confirmOneSided(changes)) {
      functions.push({ ...unaffected(nameOf(twins.head), checkout)!, ...twins, distance: 0 });
    }
    await work.replay(functions, held, ran?.captured);
    for (const { language, base, head } of changes.modules) {
      // One that no parser read, as when Python is missing, may hold functions that changed.
      const unread = changes.files.some((file) => file.head === head && file.unreadable);
      await work.loads(language, [base, head], unread);
    }
  } finally {
    await session.close();
  }
  const listed = new Set(work.subjects.map(([subject]) => subject!.name));
  const unchecked = [
    ...uncheckedOf({ ...changes, functions }, checkout).filter(({ subject }) =>
      !listed.has(subject)
    ),
    ...work.unchecked,
  ];
  return work.sides.implementations.map((side, at) => ({
    side,
    seed,
    flags,
    unchecked,
    tests: ran?.suites[at],
    functions: work.subjects.map((subjects) => subjects[at]!).map(({ language, ...subject }) => (
      language === side.language ? subject : { ...subject, language }
    )),
  }));
}

/** The recordings of base and head. The repository is only read. */
export function replayChange(request: Request): Promise<Recording[]> {
  return withCheckout(request, (checkout) => {
    const { only = [], given = new Map(), intended } = request;
    const resolved = (item: string): string => fromTop(item, checkout);
    return record(checkout, {
      ...request,
      only: only.map(resolved),
      given: new Map([...given].map(([name, cases]) => [resolved(name), cases])),
      intended: intended?.map((name) => name.includes(":") ? resolved(name) : name),
    });
  });
}
