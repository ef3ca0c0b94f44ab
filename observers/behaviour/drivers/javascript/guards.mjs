/** Notices what Deno's permissions block, even if the function catches it, and ends endless loops. */
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import process from "node:process";
import vm from "node:vm";

const STDIN = "read standard input", WRITE = "write a file";
const BLOCKED = [
  [/access to "\/dev\/(stdin|fd\/0)"/, STDIN],
  [/write/, WRITE],
  [/ (net|import) access/, "use the network"],
  [/ run access/, "start a process"],
];

export const watch = { blocked: undefined };
export const EXPIRED = Symbol("expired");

function block(what) {
  watch.blocked ??= what;
  throw new Error(`replay does not let a function ${what}`);
}

function closeInput() {
  const refuse = () => block(STDIN);
  Object.assign(Deno.stdin, { read: refuse, readSync: refuse });
  Object.assign(globalThis, { prompt: refuse, confirm: refuse, alert: refuse });
  Object.defineProperty(Deno.stdin, "readable", { get: refuse });
  Object.defineProperty(process, "stdin", { get: refuse });
  for (const name of ["read", "readSync", "readFile", "readFileSync"]) {
    fs[name] = new Proxy(fs[name], {
      apply: (read, self, args) => args[0] === 0 ? refuse() : Reflect.apply(read, self, args),
    });
  }
  syncBuiltinESMExports?.();
}

export function install() {
  // The error's constructor sets its name, which is the one sign that a permission was refused.
  Object.defineProperty(Deno.errors.NotCapable.prototype, "name", {
    get: () => "NotCapable",
    set() {
      const message = this.message.replace(/"(?!\/dev\/).*"/s, "");
      watch.blocked ??= BLOCKED.find(([sign]) => sign.test(message))?.[1] ?? "leave its sandbox";
    },
  });
  // These write to disk with no permission.
  for (const name of ["localStorage", "caches"]) {
    Object.defineProperty(globalThis, name, { get: () => block(WRITE), enumerable: false });
  }
  closeInput();
  for (const event of ["error", "unhandledrejection"]) {
    addEventListener(event, (late) => late.preventDefault());
  }
}

const WORK = Symbol.for("crosscheck.work");
const script = new vm.Script('globalThis[Symbol.for("crosscheck.work")]()');

const now = performance.now.bind(performance);

/** As {@link limited}, but it lets `work` finish. */
export function timed(work, timeoutMs) {
  const began = now(), result = work();
  return now() - began > timeoutMs ? EXPIRED : result;
}

/** What `work` gives, which must not throw, or {@link EXPIRED}. No `catch` can hold this off. */
export function limited(work, timeoutMs) {
  globalThis[WORK] = work;
  try {
    return script.runInThisContext({ timeout: Math.ceil(timeoutMs) });
  } catch (error) {
    if (error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return EXPIRED;
    throw error;
  }
}
