/** The observer that asks Lean itself: Replay.lean walks the cone and replays it in the kernel. */
import { type Build, CannotObserve, type Observer, ownFile, type Sighting } from "../observer.ts";
import type { Ran } from "../runner.ts";
import { firstError } from "../session.ts";

/** The parts of Replay.lean, in order. `lean --run` takes one file, and imports no source. */
const PARTS = ["header", "names", "mentions", "text", "kernel", "report"]
  .map((part) => `replay/${part}.lean`);

type Answer = { sighting: Sighting } | { refusal: string };

/** Lake puts the project first on both paths, where it could stand in for `lean` or `Lean`. */
async function runLean({ runner, toolchainLibrary }: Build, args: string[]): Promise<Ran> {
  const lean = `${toolchainLibrary.replace(/\/lib\/lean$/, "")}/bin/lean`;
  const { env } = runner;
  runner.env = { ...env, LEAN_PATH: toolchainLibrary };
  try {
    return await runner.run(lean, args);
  } catch (error) {
    throw error instanceof Deno.errors.NotFound ? new CannotObserve(`${lean} is missing`) : error;
  } finally {
    runner.env = env;
  }
}

async function observe(build: Build, checkKernel: boolean): Promise<Sighting> {
  const { module, theorem, searchPath, projectLibrary, runner } = build;
  const folder = await Deno.makeTempDir({ dir: build.scratch, prefix: "replay-" });
  const program = `${folder}/Replay.lean`;
  const requestPath = `${folder}/request.json`, answerPath = `${folder}/answer.json`;
  for (const part of PARTS) await Deno.writeFile(program, await ownFile(part), { append: true });
  await Deno.writeTextFile(
    requestPath,
    JSON.stringify({ module, theorem, searchPath, projectLibrary, checkKernel }),
  );
  runner.step(`${checkKernel ? "Reading and replaying" : "Reading"} the cone of ${theorem}`);
  const { code, stdout, stderr } = await runLean(build, [
    "--run",
    program,
    requestPath,
    answerPath,
  ]);
  if (code !== 0) {
    throw new CannotObserve(`Replay.lean exited with ${code}: ${firstError(stdout + stderr)}`);
  }
  const answer: Answer = await Deno.readTextFile(answerPath).then(JSON.parse).catch(() => {
    throw new CannotObserve("Replay.lean left no readable answer");
  });
  if ("refusal" in answer) throw new CannotObserve(answer.refusal);
  return answer.sighting;
}

export const replay: Observer = { sources: ["replay/mod.ts", ...PARTS], observe };
