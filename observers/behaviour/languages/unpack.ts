/** Copies the programs that replay starts, since this package may have been loaded from a URL. */
import { stripTypeScriptTypes } from "node:module";
import { dirname, join } from "node:path";
import { CannotRun } from "../../../host/exit.ts";

/** A name that no module of the user's has. */
export const PACKAGE = "crosscheck_driver";

const inFolder = (folder: string, extension: string, names: string): string[] =>
  names.split(/\s+/).map((name) => `${folder}/${name}.${extension}`);

const PROGRAMS = {
  python: inFolder(
    "python",
    "py",
    `__init__ analyser arguments cache calling calls clock describing effects guards handles hints
    kinds lines literals loading outline own probes recorder seeds steps syntax untyped usage values
    views worker`,
  ),
  analyser: inFolder(
    "javascript/analyser",
    "ts",
    "build calls describe kinds literals main outline probes project seeds shapes sources steps syntax usage",
  ),
  worker: inFolder(
    "javascript/worker",
    "ts",
    "arguments built calling clock effects guards hooks loading main probes values views",
  ),
  recorder: inFolder("javascript", "ts", "recorder seeds"),
  confine: ["../project/confine.ts"],
};

const texts = new Map<string, Promise<string>>();

async function textOf(name: string): Promise<string> {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new CannotRun(`cannot load ${name}: status ${response.status}`);
  const text = await response.text();
  return name.endsWith(".py")
    ? text
    : stripTypeScriptTypes(text).replace(/(from "\.[^"]*)\.ts"/g, '$1.mjs"');
}

/** Python becomes {@link PACKAGE}. TypeScript becomes `.mjs`, but for the recorder's, which is `.cjs`. */
export async function unpack(
  folder: string,
  ...programs: (keyof typeof PROGRAMS)[]
): Promise<void> {
  for (const name of programs.flatMap((program) => PROGRAMS[program])) {
    const own = name.replace(/^python/, PACKAGE).replace(/^(javascript|\.\.\/project)\//, "")
      .replace(/\.ts$/, PROGRAMS.recorder.includes(name) ? ".cjs" : ".mjs");
    if (!texts.has(name)) texts.set(name, textOf(name));
    Deno.mkdirSync(dirname(join(folder, own)), { recursive: true });
    Deno.writeTextFileSync(join(folder, own), await texts.get(name)!);
  }
}
