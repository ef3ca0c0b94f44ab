/**
 * The parts of a `multipart/form-data` body (RFC 7578), as views of its bytes.
 *
 * `Request.formData()` is not used: Deno's cuts a file name at `=` or `;`, and it copies and decodes
 * every part while other requests wait.
 */
import { Buffer } from "node:buffer";
import { Problem } from "./problem.ts";

export interface BodyPart {
  name: string;
  fileName?: string;
  bytes: Uint8Array;
}

const MAX_HEADER_BYTES = 16 * 1024;

function malformed(why: string): Problem {
  return new Problem(400, `The multipart body is malformed: ${why}.`);
}

/** The `name=value` and `name="value"` parameters of a header. */
function parameters(header: string): Map<string, string> {
  const found = header.matchAll(/;\s*([\w*]+)=(?:"([^"]*)"|([^;\s]*))/g);
  return new Map(
    [...found].map(([, name, quoted, bare]) => [name!.toLowerCase(), quoted ?? bare!]),
  );
}

function readPart(part: Buffer): BodyPart {
  const end = part.subarray(0, MAX_HEADER_BYTES).indexOf("\r\n\r\n");
  if (end < 0) throw malformed("a part's headers do not end");
  const found = parameters(
    /^content-disposition:.*/im.exec(part.toString("utf8", 0, end))?.[0] ?? "",
  );
  const name = found.get("name");
  if (name === undefined) throw malformed("a part has no name");
  const bytes = new Uint8Array(part.buffer, part.byteOffset + end + 4, part.length - end - 4);
  return { name, fileName: found.get("filename")?.replaceAll("%22", '"'), bytes };
}

export function* multipartParts(bytes: Uint8Array, contentType: string): Generator<BodyPart> {
  const boundary = parameters(contentType).get("boundary");
  if (!boundary) throw malformed("its content type names no boundary");
  const body = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
    mark = Buffer.from(`\r\n--${boundary}`);
  const first = body.indexOf(mark.subarray(2));
  if (first < 0) throw malformed("its boundary never appears");
  for (let at = first + mark.length - 2; body[at] !== 0x2d || body[at + 1] !== 0x2d;) {
    const next = body.indexOf(mark, at);
    if (next < 0) throw malformed("it is cut short");
    yield readPart(body.subarray(at, next));
    at = next + mark.length;
  }
}
