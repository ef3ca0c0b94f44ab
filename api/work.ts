/**
 * Work that reads evidence. It is written once, as a generator that yields whatever its sources
 * wait for, and so serves files, streams and a server that must give way to other requests.
 */

export type Work<T> = Generator<Promise<unknown>, T, void>;

/** The result of work whose sources never wait. */
export function finish<T>(work: Work<T>): T {
  const step = work.next();
  if (step.done) return step.value;
  throw new Error("A source waited during synchronous work");
}

export async function finishAsync<T>(work: Work<T>): Promise<T> {
  let step = work.next();
  while (!step.done) {
    step = await step.value.then(() => work.next(), (error) => work.throw(error));
  }
  return step.value;
}

/** What `promise` gives, within work. */
export function* awaited<T>(promise: Promise<T>): Work<T> {
  let value: T | undefined;
  yield promise.then((given) => value = given);
  return value!;
}

/**
 * A module that chains do not need. Loading code takes most of a small command's time, so the command
 * loads it only once an input calls for it. Work that cannot wait imports `preload.ts` first.
 */
export class OnDemand<Module> {
  readonly #import: () => Promise<Module>;
  #module: Module | undefined;

  constructor(load: () => Promise<Module>) {
    this.#import = load;
  }

  provide(module: Module): void {
    this.#module = module;
  }

  *load(): Work<Module> {
    return this.#module ??= yield* awaited(this.#import());
  }
}
