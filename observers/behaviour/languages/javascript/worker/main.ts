/** Speaks the worker protocol for JavaScript and TypeScript functions, in Node or in Deno. */
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { CaseRun, outcomeOf, type SentCase, TIMED_OUT } from "./calling.ts";
import { fixClock, resetClock, used } from "./clock.ts";
import { clearEffects, listen } from "./effects.ts";
import { install, now, watch } from "./guards.ts";
import { callable, type Callee, findFunction, loadFrom } from "./loading.ts";
import { takePlaces } from "./probes.ts";
import { Unrepresentable } from "./values.ts";

interface Request {
  op: "load" | "call";
  path: string;
  function: string;
  cases: SentCase[];
  timeoutMs: number;
  budgetMs: number;
  coverage: boolean;
  trusted?: boolean;
  stored?: boolean;
}

// The user's code may replace any of these.
const { parse, stringify } = JSON, { readSync, writeSync } = fs, { exit } = process;

const settings = parse(fs.readFileSync(process.argv.pop()!, "utf8")), { mark } = settings;
const probes = new Map<string, number>(
  settings.probes.map((place: string, at: number) => [place, at]),
);
/** Each with the places that its cases have reached. */
const functions = new Map<string, Callee & { seen: Set<string> }>();
const onImport = new Set<number>();

function say(text: string): void {
  const bytes = Buffer.from(`${text}\n`);
  for (let at = 0; at < bytes.length;) at += writeSync(1, bytes, at, bytes.length - at);
}

/** No request is sent before the last is answered, so a line ends where a read does. */
function nextRequest(): Request {
  const chunks: Uint8Array[] = [];
  while (chunks.at(-1)?.at(-1) !== 10) {
    const chunk = new Uint8Array(1 << 16), size = readSync(0, chunk, 0, chunk.length, null);
    if (size === 0) exit(0);
    chunks.push(chunk.subarray(0, size));
  }
  return parse(Buffer.concat(chunks).toString());
}

const probesAmong = (places: string[]): number[] =>
  probes.size === 0 ? [] : places.flatMap((place) => probes.get(place) ?? []);

async function load({ path, function: name }: Request): Promise<object> {
  watch.importing = true;
  resetClock();
  takePlaces();
  try {
    const found = await findFunction(settings, path, name);
    for (const probe of probesAmong(takePlaces())) onImport.add(probe);
    if (!found) return { problem: "no function" };
    functions.set(`${path}:${name}`, { ...found, seen: new Set() });
    return { description: {}, ran: [...onImport] };
  } catch (error) {
    return { problem: "does not load", reason: String(error).split("\nRequire stack")[0] };
  } finally {
    watch.importing = watch.wrote = false;
    clearEffects();
  }
}

/** What a step calls: one of the platform's classes, or what the host has loaded if it could. */
function calleeOf(home: string, call: string): Callee["call"] {
  const colon = call.lastIndexOf(":"),
    path = colon < 0 ? home : join(settings.root, call.slice(0, colon));
  const found = settings.classes.includes(call)
    ? callable(Reflect.get(globalThis, call))
    : functions.get(`${path}:${call.slice(colon + 1)}`)?.call;
  if (!found) throw new Unrepresentable(`there is no ${call}`);
  return found;
}

async function call(request: Request): Promise<object> {
  const { path, function: name, cases, timeoutMs, budgetMs, coverage, trusted } = request;
  const callee = functions.get(`${path}:${name}`)!, stop = now() + budgetMs;
  const reached: Record<string, number> = {};
  for (const [at, sent] of cases.entries()) {
    takePlaces();
    const run = new CaseRun(callee, (call) => calleeOf(path, call), request.stored);
    const began = now(), outcome = await outcomeOf(run, sent, timeoutMs, trusted), ended = now();
    const places = takePlaces(), ran = probesAmong(places), { handles } = run;
    const rest = {
      ms: Number((ended - began).toFixed(3)),
      ran: ran.length > 0 ? ran : undefined,
      handles: coverage && handles.length > 0 ? handles : undefined,
      timed: coverage && sent.steps && used.reads > 0 || undefined,
    };
    say(`${mark}{"outcome":${outcome},${stringify(rest).slice(1)}`);
    // A call that was refused has checked none of its lines.
    for (const place of coverage && !outcome.startsWith('{"kind":"refused"') ? places : []) {
      if (!callee.seen.has(place)) reached[place] = at;
      callee.seen.add(place);
    }
    if (outcome === TIMED_OUT || ended > stop) break;
  }
  return { done: true, reached };
}

// Node makes its pipes non-blocking, so a read would fail and a long print come after its reply.
for (const stream of [process.stdin, process.stdout]) Object(stream)._handle?.setBlocking?.(true);
const guard = process.env.CROSSCHECK_GUARD ?? "hooks", { deno, node } = process.versions;
loadFrom(settings.built);
// Node loads these classes on first use, and a time limit that cut that short would lose them.
new Response();
listen(settings.scratch);
fixClock();
install(settings.scratch, guard === "kernel");
say(
  stringify({ protocol: 1, mark, guard, runtime: deno ? "Deno" : "Node", version: deno ?? node }),
);
for (;;) {
  const request = nextRequest();
  say(mark + stringify(await (request.op === "load" ? load : call)(request)));
}
