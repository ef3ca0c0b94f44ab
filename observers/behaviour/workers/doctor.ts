/** Which runtimes can be driven here, found by calling a function through each. */
import { join } from "node:path";
import { visible } from "../../../core/text.ts";
import { withTemporaryFolder } from "../../../host/temporary.ts";
import { openDriver } from "./driver.ts";
import type { DriverOptions, SideSpec } from "./types.ts";

export interface Runtime {
  language: string;
  runtime: string;
  version?: string;
  /** Absent if it works. */
  problem?: string;
}

async function examine(language: string, spec: SideSpec, options: DriverOptions): Promise<Runtime> {
  const driver = await openDriver(spec, options), { runtime, version } = driver.identity;
  try {
    const [answer] = await driver.call({ name: "f" }, [[{ args: [""] }]], { timeoutMs: 10_000 });
    const { outcome } = answer!, problem = "reason" in outcome ? outcome.reason : outcome.kind;
    return { language, runtime, version, ...outcome.kind !== "returned" && { problem } };
  } finally {
    await driver.close();
  }
}

export function doctor(options: DriverOptions = {}): Promise<Runtime[]> {
  return withTemporaryFolder("crosscheck-doctor-", async (folder) => {
    const python = join(folder, "probe.py"), script = join(folder, "probe.js");
    Deno.writeTextFileSync(python, "def f(x): return x\n");
    Deno.writeTextFileSync(script, "function f(x) { return x; }\n");
    Deno.mkdirSync(join(folder, "node"));
    Deno.writeTextFileSync(join(folder, "node", "package.json"), "{}");
    const inNode = join(folder, "node", "probe.js");
    Deno.copyFileSync(script, inNode);
    const shell = await examine("any other", { kind: "filter", command: "exit 0" }, options);
    return [
      await examine("Python", { kind: "python", path: python }, options),
      await examine("JavaScript, TypeScript", { kind: "javascript", path: script }, options),
      await examine("with a package.json", { kind: "javascript", path: inNode }, options),
      { ...shell, runtime: "filter: and worker:, through the shell" },
    ];
  });
}

export function doctorText(runtimes: Runtime[]): string {
  const width = Math.max(...runtimes.map(({ language }) => language.length));
  return runtimes.map(({ language, runtime, version = "", problem }) => {
    const state = problem ? `absent  ${problem}` : `ready   ${runtime} ${version}`;
    return `${language.padEnd(width)}  ${visible(state).trimEnd()}`;
  }).join("\n");
}
