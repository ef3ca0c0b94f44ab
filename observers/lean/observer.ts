/** What an observer of a Lean build is. docs/reference/lean-digests.md defines all that it reports. */
import { CannotObserve, type LakeRunner } from "./runner.ts";

export { CannotObserve };

/** A project that was just built in a fresh copy. */
export interface Build {
  /** The root of the copy, in which `runner` runs commands. */
  folder: string;
  /** A folder outside the copy for the observer's own files. It is removed with it. */
  scratch: string;
  module: string;
  theorem: string;
  /** The folders that hold `.olean` files, in the order that Lean searches them. */
  searchPath: string[];
  /** The one among them that holds the project's own modules. */
  projectLibrary: string;
  /** The one that holds Lean's own library. */
  toolchainLibrary: string;
  /** Its commands get the `LEAN_PATH` and `PATH` that Lake would give them. */
  runner: LakeRunner;
}

/** What was seen of the theorem. Lists may be in any order. */
export interface Sighting {
  /** For each constant of the statement, its name and its text. */
  statement: [name: string, text: string][];
  axioms: string[];
  sorries: string[];
  declared: string[];
  loadBearing: string[];
  /** How many constants the cone has. */
  coneSize: number;
  /** Absent unless a kernel check was asked for and ran to its end. */
  kernel?: { passed: true } | { passed: false; message: string };
}

export interface Observer {
  /** The files whose digest is its `implementation_sha256`, relative to this folder. */
  sources: string[];
  /** Throws {@link CannotObserve} rather than guess. */
  observe(build: Build, checkKernel: boolean): Promise<Sighting>;
}

/** The bytes of a file in this folder, wherever the package was loaded from. */
export async function ownFile(path: string): Promise<Uint8Array> {
  const response = await fetch(new URL(path, import.meta.url));
  if (!response.ok) throw new CannotObserve(`cannot load ${path}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
