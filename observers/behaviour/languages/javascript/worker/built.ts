/** What the analyser leaves for a worker: each of the project's files, ready to run. */
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface Built {
  format: "module" | "commonjs";
  /** JavaScript, with a probe at each step. */
  code: string;
  /** The project's own files, by the names under which this one imports them. */
  imports: Record<string, string>;
  /** What a CommonJS module exports, which an ES module has to be told. */
  names: string[];
}

/** What only the source shows of a class. */
export interface ClassFacts {
  /** Its constructor's, unless it inherits that. */
  parameters?: string[];
  /** The members that TypeScript calls private or protected. */
  hidden: string[];
  /** The methods that are written as fields, which each instance is given. */
  ownMethods: string[];
  /** `PATH:NAME`, by which the analyser knows it. */
  type: string;
}

export function builtPath(folder: string, path: string): string {
  return join(folder, `${createHash("sha256").update(path).digest("hex")}.json`);
}

const known = new Map<string, Built>();

export function builtAt(folder: string, path: string): Built | undefined {
  if (known.has(path)) return known.get(path);
  const file = builtPath(folder, path);
  return existsSync(file)
    ? known.set(path, JSON.parse(readFileSync(file, "utf8"))).get(path)
    : undefined;
}
