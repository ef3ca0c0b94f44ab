/** What a case does besides answering: calls of stand-ins, warnings, and changes to files. */
import fs from "node:fs";
import { join, sep } from "node:path";
import process from "node:process";
import { format } from "node:util";
import { watch } from "./guards.ts";
import { asking } from "./views.ts";

const MAX_EFFECTS = 200, MAX_LENGTH = 100_000;
const { stringify } = JSON;

/** The folder of the files that cases name, and that of temporary ones. */
let folders: string[] = [];
let log: string[] = [];
const given = new Map<string, string>();

export function addEffect(text: string): void {
  if (log.length < MAX_EFFECTS && !asking.now) log.push(text);
}

/** The path of a file that a case names. The first `text` given for it is written there. */
export function fileNamed(name: string, text?: string): string {
  const path = join(folders[0]!, name);
  if (text !== undefined && !given.has(name)) {
    fs.writeFileSync(path, text);
    given.set(name, text.toWellFormed());
  }
  watch.wrote = true;
  return path;
}

/** The effects so far, which end with the files that are no longer as they were given. */
export function takeEffects(): string[] {
  const taken = log.splice(0), now = new Map<string, string>();
  if (!watch.wrote) return taken;
  for (const name of fs.readdirSync(folders[0]!, { recursive: true }) as string[]) {
    const path = join(folders[0]!, name);
    if (!fs.lstatSync(path).isFile()) continue;
    now.set(name.replaceAll(sep, "/"), fs.readFileSync(path, "utf8").slice(0, MAX_LENGTH));
  }
  const changed = [...new Set([...given.keys(), ...now.keys()])].sort()
    .filter((name) => given.get(name) !== now.get(name));
  return [...taken, ...changed.map((file) => stringify({ file, text: now.get(file) ?? null }))];
}

export function clearEffects(): void {
  log = [];
  given.clear();
  asking.now = false;
  for (const folder of watch.wrote ? folders : []) {
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder);
  }
  watch.wrote = false;
}

/** What goes to standard output is compared as printed, and these do not go there. */
export function listen(scratch: string): void {
  folders = ["files", "tmp"].map((name) => join(scratch, name));
  for (const folder of folders) fs.mkdirSync(folder, { recursive: true });
  process.env.TMPDIR = process.env.TEMP = folders[1];
  const note = (logged: string, usual: (...args: never[]) => void) => (...args: never[]): void => {
    // A stack names lines and folders, which are no behaviour.
    const parts = (args as unknown[]).map((it) => it instanceof Error ? `${it}` : it);
    addEffect(stringify({ logged, text: format(...parts).replace(/\n +at .*/g, "") }));
    usual(...args);
  };
  console.warn = note("warn", console.warn);
  console.error = note("error", console.error);
  process.emitWarning = note("warning", () => {});
}
