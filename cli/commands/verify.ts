/** The `verify` command. */
import { WHOLE_HASH } from "../../api/pin.ts";
import type { Source } from "../../api/read/source.ts";
import { VERIFY, type VerifyOptions } from "../../api/verify.ts";
import { finishAsync } from "../../api/work.ts";
import { textOf } from "../../core/json/encoding.ts";
import type { Audited, Broken, Intact } from "../../core/verdict/intact.ts";
import { BadUsage, CannotRun, EXIT } from "../../host/exit.ts";
import { readChunks, readDocument } from "../../host/input.ts";
import { inform, print, wantsColour } from "../../host/terminal.ts";
import { auditSummary, auditText, intactJson, intactText } from "../../report/intact.ts";
import { type Command, commandFor } from "../command.ts";
import { openSource } from "../sources.ts";

type Options = VerifyOptions & { format?: string };

/** The audit of a folder, unless all that it holds is one chain, or nothing. */
async function auditOf(
  path: string,
  { folder }: Source,
  asChain: Intact | Broken,
): Promise<Audited | undefined> {
  const paths = folder?.paths().map((inner) => `${path.replace(/\/+$/, "")}/${inner}`) ?? [];
  if (paths.length === 0 || (asChain.valid && !folder!.paths().some((it) => it.includes("/")))) {
    return undefined;
  }
  const { audit } = await import("../../api/audit.ts");
  const found = await finishAsync(
    audit(paths, (file, sink) => readChunks(file, (it) => sink.push(it))),
  );
  const [only, second] = found.documents;
  return only === undefined || (second === undefined && asChain.valid) ? undefined : found;
}

/** Prints what is at `path`, and gives whether it is intact. */
async function verifyPath(path: string, { format, ...options }: Options): Promise<boolean> {
  const source = openSource(path), result = await finishAsync(VERIFY.run([source], options));
  const isPinned = Object.keys(options).length > 0;
  const found = !(isPinned && result.valid) && await auditOf(path, source, result);
  // A pin or a key is for one document, which may lie beside its signature.
  if (isPinned && found && found.valid && !found.documents[0]!.files) {
    const [only, second] = found.documents;
    if (second) throw new CannotRun(`${path} holds several documents: name the one to check`);
    return await verifyPath(only!.path, { format, ...options });
  }
  const audit = !isPinned && found;
  if (format !== "json") {
    print(audit ? auditText(audit, wantsColour()) : intactText(result, source.name, wantsColour()));
  } else if (audit) {
    print(audit.documents.map((document) => intactJson(document)).join(""));
    for (const line of auditSummary(audit, false)) inform(line);
  } else print(intactJson(result, path));
  return (audit || result).valid;
}

/** A hash stands for itself, and anything else for the signature in that file. */
function olderChain(given: string | undefined): { extends?: string } {
  if (given === undefined) return {};
  if (/^[0-9a-f]+$/i.test(given) && !WHOLE_HASH.test(given)) {
    throw new BadUsage("--extends must be a whole hash of 64 hex digits");
  }
  return { extends: WHOLE_HASH.test(given) ? given : textOf(readDocument(given)) };
}

export const command: Command<Options> = {
  ...commandFor(VERIFY),
  operands: [1, Infinity],
  parameters: {
    ...VERIFY.parameters,
    format: {
      kind: "text",
      value: "FORMAT",
      choices: ["text", "json"],
      help: "json is one line for each document",
    },
  },
  epilogue:
    `A path is a file, a folder, or - for standard input. A folder whose files chain in order is one
chain. In any other, each document is checked, to any depth.

Examples:
  deno run -R cli.ts verify examples/a.synthetic.json examples/lean-receipt.synthetic.json
  deno run -R cli.ts verify receipts/ --expect "$TERMINAL"
  deno run -R cli.ts verify history.jsonl --extends "$LAST_MONTH"

Exits 0 if all are intact, 5 if any is not, and otherwise 2 if any could not be read.`,
  async run(paths, options): Promise<number> {
    const json = options.format === "json", older = olderChain(options.extends);
    let exit = EXIT.done;
    for (const path of paths) {
      try {
        if (!await verifyPath(path, { ...options, ...older })) exit = EXIT.INVALID;
      } catch (error) {
        if (!(error instanceof CannotRun)) throw error;
        inform(`error: ${error.message}`);
        if (json) print(intactJson({ valid: false, kind: "unknown", reason: error.message }, path));
        exit ||= EXIT.cannotRun;
      }
    }
    return exit;
  },
};
