/** The `keygen` command. */
import { keygen } from "../../api/sign.ts";
import { toBytes } from "../../core/json/encoding.ts";
import { writeWhole } from "../../host/atomic.ts";
import { CannotRun, EXIT } from "../../host/exit.ts";
import { inform } from "../../host/terminal.ts";
import type { Command } from "../command.ts";

export const command: Command<object> = {
  about: "Make an Ed25519 key for signing.",
  operands: [1, 1],
  parameters: {},
  epilogue:
    `Writes the private key to NAME.pem, which only you can read, and the public key to NAME.pub.pem.
Neither is ever overwritten. Keep the first secret, and give the second to those who verify.

Example:
  deno run -RW cli.ts keygen lab`,
  run([name = ""]): number {
    if (name === "-" || /(^|[\\/])\.{0,2}$/.test(name)) {
      throw new CannotRun(`keygen needs a name for its two files, such as keys/lab, not ${name}`);
    }
    if (/\.pub$/i.test(name)) {
      throw new CannotRun(`the private key ${name}.pem would look public. Leave out .pub`);
    }
    const { privateKey, publicKey, fingerprint } = keygen();
    writeWhole(`${name}.pem`, toBytes(privateKey), { createNew: true, mode: 0o600 });
    try {
      writeWhole(`${name}.pub.pem`, toBytes(publicKey), { createNew: true, mode: 0o644 });
    } catch (error) {
      Deno.removeSync(`${name}.pem`);
      throw error;
    }
    inform(`Wrote the private key ${name}.pem (keep it secret) and the public key ${name}.pub.pem`);
    inform(`Fingerprint ${fingerprint}`);
    return EXIT.done;
  },
};
