/**
 * `observers/lean/` builds a Lean project in a temporary copy, and records what one theorem states
 * and depends on. `core/lean/` compares two such records. This file runs one build and one
 * observer.
 */
import { digest } from "../../core/json/writer.ts";
import { CannotRun } from "../../host/exit.ts";
import { withTemporaryFolder } from "../../host/temporary.ts";
import { type Build, CannotObserve, type Observer, type Sighting } from "./observer.ts";
import { LakeRunner } from "./runner.ts";
import { copySources } from "./sources.ts";

export interface SessionRequest {
  project: string;
  module: string;
  theorem: string;
  /** The version that Lean must have. */
  leanVersion?: string;
  observer: Observer;
  checkKernel: boolean;
  timeoutSeconds: number;
  /** Aborts the whole session, with no result. */
  interrupt: AbortSignal;
  show(status: string): void;
}

/** All that was seen before the session ended, however it did. */
export interface LeanSession {
  artifact: string;
  leanVersion?: string;
  /** Absent if the build did not run to its end. */
  exitCode?: number;
  sighting?: Sighting;
  errors: string[];
  log: string;
}

const NO_LAKE =
  "lake is not on the PATH. Install Lean 4 with elan (https://lean-lang.org/install), or with: micromamba create -p DIR -c conda-forge lean4";

/** The first line that says what went wrong, or else the last line. */
export function firstError(output: string): string {
  const lines = output.split("\n").map((line) => line.trim()).filter((line) => line !== "");
  return (lines.find((line) => /\berror\b/i.test(line)) ?? lines.at(-1) ?? "no output").slice(
    0,
    300,
  );
}

async function askLake(runner: LakeRunner, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await runner.run("lake", args, { quiet: true });
  if (code !== 0) {
    const hint = /package directory not found/.test(stderr)
      ? ". Only the project's own folder is copied"
      : "";
    throw new CannotObserve(`lake ${args.join(" ")} failed: ${firstError(stderr)}${hint}`);
  }
  return stdout;
}

async function leanVersion(runner: LakeRunner): Promise<string> {
  const answer = await askLake(runner, "--version").catch((error) => {
    throw error instanceof Deno.errors.NotFound ? new CannotRun(NO_LAKE) : error;
  });
  const version = /Lean version (\d[^\s)]*)/.exec(answer)?.[1];
  if (version === undefined) {
    throw new CannotObserve(`lake does not say its Lean version: ${firstError(answer)}`);
  }
  return version;
}

/** Without elan, Lake ignores `lean-toolchain` in silence. */
async function checkVersion(
  folder: string,
  found: string,
  wanted: string | undefined,
): Promise<void> {
  const toolchain = await Deno.readTextFile(`${folder}/lean-toolchain`).catch(() => "");
  const pinned = /(?:^|:)v?(\d+\.\d+\.\d+\S*)/.exec(toolchain.trim())?.[1];
  for (const [who, version] of [["the target", wanted], ["lean-toolchain", pinned]]) {
    if (version !== undefined && version !== found) {
      throw new CannotObserve(`Lean is version ${found}, but ${who} asks for ${version}`);
    }
  }
}

/** Where the build's files will be, as Lake tells the programs that it runs. */
async function locate(
  runner: LakeRunner,
  folder: string,
): Promise<
  Pick<Build, "searchPath" | "projectLibrary" | "toolchainLibrary"> & Pick<LakeRunner, "env">
