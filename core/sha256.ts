/** SHA-256 as lowercase hex. */
import { createHash } from "node:crypto";

/** The digest of bytes, or of text as UTF-8. */
export function sha256(data: Uint8Array | string): string {
  return createHash("sha256").update(data).digest("hex");
}
