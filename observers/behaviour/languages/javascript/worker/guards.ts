/** Stops and names a function's side effects, even if it catches the error, and ends endless loops. */
import children from "node:child_process";
import dgram from "node:dgram";
import dns from "node:dns";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";
import { join, resolve, sep } from "node:path";
import process from "node:process";
import { Readable } from "node:stream";
import vm from "node:vm";
import threads from "node:worker_threads";

const STDIN = "read standard input", WRITE = "write a file";
const NETWORK = "use the network", PROCESS = "start a process";
const WRITES =
  /^(append|write)File|^(f|l)?(chmod|chown|utimes)|^(copyFile|cp|(sym)?link|mkd|rename|rm|truncate|unlink|createWriteStream)/;
/** By what Deno says that it refused. */
const REFUSED: [RegExp, string][] = [
  [/access to "\/dev\/(stdin|fd\/0)"/, STDIN],
  [/write/, WRITE],
  [/ (net|import) access/, NETWORK],
  [/ run access/, PROCESS],
];

export const watch: {
  blocked?: string;
  importing?: boolean;
  /** Set once the case at hand may have written in its folders. */
  wrote?: boolean;
  /** Ends the case at hand, in place of the process. */
  exit?: (code: number) => never;
} = {};
export const EXPIRED = Symbol("expired");

function block(what: string): never {
  watch.blocked ??= what;
  throw new Error(`replay does not let a function ${what}`);
}

/** Has `check` see the arguments of each function of `owner` whose name matches. */
function guard(
  owner: object,
  names: RegExp,
  check: (args: unknown[], name: string) => unknown,
): void {
  for (const name of Object.getOwnPropertyNames(owner).filter((it) => names.test(it))) {
    const usual = Reflect.get(owner, name);
    if (typeof usual !== "function") continue;
    Reflect.set(
      owner,
      name,
      new Proxy(usual, {
        apply: (target, self, args) => (check(args, name), Reflect.apply(target, self, args)),
        construct: (
          target,
          args,
          kind,
        ) => (check(args, name), Reflect.construct(target, args, kind)),
      }),
    );
  }
}

function guardFiles(scratch: string): void {
  const isStream = (path: unknown): boolean =>
    /^([12]|\/dev\/(null|stdout|stderr))$/.test(`${path}`);
  const check = (...paths: unknown[]): void => {
    const areIn = (...folders: string[]): boolean =>
      paths.every((it) =>
        folders.some((folder) => (resolve(`${it}`) + sep).startsWith(join(scratch, folder, sep)))
      );
    // A descriptor was checked when it was opened.
    if (paths.every((it) => isStream(it) || typeof it === "number")) return;
    if (areIn("files", "tmp")) watch.wrote = true;
    else if (!watch.importing || !areIn(".")) block(WRITE);
  };
  const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;
  for (const owner of [fs, fs.promises]) {
    guard(
      owner,
      WRITES,
      ([from, to], name) =>
        /^(rename|(sym)?link)/.test(name)
          ? check(from, to)
          : check(/^c(opy|p)/.test(name) ? to : from),
    );
    guard(owner, /^open(Sync)?$/, ([path, flags]) => {
      const bits = typeof flags === "number" && flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC);
      if (bits || (typeof flags === "string" && /[wa+]/.test(flags))) check(path);
    });
    guard(
      owner,
      /^read(File)?(Sync)?$/,
      ([from]) => (from === 0 || from === "/dev/stdin") && block(STDIN),
    );
  }
}

function guardDeno(): void {
  const refuse = (): never => block(STDIN);
  Object.assign(Deno.stdin, { read: refuse, readSync: refuse });
  Object.assign(globalThis, { prompt: refuse, confirm: refuse, alert: refuse });
  Object.defineProperty(Deno.stdin, "readable", { get: refuse });
  // The error's constructor sets its name, which is the one sign that a permission was refused.
  Object.defineProperty(Deno.errors.NotCapable.prototype, "name", {
    get: () => "NotCapable",
    set(this: Error) {
      const message = this.message.replace(/"(?!\/dev\/).*"/s, "");
      watch.blocked ??= REFUSED.find(([sign]) => sign.test(message))?.[1] ?? "leave its sandbox";
    },
  });
  // These write to disk with no permission.
  for (const name of ["localStorage", "caches"]) {
    Object.defineProperty(globalThis, name, { get: () => block(WRITE), enumerable: false });
  }
}

/** A case may write in its own folders. An import may write in all of `scratch` and, if the kernel has `confined` this process, start another. */
export function install(scratch: string, confined: boolean): void {
  guardFiles(scratch);
  for (const owner of "Deno" in globalThis ? [process, Deno] : [process]) {
    guard(owner, /^exit$/, ([code]) => watch.exit?.(Number(code ?? process.exitCode ?? 0)));
  }
  const network = (): never => block(NETWORK);
  guard(net.Socket.prototype, /^connect$/, network);
  guard(net.Server.prototype, /^listen$/, network);
  guard(dgram.Socket.prototype, /^(bind|connect|send)$/, network);
  for (const owner of [dns, dns.promises]) guard(owner, /^(lookup|resolve|reverse)/, network);
  guard(globalThis, /^fetch$/, ([to]) => /^(data|blob):/.test(Object(to).url ?? to) || network());
  guard(children, /^(exec|spawn|fork)/, () => (watch.importing && confined) || block(PROCESS));
  guard(process, /^kill$/, ([pid]) => pid === process.pid || block("signal another process"));
  if (!confined) {
    // Neither a thread nor native code passes through the functions above.
    guard(threads, /^Worker$/, () => block("start a thread"));
    guard(process, /^dlopen$/, () => block("load native code"));
    const sqlite = process.getBuiltinModule?.("node:sqlite");
    if (sqlite) guard(sqlite, /^DatabaseSync$/, () => block("open a database"));
  }
  Object.defineProperty(process, "stdin", { value: new Readable({ read: () => block(STDIN) }) });
  if ("Deno" in globalThis) guardDeno();
  syncBuiltinESMExports();
  for (const event of ["uncaughtException", "unhandledRejection"]) process.on(event, () => {});
}

const WORK = Symbol.for("crosscheck.work");
const script = new vm.Script('globalThis[Symbol.for("crosscheck.work")]()');

export const now = performance.now.bind(performance);

/** As {@link limited}, but it lets `work` finish. */
export function timed<T>(work: () => T, timeoutMs: number): T | typeof EXPIRED {
  const began = now(), result = work();
  return now() - began > timeoutMs ? EXPIRED : result;
}

/** What `work` gives, which must not throw, or {@link EXPIRED}. No `catch` can hold this off. */
export function limited<T>(work: () => T, timeoutMs: number): T | typeof EXPIRED {
  Reflect.set(globalThis, WORK, work);
  try {
    return script.runInThisContext({ timeout: Math.ceil(timeoutMs) });
  } catch (error) {
    if (Object(error).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return EXPIRED;
    throw error;
  }
}
