/** The `sign` command. */
import { signSource } from "../../api/sign.ts";
import { finishAsync } from "../../api/work.ts";
import type { Input } from "../../core/json/encoding.ts";
import { MIB } from "../../core/limits.ts";
import { holdsPrivateKey } from "../../core/signature/keys.ts";
import { count } from "../../core/wording.ts";
import { CannotRun, EXIT } from "../../host/exit.ts";
import { access, folderOf, statIfPresent } from "../../host/files.ts";
import { inform } from "../../host/terminal.ts";
import type { Command, Out } from "../command.ts";
import { openSource, type PathSource } from "../sources.ts";
import { emit, isFile, outTo } from "../output.ts";

/** Refuses a place for the signature where it would destroy a key or break what it signs. */
function checkPlace(out: string, source: PathSource): void {
  const existing = statIfPresent(out);
  if (
    existing?.isFile && existing.size <= MIB &&
    holdsPrivateKey(access("read", out, () => Deno.readTextFileSync(out)))
  ) throw new CannotRun(`--out ${out} would overwrite a private key. Name another file`);
  if (!source.folder) return;
  const real = (path: string): string => access("read", path, () => Deno.realPathSync(path));
  const parent = folderOf(out);
  if (statIfPresent(parent) && real(parent) === real(source.name)) {
    throw new CannotRun(`--out ${out} is inside the folder being signed. Name a file beside it`);
  }
}

export const command: Command<Out & { key?: Input }> = {
  about: "Verify a document and, if it is intact, sign its kind, its hash and a chain's length.",
  operands: [1, 1],
  parameters: {
    key: {
      kind: "document",
      value: "PRIVATE.pem",
      help: "an Ed25519 private key in PEM, from keygen or OpenSSL; - for standard input",
    },
    out: outTo("the signature, a DSSE envelope,"),
  },
  epilogue: `PATH is a file, a folder of receipt files that chain in order, or - for standard input.

Example:
  deno run -RW cli.ts sign examples/a.synthetic.json --key lab.pem --out a.sig.json
  deno run -R cli.ts verify examples/a.synthetic.json --signature a.sig.json --key lab.pub.pem

Exits 0 if it signed, 5 if the document or the key was refused, and 2 if it could not run.`,
  async run([path], { key, out }): Promise<number> {
    if (key === undefined) throw new CannotRun("sign needs --key PRIVATE.pem. keygen makes one");
    const source = openSource(path!);
    if (isFile(out)) checkPlace(out, source);
    const { subject, text, fingerprint } = await finishAsync(signSource(source, key));
    emit(text, out);
    const what = subject.length === undefined
      ? `${subject.kind}, hash`
      : `${subject.kind} chain of ${count(subject.length, "receipt")}, terminal`;
    inform(`Signed ${source.name}: ${what} ${subject.hash}`);
    inform(`Key ${fingerprint}`);
    return EXIT.done;
  },
};
