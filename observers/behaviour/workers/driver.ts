/** Opens a side, and gives its cases to it in batches. */
import { join, relative, resolve, sep } from "node:path";
import type { JsonObject } from "../../../core/json/value.ts";
import { type Case, WEB_CLASSES } from "../../../core/replay/steps.ts";
import { sha256 } from "../../../core/sha256.ts";
import { ifPossible } from "../../../host/if_possible.ts";
import { shell } from "../../../host/process.ts";
import { scrubber } from "../../../host/secrets.ts";
import { temporaryFolder } from "../../../host/temporary.ts";
import { Compiler, orReason } from "../languages/javascript/compiler.ts";
import { FILTER, filter } from "./filter.ts";
import { builtInCommand, pythonOf, rootOf, runtimeOf } from "./launch.ts";
import { environment, LOAD_TIMEOUT_MS, MEMORY_BYTES } from "./limits.ts";
import { readDescription, readRan } from "./protocol.ts";
import { steadyFor } from "./steady.ts";
import type * as T from "./types.ts";
import { Unusable, Worker } from "./worker.ts";

const BATCH = 512;
/**
 * Being ready to interrupt a JavaScript call costs three times as much as a small call. So a
 * function is trusted after this many calls in time, and each time-out sets it back ten times as far.
 */
const TRUSTED_AFTER = 1000;

/** What differs between the kinds of side. Its methods throw {@link Unusable}. */
interface Side {
  identity: T.Identity;
  describe(target: T.Target): Promise<{ description: T.Description; ran: number[] }>;
  describeType?(target: T.Target, type: string): Promise<T.TypeDescription | undefined>;
  /** Answers at least the first case. */
  batch(target: T.Target, cases: readonly Case[], options: T.CallOptions): Promise<T.Answer[]>;
  stop(forGood?: boolean): Promise<void>;
}

/** A password in a command could be guessed from the command's plain digest. */
function digestOf(command: string): string {
  return sha256(scrubber(command)(command));
}

function filterSide(command: string, scratch: string, { root, signal }: T.DriverOptions): Side {
  const options = { ...environment(scratch), cwd: root, signal };
  const once = async (given: Case, timeoutMs: number): Promise<T.Answer> => {
    const answer = await filter(command, given, { ...options, timeoutMs });
    if (answer.outcome.kind !== "unavailable") return answer;
    throw new Unusable("no runtime", answer.outcome.reason);
  };
  return {
    identity: { language: "other", runtime: "filter", digest: digestOf(command) },
    describe: () => once([{ args: [""] }], 1000).then(() => ({ description: FILTER, ran: [] })),
    batch: async (_, [first], { timeoutMs }) => [await once(first!, timeoutMs)],
    stop: () => Promise.resolve(),
  };
}

function realPath(path: string): string {
  return ifPossible(() => Deno.realPathSync(path)) ?? resolve(path);
}

async function workerSide(
  spec: T.SideSpec,
  scratch: string,
  options: T.DriverOptions,
  compiler: Compiler,
): Promise<Side> {
  const { memoryBytes = MEMORY_BYTES, loadTimeoutMs = LOAD_TIMEOUT_MS, signal } = options;
  const own = "path" in spec ? { language: spec.kind, path: realPath(spec.path) } : undefined;
  const root = realPath(options.root ?? (own ? rootOf(own.language, own.path) : "."));
  const line = "command" in spec ? spec.command : "";
  const isScript = own?.language === "javascript";
  const runtime = own && (isScript ? runtimeOf(own.path) : pythonOf(options));
  const label = runtime ?? `worker:${line}`, built = isScript ? await compiler.folder() : undefined;
  const worker = new Worker({
    ...environment(scratch),
    ...own
      ? await builtInCommand(own.path, scratch, { ...options, root, memoryBytes, built })
      : { command: shell(line) },
    cwd: options.root,
    ...{ label, memoryBytes, loadTimeoutMs, signal },
    steady: steadyFor(root, scratch, options.origin !== undefined),
  });
  // A failure to start comes up again, and is reported, when a function is loaded.
  await worker.open().catch((error) => error instanceof Unusable || Promise.reject(error));
  const digest = ifPossible(() => own ? sha256(Deno.readFileSync(own.path)) : digestOf(line));
  const place = ({ path, name, stored }: T.Target): [target: T.Target, file: string] => {
    if (!own) return [{ path, name }, label];
    const real = path === undefined ? own.path : realPath(path), file = relative(root, real);
    if (!ifPossible(() => Deno.statSync(real).isFile)) {
      // A temporary tree's own place must not reach a recording.
      const named = options.origin === undefined ? path ?? (spec as { path: string }).path : file;
      throw new Unusable("no file", `there is no file ${named}`);
    }
    return [{ path: real, name, stored }, file];
  };
  const inTime = new Map<string, number>(), compiled = new Set<string>();
  const build = async (path: string, file: string): Promise<void> => {
    if (!isScript || compiled.has(path)) return;
    const more = (options.alsoBuild ?? []).map((each) => join(root, each));
    await compiler.ask("build", root, [path, ...more]).catch(orReason(({ absent, message }) => {
      throw absent
        ? new Unusable("no runtime", message)
        : new Unusable("does not load", `${file} does not compile: ${message}`);
    }));
    compiled.add(path);
  };
  const unloadable = new Set<string>();
  /** Loads the function, and all that `calls` name. A step that needs what does not load is refused. */
  const load = async (target: T.Target, file: string, calls: Set<string>): Promise<void> => {
    for (const call of calls) {
      const colon = call.lastIndexOf(":"), name = call.slice(colon + 1);
      const path = colon < 0 ? target.path : join(root, call.slice(0, colon));
      if (unloadable.has(`${path}:${name}`) || (isScript && WEB_CLASSES.includes(call))) continue;
      try {
        const [callee, home] = place({ path, name });
        await build(callee.path!, home);
        await worker.load(callee, home);
      } catch (error) {
        if (!(error instanceof Unusable)) throw error;
        // The failure has ended the process, and with it what was loaded before.
        unloadable.add(`${path}:${name}`);
        return await load(target, file, calls);
      }
    }
    await worker.load(target, file);
  };
  const { runtime: named = runtime ?? "worker", version, guard } = worker.about;
  return {
    identity: { language: own?.language ?? "other", runtime: named, version, digest, guard },
    async describe(given) {
      const [target, file] = place(given);
      await build(target.path!, file);
      const read = (reply: JsonObject) => ({
        description: {
          ...own && { ...reply.description as object, file: file.replaceAll(sep, "/") },
          ...readDescription(reply.description),
        },
        ran: readRan(reply.ran, "ran") ?? [],
      });
      const loaded = (await worker.load(target, file, read))!;
      if (!isScript) return loaded;
      // A function whose source defeats the description can still be called.
      const description = await compiler.ask("describe", root, target.path!, target.name)
        .catch(orReason(() => loaded.description));
      return { ...loaded, description: { ...description, file: loaded.description.file } };
    },
    async describeType(given, type) {
      if (!own) return undefined;
      const [target, file] = place(given);
      if (isScript) {
        return await compiler.ask("type", root, target.path!, type).catch(
          orReason(() => undefined),
        );
      }
      await worker.load(target, file);
      return (await worker.describeType(target, type)).type as T.TypeDescription | undefined;
    },
    async batch(given, cases, how) {
      const [target, file] = place(given);
      await build(target.path!, file);
      const calls = new Set(cases.flatMap((steps) => steps.flatMap(({ call }) => call ?? [])));
      const ask = async (trusted?: true): Promise<T.Answer[]> => {
        await load(target, file, calls);
        return await worker.batch(target, cases, how, trusted);
      };
      if (!isScript) return await ask();
      const key = `${file}:${target.name}`, answered = inTime.get(key) ?? 0;
      const trusted = answered >= TRUSTED_AFTER || undefined, answers = await ask(trusted);
      const late = answers.at(-1)!.outcome.kind === "timed out";
      inTime.set(key, late ? -10 * TRUSTED_AFTER : answered + answers.length);
      // A process that had to be ended took with it the lines that its cases had reached.
      return late && trusted ? await ask() : answers;
    },
    stop: (forGood) => worker.stop(forGood),
  };
}

