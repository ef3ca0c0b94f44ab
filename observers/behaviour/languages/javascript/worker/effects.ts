/** What a case does besides answering: calls of stand-ins, warnings, and changes to files. */
import { createHash, type Hash } from "node:crypto";
import fs from "node:fs";
import { join, sep } from "node:path";
import process from "node:process";
import { format } from "node:util";
import { used } from "./clock.ts";
import { watch } from "./guards.ts";
import { asking } from "./views.ts";

const MAX_EFFECTS = 200, MAX_LENGTH = 100_000;
/** A shorter wait only lets other work have its turn. */
const LEAST_WAIT_MS = 10;
const { stringify } = JSON;

/** The folder of the files that cases name, and that of temporary ones. */
let folders: string[] = [];
let log: string[] = [];
/** Of the effects that there is no room for. */
let rest: Hash | undefined;
const given = new Map<string, string>();

/** Notes how long the case has waited since its last effect. */
export function noteWait(): void {
  const { waitedMs } = used;
  used.waitedMs = 0;
  if (waitedMs >= LEAST_WAIT_MS) addEffect(`{"waited":${waitedMs}}`);
}

export function addEffect(text: string): void {
  if (asking.now) return;
  noteWait();
  if (log.length < MAX_EFFECTS) log.push(text);
  else rest = (rest ?? createHash("sha256")).update(text);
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
  if (rest) taken.push(stringify({ further: rest.digest("hex").slice(0, 16) }));
  if (!watch.wrote) return taken;
  for (const name of fs.readdirSync(folders[0]!, { recursive: true }) as string[]) {
    const path = join(folders[0]!, name);
    const key = name.replaceAll(sep, "/");
    if (fs.lstatSync(path).isFile()) {
      now.set(key, fs.readFileSync(path, "utf8").slice(0, MAX_LENGTH));
    } else now.set(`${key}/`, "");
  }
  const changed = [...new Set([...given.keys(), ...now.keys()])].sort()
    .filter((name) => given.get(name) !== now.get(name));
  return [...taken, ...changed.map((file) => stringify({ file, text: now.get(file) ?? null }))];
}

export function clearEffects(): void {
  log = [];
  rest = undefined;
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
