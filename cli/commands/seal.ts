/** The `seal` command. */
import { seal, type SealedChain } from "../../api/seal.ts";
import { parse } from "../../core/json/encoding.ts";
import type { Json } from "../../core/json/value.ts";
import { canonicalText } from "../../core/json/writer.ts";
import { Refusal } from "../../core/refusal.ts";
import { count } from "../../core/wording.ts";
import { CannotRun, EXIT } from "../../host/exit.ts";
import { inform } from "../../host/terminal.ts";
import { extendFile } from "../chain_file.ts";
import type { Command, Out } from "../command.ts";
import { readDocument } from "../../host/input.ts";
import { emit, isFile, warn } from "../output.ts";

function sealOrRefuse(payload: Uint8Array, place: string, append?: Uint8Array): SealedChain {
  const result = seal(payload, { append });
  if (result.valid) return result;
  throw new Refusal(`${place}: ${result.reason}`, result.hint);
}

function append(payload: Uint8Array, name: string, chain: string): SealedChain {
  return extendFile(chain, (original) => {
    const sealed = sealOrRefuse(payload, `${name} onto ${chain}`, original);
    return original || !/\.(jsonl|ndjson)$/i.test(chain)
      ? sealed
      : { ...sealed, text: asLines(sealed.text) };
  });
}

function asLines(chain: string): string {
  return (parse(chain) as Json[]).map((receipt) => canonicalText(receipt) + "\n").join("");
}

export const command: Command<Out & { append?: string }> = {
  about: "Start a chain from a payload, or add the payload to the end of one.",
  operands: [1, 1],
  parameters: {
    append: {
      kind: "text",
      value: "CHAIN",
      help:
        "verify CHAIN and extend it in place, or start it if it does not exist; safe against crashes and against other writers",
    },
    out: { kind: "text", help: "write a new chain to FILE, which must not exist" },
  },
  epilogue: `PAYLOAD holds a JSON object, or several in an array or one per line.

Examples:
  deno run -R cli.ts seal examples/payload.synthetic.json
  my-benchmark | deno run -RW cli.ts seal - --append runs.jsonl`,
  run([name = ""], { append: chain, out }): number {
    if (chain !== undefined && (out !== undefined || chain === "-")) {
      throw new CannotRun("--append changes a file in place, so it takes neither - nor --out");
    }
    const payload = readDocument(name), place = chain ?? (isFile(out) ? out : "a chain");
    const sealed = chain === undefined ? sealOrRefuse(payload, name) : append(payload, name, chain);
    if (chain === undefined) emit(sealed.text, out, { createNew: true });
    inform(`Sealed ${place}: ${count(sealed.length, "receipt")}, terminal ${sealed.terminal}`);
    warn(sealed.warnings);
    return EXIT.done;
  },
};
