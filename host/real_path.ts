/** One spelling for every path to a file. */
import { isAbsolute, relative, sep } from "node:path";
import { linkTarget } from "./atomic.ts";
import { ifPossible } from "./if_possible.ts";

/** The real path of a file that need not exist yet, nor need its folder. */
export function realPath(path: string): string {
  const target = ifPossible(() => linkTarget(path)) ?? path,
    real = ifPossible(() => Deno.realPathSync(target));
  const [, folder = ".", name = ""] = /^(?:(.*)[\\/])?([^\\/]*)$/s.exec(target)!;
  if (real !== undefined || folder === target) return real ?? target;
  const parent = realPath(folder || "/");
  if (name === "..") return parent.replace(/[\\/][^\\/]*$/, "");
  return name === "" || name === "." ? parent : `${parent}/${name}`;
}

/** The way from the real folder `top` to `path`, or `undefined` if that lies outside it. */
export function wayFrom(top: string, path: string): string | undefined {
  const way = relative(top, realPath(path));
  return way.split(sep)[0] === ".." || isAbsolute(way) ? undefined : way;
}
