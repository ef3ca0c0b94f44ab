/** Speaks the worker protocol for JavaScript and TypeScript functions. */
import { Buffer } from "node:buffer";
import { outcomeOf, TIMED_OUT } from "./calling.mjs";
import { install } from "./guards.mjs";
import { Lines } from "./lines.mjs";
import { findFunction } from "./loading.mjs";

const ATTRIBUTION_MS = 500;
const { root, mark } = JSON.parse(Deno.args[0]);
const { parse, stringify } = JSON, now = performance.now.bind(performance);
const read = Deno.stdin.readSync.bind(Deno.stdin), write = Deno.stdout.writeSync.bind(Deno.stdout);
const functions = new Map(), lines = new Lines(root);

function say(text) {
  const bytes = Buffer.from(`${text}\n`);
  for (let at = 0; at < bytes.length;) at += write(bytes.subarray(at));
}

/** No request is sent before the last is answered, so a line ends where a read does. */
function nextRequest() {
  const chunks = [];
  while (chunks.at(-1)?.at(-1) !== 10) {
    const chunk = new Uint8Array(1 << 16), size = read(chunk);
    if (size === null) Deno.exit(0);
    chunks.push(chunk.subarray(0, size));
  }
  return Buffer.concat(chunks).toString();
}

async function load({ path, function: name }) {
  try {
    const found = await findFunction(path, name);
    if (!found) return { problem: "no function" };
    functions.set(`${path}:${name}`, found);
    const { own, owner } = found,
      sourceOf = (code) => code && Function.prototype.toString.call(code);
    const receiver = { receiver: owner?.name, receiverSource: sourceOf(owner) };
    return { description: {}, source: sourceOf(own), ...receiver };
  } catch (error) {
    return { problem: "does not load", reason: String(error) };
  }
}

/** A reading costs as much as fifty calls, so cases are run again singly only if one found news. */
async function attribute(count, again, refused) {
  const news = new Set(await lines.take()), reached = {}, stop = now() + ATTRIBUTION_MS;
  const doubted = new Set();
  const credit = (name, at) => {
    reached[name] = at;
    lines.seen.add(name);
    news.delete(name);
  };
  let at = 0;
  for (; at < count - 1 && news.size > 0 && now() < stop; at++) {
    await again(at);
    // A call that was refused has checked none of its lines.
    for (const name of await lines.take()) refused.has(at) ? doubted.add(name) : credit(name, at);
  }
  // If time ran out, what is left stays unseen, for a later case to claim.
  if (at === count - 1 && !refused.has(at)) {
    for (const name of news.difference(doubted)) credit(name, at);
  }
  return reached;
}

async function call(request, text) {
  const { path, function: name, cases, timeoutMs, budgetMs, coverage, trusted } = request;
  const target = functions.get(`${path}:${name}`), stop = now() + budgetMs;
  const refused = new Set();
  let count = 0, copies;
  // What ran before, such as an import, is not these cases' doing.
  if (coverage) await lines.reading();
  for (const given of cases) {
    const began = now(),
      outcome = await outcomeOf(target, given, timeoutMs, trusted),
      ended = now();
    say(`${mark}{"outcome":${outcome},"ms":${(ended - began).toFixed(3)}}`);
    if (outcome.startsWith('{"kind":"refused"')) refused.add(count);
    count++;
    if (outcome === TIMED_OUT || ended > stop) break;
  }
  const again = (at) => outcomeOf(target, (copies ??= parse(text).cases)[at], timeoutMs);
  return { done: true, reached: coverage ? await attribute(count, again, refused) : {} };
}

install();
await lines.start();
say(stringify({ protocol: 1, mark, runtime: "Deno", version: Deno.version.deno }));
for (;;) {
  const text = nextRequest(), request = parse(text);
  say(mark + stringify(await (request.op === "load" ? load : call)(request, text)));
}
