/** The `context` command. */
import { createHash } from "node:crypto";
import { parse } from "../../core/json/encoding.ts";
import { emptyObject, type Json, type JsonObject, without } from "../../core/json/value.ts";
import { digest, fileText } from "../../core/json/writer.ts";
import { checkContext, CONTEXT_SCHEMA } from "../../core/measure/context.ts";
import { Refusal, within } from "../../core/refusal.ts";
import { CannotRun, EXIT } from "../../host/exit.ts";
import { access } from "../../host/files.ts";
import { describeCheckout } from "../../host/checkout.ts";
import { describeMachine, runtimeVersion } from "../../host/machine.ts";
import { inform } from "../../host/terminal.ts";
import type { Command, Out } from "../command.ts";
import { readDocument } from "../../host/input.ts";
import { openSource } from "../sources.ts";
import { emit, outTo } from "../output.ts";

interface Options extends Out {
  input?: string[];
  param?: string[];
  runtime?: string[];
  dataset?: string;
  model?: string;
  source?: string;
  retrieval?: boolean;
}

/** The values of a repeated `--option NAME=VALUE`, by name. `bare` fills in for a name alone. */
function named(
  options: Options,
  option: "input" | "param" | "runtime",
  what: string,
  bare?: (name: string) => string,
): Record<string, string> {
  const values = emptyObject<string>();
  for (const word of options[option] ?? []) {
    const [, name = "", given] = /^([^=]*)(?:=(.*))?$/s.exec(word)!;
    const value = name.trim() && (given ?? bare?.(name));
    if (!value) throw new CannotRun(`--${option} takes NAME=${what}, not ${word}`);
    if (name in values) throw new CannotRun(`--${option} ${name} is given twice`);
    values[name] = value;
  }
  return values;
}

/** JSON where the text is JSON, and otherwise the text, unless it was plainly meant as JSON. */
function parameter(name: string, text: string): Json {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!/^\s*[[{"]/.test(text)) return text;
    throw new CannotRun(`--param ${name} starts like JSON, but: ${error.message}`);
  }
}

function inputDigest(path: string): string {
  if (/\.json$/i.test(path)) {
    const bytes = readDocument(path);
    return within(path, () => digest(parse(bytes)));
  }
  const source = openSource(path), hash = createHash("sha256");
  if (source.folder) throw new CannotRun(`cannot read ${path}: it is a folder. Name its files`);
  source.feed({ push: (chunk: Uint8Array): void => void hash.update(chunk) });
  return hash.digest("hex");
}

function checkRetrievalOptions(options: Options, inputs: Record<string, string>): void {
  const missing = [
    ...["corpus", "queries", "qrels"].filter((name) => !(name in inputs))
      .map((name) => `--input ${name}=FILE`),
    ...["dataset", "model", "param"].filter((name) => !(name in options)).map((name) =>
      `--${name}`
    ),
  ];
  if (missing.length > 0) throw new CannotRun(`--retrieval also needs ${missing.join(", ")}`);
}

/** The unmarked kind, which keeps Python's version with the machine and must have a source. */
function unmarked(context: JsonObject, runtimes: Record<string, string>): JsonObject {
  if (context.source === undefined) {
    throw new CannotRun("--retrieval needs a commit. Name the harness's checkout with --source");
  }
  const python = runtimes.python ?? runtimeVersion("python"), others = without(runtimes, "python");
  return {
    ...without(context, "schema"),
    machine: { ...context.machine as JsonObject, python },
    runtimes: Object.keys(others).length > 0 ? others : undefined,
  };
}

async function checkoutOf(folder: string): Promise<JsonObject | undefined> {
  if (!access("read", folder, () => Deno.statSync(folder)).isDirectory) {
    throw new CannotRun(`--source ${folder} is not a folder`);
  }
  const { source, warning } = await describeCheckout(folder);
  if (warning !== undefined) inform(`Warning: ${warning}`);
  return source;
}

export const command: Command<Options> = {
  about: "Describe this machine, the inputs and the source commit, as the context of a run.",
  operands: [0, 0],
  parameters: {
    input: {
      kind: "list",
      value: "NAME=FILE",
      help: "record a digest: of the canonical form for .json, else of the bytes",
    },
    param: {
      kind: "list",
      value: "NAME=VALUE",
      help: "a JSON value where it is one (2 and 2.0 differ), otherwise text",
    },
    runtime: {
      kind: "list",
      value: "NAME[=VERSION]",
      help: "python, node and deno need no VERSION",
    },
    dataset: { kind: "text", value: "REVISION", help: "the name and version of the data" },
    model: { kind: "text", value: "REVISION", help: "the name and version of what is measured" },
    source: { kind: "text", value: "DIR", help: "the harness's git checkout; . by default" },
    retrieval: { kind: "switch", help: "write the unmarked kind, which Python's package reads" },
    out: outTo("the context"),
  },
  epilogue: `It needs Deno's flags -RS --allow-run, and -W for --out.

Examples:
  deno run -RS --allow-run cli.ts context --runtime deno --param top_k=10
  deno run -RWS --allow-run cli.ts context --input prompts=prompts.txt --out context.json`,
  reads: (_, options) => Object.values(named(options, "input", "FILE")),
  async run(_, options): Promise<number> {
    const inputs = named(options, "input", "FILE");
    if (options.retrieval) checkRetrievalOptions(options, inputs);
    const parameters = emptyObject(), hashes = emptyObject();
    for (const [name, text] of Object.entries(named(options, "param", "VALUE"))) {
      parameters[name] = parameter(name, text);
    }
    const runtimes = named(options, "runtime", "VERSION", runtimeVersion);
    const marked: JsonObject = {
      schema: CONTEXT_SCHEMA,
      machine: describeMachine(),
      runtimes,
      input_hashes: hashes,
      parameters,
      dataset_revision: options.dataset,
      model_revision: options.model,
      source: await checkoutOf(options.source ?? "."),
    };
    const context = options.retrieval ? unmarked(marked, runtimes) : marked;
    for (const [name, path] of Object.entries(inputs)) hashes[name] = inputDigest(path);
    try {
      checkContext(context);
    } catch (error) {
      throw error instanceof Refusal ? new CannotRun(error.message) : error;
    }
    emit(fileText(context), options.out);
    return EXIT.done;
  },
};
