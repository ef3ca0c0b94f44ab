/** What a tree of the project offers its users, as a set of names. */
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { createHandler } from "../../server/mod.ts";

type Members<T = unknown> = Record<string, T>;

interface Schema {
  enum?: string[];
  properties?: Members;
}

interface Operation {
  parameters?: { name: string; in: string; schema?: Schema }[];
  requestBody?: { content: Members<{ schema: Schema }> };
  responses: Members<{ content?: Members }>;
}

/** What a program prints. It rejects if the program fails. */
export async function output(cwd: string, program: string, ...args: string[]): Promise<string> {
  const ran = await new Deno.Command(program, { args, cwd, env: { NO_COLOR: "1" } }).output();
  const decoder = new TextDecoder();
  if (!ran.success) throw new Error(`${program} ${args.join(" ")}: ${decoder.decode(ran.stderr)}`);
  return decoder.decode(ran.stdout);
}

function load<T = Members>(root: string, path: string): Promise<T> {
  return import(pathToFileURL(join(root, path)).href);
}

/** The values as the runtime sees them, and the types too as `deno doc` does. */
async function* exported(root: string, path: string): AsyncGenerator<string> {
  for (const [name, value] of Object.entries(await load(root, path))) {
    yield `${path} exports the ${typeof value} ${name}`;
  }
  const { nodes }: { nodes: Members<{ symbols: { name: string }[] }> } = JSON.parse(
    await output(root, Deno.execPath(), "doc", "--json", path),
  );
  for (const { name } of Object.values(nodes).flatMap(({ symbols }) => symbols)) {
    yield `${path} exports ${name}`;
  }
}

async function* commands(root: string): AsyncGenerator<string> {
  const help = (...words: string[]): Promise<string> =>
    output(root, Deno.execPath(), "run", "-A", ...words, "--help");
  const listed = (await help("cli.ts")).matchAll(/^ {2}(?!deno )([a-z]+(?: [a-z]+)?)\b/gm);
  const all = [...listed].map(([, name]) => `cli.ts ${name}`);
  for (const command of [...all, "server/main.ts"]) {
    yield command;
    for (const [flag] of (await help(...command.split(" "))).matchAll(/--(?!help)[a-z][a-z-]*/g)) {
      yield `${command} ${flag}`;
    }
  }
}

function* operationParts(
  { parameters = [], requestBody, responses }: Operation,
): Generator<string> {
  for (const { name, in: place, schema } of parameters) {
    yield `${place} ${name}`;
    for (const value of schema?.enum ?? []) yield `${place} ${name}=${value}`;
  }
  for (const [type, { schema }] of Object.entries(requestBody?.content ?? {})) {
    yield `body ${type}`;
    for (const field of Object.keys(schema.properties ?? {})) yield `body ${type} field ${field}`;
  }
  for (const [status, { content = {} }] of Object.entries(responses)) {
    yield `answer ${status}`;
    for (const type of Object.keys(content)) yield `answer ${status} ${type}`;
  }
}

async function* routes(root: string): AsyncGenerator<string> {
  const server = await load<{ createHandler: typeof createHandler }>(root, "server/mod.ts");
  const response = await server.createHandler()(new Request("http://localhost/openapi.json"));
  const { paths }: { paths: Members<Members<Operation>> } = await response.json();
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, operation] of Object.entries(methods)) {
      for (const part of operationParts(operation)) yield `${method.toUpperCase()} ${path} ${part}`;
    }
  }
}

export async function surface(root: string): Promise<Set<string>> {
  const parts = [
    exported(root, "mod.ts"),
    exported(root, "server/mod.ts"),
    commands(root),
    routes(root),
  ];
  return new Set((await Promise.all(parts.map((part) => Array.fromAsync(part)))).flat());
}
