import { keygen } from "../../api/sign.ts";
import { toBytes } from "../../core/json/encoding.ts";
import { CannotRun, EXIT } from "../../host/exit.ts";
import { access } from "../../host/files.ts";
import { inform, writeAll } from "../../host/terminal.ts";
import type { Arguments, Command } from "../command.ts";

interface NewFile {
  path: string;
  text: string;
  mode: number;
}

/** Creates all of `files`, or none. Nothing that exists is opened, not even through a link. */
function createAll(files: NewFile[]): void {
  const created: string[] = [];
  try {
    for (const { path, text, mode } of files) {
      access("write", path, () => {
        const file = Deno.openSync(path, { write: true, createNew: true, mode });
        created.push(path);
        try {
          writeAll(file, toBytes(text));
          file.syncSync();
        } finally {
          file.close();
        }
      });
    }
  } catch (error) {
    for (const path of created) access("write", path, () => Deno.removeSync(path));
    throw error;
  }
}

export const command: Command = {
  help: `Make an Ed25519 key for signing.

Usage: keygen NAME

Writes the private key to NAME.pem, which only you can read, and the public key to NAME.pub.pem.
Neither is ever overwritten. Keep the first secret, and give the second to those who verify.

Example:
  deno run -RW cli.ts keygen lab
`,
  operands: [1, 1],
  options: {},
  run(args: Arguments): number {
    const name = args.operands[0]!;
    if (name === "-" || /(^|[\\/])\.{0,2}$/.test(name)) {
      throw new CannotRun(`keygen needs a name for its two files, such as keys/lab, not ${name}`);
    }
    if (/\.pub$/i.test(name)) {
      throw new CannotRun(`the private key ${name}.pem would look public. Leave out .pub`);
    }
    const { privateKey, publicKey, fingerprint } = keygen();
    createAll([
      { path: `${name}.pem`, text: privateKey, mode: 0o600 },
      { path: `${name}.pub.pem`, text: publicKey, mode: 0o644 },
    ]);
    inform(`Wrote the private key ${name}.pem (keep it secret) and the public key ${name}.pub.pem`);
    inform(`Fingerprint ${fingerprint}`);
    return EXIT.done;
  },
};
