/**
 * `npm/` makes the npm package. This builds its `dist/`, and npm runs it before it packs, also for an
 * install from git. With `pack FILE`, it has npm make that tarball.
 *
 * package.json lists Deno as optional because Deno reads that file too, and would download itself.
 */
import { copyFileSync, rmSync } from "node:fs";
import { stripTypeScriptTypes } from "node:module";
import { delimiter, dirname, join, resolve } from "node:path";
import { run } from "../host/process.ts";
import { withTemporaryFolder } from "../host/temporary.ts";

const ROOT = dirname(import.meta.dirname!), DIST = join(ROOT, "dist");

async function succeed(program: string, ...args: string[]): Promise<void> {
  const env = { PATH: dirname(Deno.execPath()) + delimiter + Deno.env.get("PATH") };
  const { ending, stderr } = await run([program, ...args], { cwd: ROOT, env });
  if (ending.kind === "exited" && ending.code === 0) return;
  throw new Error(
    `${program} ${args[0]} failed: ${new TextDecoder().decode(stderr) || ending.kind}`,
  );
}

async function build(folder: string): Promise<void> {
  const packed = join(folder, "deno.tgz");
  await succeed(
    Deno.execPath(),
    "pack",
    "--quiet",
    "--allow-dirty",
    "--no-source-maps",
    "--output",
    packed,
  );
  Deno.mkdirSync(DIST);
  await succeed("tar", "-xzf", packed, "-C", DIST, "--strip-components=1");
  Deno.removeSync(join(DIST, "package.json"));
  const bin = stripTypeScriptTypes(Deno.readTextFileSync(join(ROOT, "npm", "bin.ts")));
  Deno.writeTextFileSync(join(DIST, "bin.js"), bin, { mode: 0o755 });
}

async function pack(folder: string, file: string): Promise<void> {
  await succeed("npm", "pack", "--pack-destination", folder).finally(() =>
    rmSync(DIST, { recursive: true, force: true })
  );
  // `deno task` has changed to the project's root.
  copyFileSync(
    join(folder, [...Deno.readDirSync(folder)][0]!.name),
    resolve(Deno.env.get("INIT_CWD") ?? ".", file),
  );
  console.error(`Wrote ${file}`);
}

const [task, file = "crosscheck.tgz"] = Deno.args;
rmSync(DIST, { recursive: true, force: true });
await withTemporaryFolder(
  "crosscheck-npm-",
  (folder) => task === "pack" ? pack(folder, file) : build(folder),
);