> {
  const variables = new Map(
    (await askLake(runner, "env")).split(/\r?\n/).map((line) =>
      /^(\w+)=(.*)$/.exec(line)?.slice(1) as [string, string] ?? ["", ""]
    ),
  );
  const slashed = (path: string): string => path.replaceAll("\\", "/").replaceAll("/./", "/");
  const absolute = (path: string): string =>
    /^(\w:)?\//.test(path) ? path : slashed(`${folder}/${path}`);
  const toolchainLibrary = `${slashed(variables.get("LEAN_SYSROOT") ?? "")}/lib/lean`;
  const listed = (variables.get("LEAN_PATH") ?? "").split(Deno.build.os === "windows" ? ";" : ":")
    .filter((path) => path !== "");
  const searchPath = [...new Set([...listed.map(slashed).map(absolute), toolchainLibrary])];
  const projectLibrary = searchPath.findLast((path) =>
    path.startsWith(`${slashed(folder)}/`) && !path.includes("/.lake/packages/")
  );
  const outside = searchPath.some((path) =>
    path !== toolchainLibrary && (!path.startsWith(`${slashed(folder)}/`) || path.includes("/../"))
  );
  if (outside || projectLibrary === undefined) {
    throw new CannotObserve(
      "a path dependency lies outside the project, where no digest covers it. Move or link it into the project's folder",
    );
  }
  const env = Object.fromEntries(
    ["LEAN_PATH", "LEAN_SYSROOT", "PATH"].map((name) => [name, variables.get(name) ?? ""]),
  );
  return { searchPath, projectLibrary, toolchainLibrary, env };
}

async function buildAndObserve(
  request: SessionRequest,
  session: LeanSession,
  runner: LakeRunner,
  folder: string,
  scratch: string,
): Promise<void> {
  const { module, theorem } = request;
  session.leanVersion = await leanVersion(runner);
  await checkVersion(folder, session.leanVersion, request.leanVersion);
  const { env, ...places } = await locate(runner, folder);
  runner.step(`Building ${module} with Lean ${session.leanVersion}`);
  const { code, stdout, stderr } = await runner.run("lake", ["build", "--no-cache", `+${module}`]);
  session.exitCode = code;
  if (code !== 0) throw new CannotObserve(`the build failed: ${firstError(stdout + stderr)}`);
  await Deno.stat(`${places.projectLibrary}/${module.replaceAll(".", "/")}.olean`).catch(() => {
    throw new CannotObserve(`${module} is not one of the project's own modules`);
  });
  Object.assign(runner.env, env);
  session.sighting = await request.observer.observe({
    folder,
    scratch,
    module,
    theorem,
    runner,
    ...places,
  }, request.checkKernel);
  const { kernel } = session.sighting;
  if (kernel?.passed === false) {
    throw new CannotObserve(`the kernel check failed: ${kernel.message}`);
  }
}

export function runSession(request: SessionRequest): Promise<LeanSession> {
  return withTemporaryFolder("crosscheck-lean-", (scratch) => sessionIn(scratch, request));
}

async function sessionIn(scratch: string, request: SessionRequest): Promise<LeanSession> {
  const folder = `${scratch}/project`;
  const limit = new AbortController(), { interrupt, timeoutSeconds } = request;
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    await Deno.mkdir(folder);
    const artifact = digest(await copySources(request.project, folder, interrupt));
    timer = setTimeout(
      () => limit.abort(new CannotObserve(`timed out after ${timeoutSeconds} s`)),
      timeoutSeconds * 1000,
    );
    const runner = new LakeRunner(folder, AbortSignal.any([interrupt, limit.signal]), request.show);
    // Neither the caller's search path nor a shared cache may stand in for building.
    runner.env = {
      LEAN_PATH: "",
      LAKE_ARTIFACT_CACHE: "false",
      LAKE_CACHE_DIR: `${scratch}/cache`,
    };
    const session: LeanSession = { artifact, errors: [], log: "" };
    try {
      await buildAndObserve(request, session, runner, folder, scratch);
    } catch (error) {
      if (!(error instanceof CannotObserve)) throw error;
      session.errors.push(error.message);
    }
    // The copy's place is of no use once it is gone, and would tell of this machine.
    const placeless = (text: string): string =>
      text.replaceAll(`${folder}/`, "").replaceAll(scratch, "TEMP")
        .replaceAll(`${runner.env.LEAN_SYSROOT || "LEAN"}/`, "LEAN/");
    const errors = session.errors.map((error) =>
      placeless(error).replace(/[\s\p{Cc}]+/gu, " ").trim()
    );
    return {
      ...session,
      errors,
      log: placeless(runner.log) + errors.map((error) => `# ${error}\n`).join(""),
    };
  } finally {
    clearTimeout(timer);
  }
}
