/** The server on loopback: its request rate, its memory, and its health under large bodies. */
import { setTimeout as sleep } from "node:timers/promises";
import { generate } from "./chains.ts";
import { figure, heading, inTurn, median, ROOT, row, run } from "./measure.ts";

const HTTP_CHAIN = `${ROOT}/examples/b.synthetic.json`;

interface Server extends AsyncDisposable {
  url: string;
  pid: number;
}

/** Starts a server whose log goes to a file, as it would in service. */
async function start(folder: string, script: string, permissions: string): Promise<Server> {
  const log = await Deno.makeTempFile({ dir: folder });
  const words = [Deno.execPath(), "run", permissions, `${ROOT}/${script}`, "--port", "0"];
  const child = new Deno.Command("sh", { args: ["-c", 'exec "$@" 2>"$0"', log, ...words] }).spawn();
  const stop = async (): Promise<void> => {
    child.kill();
    await child.status;
  };
  for (let tries = 0; tries < 200; tries++) {
    const url = /http:\/\/127\.0\.0\.1:\d+/.exec(await Deno.readTextFile(log))?.[0];
    if (url !== undefined) return { url, pid: child.pid, [Symbol.asyncDispose]: stop };
    await sleep(50);
  }
  await stop();
  throw new Error(`${script} did not start`);
}

/** How many requests were answered in `seconds`. `gate` makes any that did not verify an error. */
async function load({ url }: Server, path: string, seconds: number): Promise<number> {
  const wrk = ["wrk", "-t1", "-c32", `-d${seconds}s`, "-s", `${ROOT}/bench/post.lua`];
  const { output } = await run([...wrk, `${url}/v1/verify?gate=1`, "--", path]);
  if (/Non-2xx|Socket errors/.test(output)) throw new Error(output);
  return Number(/(\d+) requests in/.exec(output)![1]);
}

async function megabytes({ pid }: Server): Promise<string> {
  const { output: kibibytes } = await run(["ps", "-o", "rss=", "-p", `${pid}`]);
  return figure(Number(kibibytes) * 1024 / 1e6, "MB");
}

export async function requestRate(folder: string): Promise<void> {
  await using bare = await start(folder, "bench/bare_server.ts", "-N");
  await using ours = await start(folder, "server/main.ts", "-N");
  const [plain] = await generate(folder, "chain", 2, "unsorted", "a");
  heading("Requests a second, 3 KB", "Bare Hono route", "`/v1/verify`", "Ratio");
  const bodies = { "two plain receipts": plain, "an HTTP envelope, re-checked": HTTP_CHAIN };
  for (const [title, path] of Object.entries(bodies)) {
    const rates = await inTurn(5, [bare, ours], async (server) => await load(server, path, 2) / 2);
    const [theirs, mine] = rates.map(median) as [number, number];
    row(title, theirs.toFixed(0), mine.toFixed(0), (mine / theirs).toFixed(2));
  }

  heading("Further requests", "Resident memory");
  for (let done = 0, next = 0; next <= 300_000; done += await load(ours, HTTP_CHAIN, 1)) {
    if (done < next) continue;
    row(done, await megabytes(ours));
    next += 100_000;
  }
}

/** The times that `/healthz` takes, asked again and again, while two clients post `path`. */
async function healthDuring({ url }: Server, path: string): Promise<number[]> {
  const thrice = 'for round in 1 2 3; do curl -sS --fail --data-binary "@$0" "$1" || exit; done';
  const post = ["sh", "-c", thrice, path, `${url}/v1/verify?gate=1`];
  // This process's own first request and its spawning are slow, so they come before the timing.
  await (await fetch(`${url}/healthz`)).text();
  const times: number[] = [];
  let posting = true;
  const posts = Promise.all([run(post), run(post)]).finally(() => posting = false);
  while (posting) {
    const before = performance.now();
    await (await fetch(`${url}/healthz`)).text();
    times.push(performance.now() - before);
    await sleep(5);
  }
  await posts;
  return times;
}

export async function health(folder: string): Promise<void> {
  const bodies = {
    "a chain of 36,100 receipts": await generate(folder, "chain", 36_100, "unsorted", "a"),
    "one receipt of 1,750,000 keys": await generate(folder, "wide", 1_750_000),
  };
  heading("`/healthz` during 50 MB bodies", "Permissions", "Median", "Worst");
  for (const [title, [path]] of Object.entries(bodies)) {
    for (const permissions of ["-N", "-NR"]) {
      await using server = await start(folder, "server/main.ts", permissions);
      const times = await healthDuring(server, path);
      const worst = Math.max(...times);
      row(title, `\`${permissions}\``, figure(median(times), "ms"), figure(worst, "ms"));
    }
  }
}
