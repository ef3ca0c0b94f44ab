/** The process behind a `CommandHost`: for each line of its input, it calls `main` and prints a line. */
import { Buffer } from "node:buffer";
import { main } from "../../cli/main.ts";
import { writeAll } from "../../host/terminal.ts";
import { type Call, linesOf } from "./command_host.ts";

const results = { writeSync: Deno.stdout.writeSync.bind(Deno.stdout) }, home = Deno.cwd();
Object.defineProperty(Deno, "mainModule", { value: import.meta.resolve("../../cli.ts") });
for await (const line of linesOf(Deno.stdin.readable)) {
  const { args, cwd, env, stdin }: Call = JSON.parse(line);
  const printed = { stdout: [], stderr: [] };
  let unread = Buffer.from(stdin, "base64");
  for (const [name, chunks] of Object.entries(printed)) {
    Deno[name].writeSync = (bytes) => (chunks.push(bytes.slice()), bytes.length);
    Deno[name].isTerminal = () => false;
  }
  Deno.stdin.readSync = (buffer) => {
    const size = unread.copy(buffer);
    unread = unread.subarray(size);
    return size || null;
  };
  const before = Object.keys(env).map((name) => [name, Deno.env.get(name)]);
  for (const [name, value] of Object.entries(env)) Deno.env.set(name, value);
  Deno.chdir(cwd);
  const code = await main(args);
  Deno.chdir(home);
  for (const [name, value] of before) {
    if (value === undefined) Deno.env.delete(name);
    else Deno.env.set(name, value);
  }
  const [stdout, stderr] = Object.values(printed).map((chunks) => `${Buffer.concat(chunks)}`);
  writeAll(results, Buffer.from(`${JSON.stringify({ code, stdout, stderr })}\n`));
}
