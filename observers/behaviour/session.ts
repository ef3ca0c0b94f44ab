/** Owns the processes of one replay: those of the sides, and those of the plan's functions. */
import { isAbsolute, join } from "node:path";
import type { Implementation } from "../../core/replay/model.ts";
import { CannotRun } from "../../host/exit.ts";
import {
  type Driver,
  type DriverOptions,
  openDriver,
  parseSide,
  type SideSpec,
} from "./workers/mod.ts";
import { Compiler } from "./languages/javascript/compiler.ts";
import { hookTimeoutMs } from "./search/hooks.ts";
import type { Hook, Hooks, RunningSide } from "./search/job.ts";
import type { FunctionPlan } from "./plan.ts";

export class Session {
  readonly compiler: Compiler;
  readonly #options: DriverOptions;
  readonly #hookMs: number;
  readonly #drivers: Promise<Driver>[] = [];
  /** One process serves all the hooks of a file. */
  readonly #byFile = new Map<string, Promise<Driver>>();

  /** `timeoutMs` is the limit that the user set for one call. */
  constructor(options: DriverOptions, timeoutMs?: number) {
    this.#hookMs = hookTimeoutMs(timeoutMs);
    this.#options = options;
    this.compiler = new Compiler(options.signal);
  }

  async side(name: string, spec: SideSpec, more: DriverOptions = {}): Promise<RunningSide> {
    const driver = await this.#open(spec, more);
    const { language, runtime, version, digest, guard } = driver.identity;
    const implementation: Implementation = { name, language, digest, guard };
    if (version !== undefined) {
      implementation.runtime = `${runtime} ${version}`;
      implementation.versions = { [runtime.toLowerCase()]: version };
    }
    return { driver, implementation };
  }

  /** The function `name`, which is `FILE:FUNCTION` from `folder`. One that does not load is the plan's fault. */
  async hook(name: string, folder: string): Promise<Hook> {
    const { spec: given, target } = parseSide(name);
    const relative = "path" in given && !isAbsolute(given.path);
    const spec = relative ? { ...given, path: join(folder, given.path) } : given;
    const key = "path" in spec ? spec.path : name;
    if (!this.#byFile.has(key)) this.#byFile.set(key, this.#open(spec));
    const driver = await this.#byFile.get(key)!, loaded = await driver.load(target);
    if (!loaded.ok) throw new CannotRun(`cannot load the plan's ${name}: ${loaded.reason}`);
    return { name, driver, target, timeoutMs: this.#hookMs };
  }

  async hooks(plan: FunctionPlan, folder: string): Promise<Hooks> {
    const hooks: Hooks = {};
    for (const role of ["valid", "generate", "invariant"] as const) {
      if (plan[role] !== undefined) hooks[role] = await this.hook(plan[role], folder);
    }
    return hooks;
  }

  /** Waits for those that are still starting, as when Ctrl-C comes early. */
  async close(): Promise<void> {
    const started = await Promise.allSettled(this.#drivers.splice(0));
    await Promise.all(started.map((each) => each.status === "fulfilled" && each.value.close()));
    await this.compiler.close();
  }

  #open(spec: SideSpec, more: DriverOptions = {}): Promise<Driver> {
    const driver = openDriver(spec, { ...this.#options, ...more }, this.compiler);
    this.#drivers.push(driver);
    return driver;
  }
}
