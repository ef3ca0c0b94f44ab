/** The `seal` command. */
import { seal, type SealedChain } from "../../api/seal.ts";
import { detectEncoding, parse } from "../../core/json/encoding.ts";
import type { Json } from "../../core/json/value.ts";
import { canonicalText } from "../../core/json/writer.ts";
import { Refusal } from "../../core/refusal.ts";
import { count } from "../../core/wording.ts";
import { CannotRun, EXIT } from "../../host/exit.ts";
import { updateFile } from "../../host/locked_update.ts";
import { inform } from "../../host/terminal.ts";
import type { Command, Out } from "../command.ts";
import { readDocument } from "../../host/input.ts";
import { emit, isFile, warn } from "../output.ts";

/** `text` in the encoding of `original`, with a byte order mark if that had one. */
function encodeLike(original: Uint8Array, text: string): Uint8Array {
  const marked = original[0]! >= 0xef ? `\ufeff${text}` : text, encoding = detectEncoding(original);
  if (encoding === "utf-8") return new TextEncoder().encode(marked);
  const view = new DataView(new ArrayBuffer(2 * marked.length));
  for (let at = 0; at < marked.length; at++) {
    view.setUint16(2 * at, marked.charCodeAt(at), encoding === "utf-16le");
  }
  return new Uint8Array(view.buffer);
}

function sealOrRefuse(payload: Uint8Array, place: string, append?: Uint8Array): SealedChain {
  const result = seal(payload, { append });
  if (result.valid) return result;
  throw new Refusal(`${place}: ${result.reason}`, result.hint);
}

function append(payload: Uint8Array, name: string, chain: string): SealedChain {
  let sealed: SealedChain;
  updateFile(chain, (exists) => {
    const original = exists ? readDocument(chain) : undefined;
    sealed = sealOrRefuse(payload, `${name} onto ${chain}`, original);
    if (!exists && /\.(jsonl|ndjson)$/i.test(chain)) sealed.text = asLines(sealed.text);
    return encodeLike(original ?? new Uint8Array(), sealed.text);
  });
  return sealed!;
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