async function callAll(
  side: Side,
  target: T.Target,
  cases: readonly Case[],
  options: T.CallOptions,
): Promise<T.Answer[]> {
  const { maxStalls = Infinity, budgetMs = Infinity } = options, answers: T.Answer[] = [];
  const stop = performance.now() + budgetMs;
  try {
    for (let stalls = 0, size = BATCH; answers.length < cases.length;) {
      const next = cases.slice(answers.length, answers.length + size);
      const got = await side.batch(target, next, {
        ...options,
        budgetMs: stop - performance.now(),
      });
      answers.push(...got);
      // Cases that a worker does not come to are sent again.
      size = Math.min(BATCH, 16 + 4 * got.length);
      stalls += got.filter(({ outcome }) => ["timed out", "crashed"].includes(outcome.kind)).length;
      if ((stalls > 0 && stalls >= maxStalls) || performance.now() >= stop) break;
    }
  } catch (error) {
    if (!(error instanceof Unusable)) throw error;
    const outcome = { kind: "unavailable", reason: error.message } as const;
    while (answers.length < cases.length) answers.push({ outcome, ms: 0 });
  }
  return answers;
}

/**
 * A missing runtime or file is not thrown: `load` names it, and `call` gives `unavailable`. Drivers
 * that are given one `shared` compiler start sooner.
 */
export async function openDriver(
  spec: T.SideSpec,
  options: T.DriverOptions = {},
  shared?: Compiler,
): Promise<T.Driver> {
  const [scratch, removeScratch] = await temporaryFolder("crosscheck-replay-");
  const compiler = shared ?? new Compiler(options.signal);
  const remove = async (): Promise<void> => {
    if (!shared) await compiler.close();
    await removeScratch();
  };
  let side: Side, queue: Promise<unknown> = Promise.resolve();
  try {
    side = spec.kind === "filter"
      ? filterSide(spec.command, scratch, options)
      : await workerSide(spec, scratch, options, compiler);
  } catch (error) {
    await remove();
    throw error;
  }
  const inTurn = <R>(work: () => Promise<R>): Promise<R> => {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
  };
  const loaded = async (target: T.Target): Promise<T.Loaded> => {
    try {
      return { ok: true, ...await side.describe(target) };
    } catch (error) {
      if (!(error instanceof Unusable)) throw error;
      return { ok: false, problem: error.problem, reason: error.message };
    }
  };
  const types = new Map<string, Promise<T.TypeDescription | undefined>>();
  return {
    identity: side.identity,
    load: (target) => inTurn(() => loaded(target)),
    describeType(target, type) {
      const key = type.includes(":") ? type : `${target.path}:${type}`;
      const ask = () =>
        inTurn(async () => await side.describeType?.(target, type))
          .catch((error) => error instanceof Unusable ? undefined : Promise.reject(error));
      return types.get(key) ?? types.set(key, ask()).get(key)!;
    },
    call: (target, cases, how) => inTurn(() => callAll(side, target, cases, how)),
    fresh: () => inTurn(() => side.stop()),
    close: () => side.stop(true).then(() => inTurn(remove)),
  };
}
