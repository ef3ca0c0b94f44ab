/** A folder that holds no chain, but a tool's files. */
import { folderText } from "../../adapters/tools/folder.ts";
import { decodeText } from "../../adapters/tools/parse.ts";
import { TOOLS } from "../../adapters/tools/table.ts";
import { checkDocumentSize, toBytes, toUtf8 } from "../../core/json/encoding.ts";
import { within } from "../../core/refusal.ts";
import type { Source } from "./source.ts";

/** What a tool reads of its own folder, or else the files at the top, which are a run each. */
function wanted(paths: string[]): string[] {
  for (const { paths: pattern } of TOOLS) {
    const found = pattern ? paths.filter((path) => pattern.test(path)) : [];
    if (found.length > 0) return found;
  }
  return paths.filter((path) => !path.includes("/") && !/^readme|\.md$/i.test(path));
}

/** The folder as the bytes of one document, or nothing if no file in it is wanted. */
export function folderBytes(folder: NonNullable<Source["folder"]>): Uint8Array | undefined {
  let size = 0;
  const files = wanted(folder.paths()).map((path): [string, string] => {
    const bytes = folder.read(path);
    checkDocumentSize(size += bytes.length);
    return [path, decodeText(within(path, () => toUtf8(bytes)))];
  });
  return files.length === 0 ? undefined : toBytes(folderText(files));
}
