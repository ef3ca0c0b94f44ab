/** Small git repositories for tests. */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";

export function git(cwd: string, ...args: string[]): string {
  const settings = ["user.name=Test", "user.email=test@example.com", "protocol.file.allow=always"];
  const ran = new Deno.Command("git", {
    args: [...settings.flatMap((setting) => ["-c", setting]), ...args],
    cwd,
    env: { GIT_CONFIG_GLOBAL: "/dev/null" },
  }).outputSync();
  assert.ok(ran.success, new TextDecoder().decode(ran.stderr));
  return new TextDecoder().decode(ran.stdout).trim();
}

export function write(dir: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    Deno.mkdirSync(dirname(join(dir, path)), { recursive: true });
    Deno.writeTextFileSync(join(dir, path), text);
  }
}

/** Commits `files` in `dir`, which is made a repository if it is none. Gives the commit. */
export function commit(dir: string, files: Record<string, string>): string {
  write(dir, files);
  git(dir, "init", "-q", "-b", "main");
  git(dir, "add", "-A");
  git(dir, "commit", "-qm", "change");
  return git(dir, "rev-parse", "HEAD");
}

/** The text of each file under `dir`, and the target of each link. */
export function snapshot(dir: string): Record<string, string> {
  return Object.fromEntries([...Deno.readDirSync(dir)].flatMap(({ name, ...entry }) => {
    const path = join(dir, name);
    if (entry.isSymlink) return [[name, `-> ${Deno.readLinkSync(path)}`]];
    if (entry.isFile) return [[name, Deno.readTextFileSync(path)]];
    return Object.entries(snapshot(path)).map(([inner, text]) => [`${name}/${inner}`, text]);
  }));
}
