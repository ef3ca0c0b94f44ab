/** The words that this program was started by, for the commands in its help and its advice. */
import { shellPath } from "../core/shell.ts";
import { ifPossible } from "./if_possible.ts";
import { mayRead, mayUse } from "./permissions.ts";

/** How the source spells a command, which is right in the checkout. */
const SPELLED = /deno run ((?:-\S+ )+)cli\.ts( crosscheck(?= ))?/g;

/** The name of the launcher that npm or `deno install` wrote, if one started this process. */
export function launcher(): string | undefined {
  if (/\/node_modules\/.*\/dist\/cli\.js$/.test(Deno.mainModule)) return "crosscheck";
  // It passes a configuration from a folder that is named for it.
  const words = mayRead("/proc") && ifPossible(() => Deno.readTextFileSync("/proc/self/cmdline"));
  const named = /^(?:(?!file:)[^\0]*\0)*?--config\0[^\0]*\/bin\/\.([^/\0]+)\/deno\.json\0/.exec(
    words || "",
  );
  if (named) return named[1];
  // Without /proc, a shell tells the path of what it started.
  const known = mayUse({ name: "env", variable: "_" });
  const path = known ? Deno.env.get("_") : undefined;
  if (path === undefined || !mayRead(path)) return undefined;
  const script = ifPossible(() =>
    Deno.statSync(path).size < 4096 ? Deno.readTextFileSync(path) : ""
  );
  return script?.includes("deno install") && script.includes(Deno.mainModule)
    ? path.split("/").at(-1)
    : undefined;
}

/** The entry point, as a path from the current folder if it lies in that. */
function entry(): string {
  const url = new URL(Deno.mainModule);
  if (url.protocol !== "file:") return Deno.mainModule;
  const path = decodeURIComponent(url.pathname), here = `${Deno.cwd()}/`;
  return path.startsWith(here) ? path.slice(here.length) : path;
}

/** `text`, with the first `most` commands in it as they must be typed here. */
export function asStarted(text: string, most = Infinity): string {
  let name: string | undefined, path: string | undefined;
  return text.replace(SPELLED, (whole, flags: string, compare = "") => {
    if (most-- <= 0) return whole;
    if (path === undefined) {
      [name, path] = [launcher(), mayRead(".") && ifPossible(entry) || "cli.ts"];
    }
    // A project's own packages are on the PATH only while npm runs them.
    const npx = mayUse({ name: "env", variable: "npm_command" }) && Deno.env.has("npm_command") &&
      Deno.mainModule.endsWith(".js");
    if (name !== undefined) return (npx ? "npx " : "") + shellPath(name) + (compare && " compare");
    return `deno run ${flags}${shellPath(path)}${compare}`;
  });
}
