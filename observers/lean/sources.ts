/** Copies a Lean project's sources, and digests exactly the bytes that were copied. */
import { emptyObject } from "../../core/json/value.ts";
import { sha256 } from "../../core/sha256.ts";

/** Whether a file was written by Lake or by crosscheck, so that it may come and go unnoticed. */
export function isByProduct(name: string, bytes: Uint8Array): boolean {
  if (name.endsWith(".observed.log")) return true;
  if (!name.endsWith(".json")) return false;
  const text = new TextDecoder().decode(bytes);
  if (name === "lake-manifest.json") return /"packages"\s*:\s*\[\s*\]/.test(text);
  return text === "" || text.includes('"artifact_sha256"');
}

/** Copies `project` into the empty folder `copy`. Gives the digest of each file by its path. */
export async function copySources(
  project: string,
  copy: string,
  signal: AbortSignal,
): Promise<Record<string, string>> {
  const manifest = emptyObject<string>();
  // Links are followed, so that the copy stands alone and a build cannot write through one.
  const visit = async (prefix: string, above: string[]): Promise<void> => {
    const real = await Deno.realPath(`${project}/${prefix}`);
    if (above.includes(real)) return;
    for await (const { name } of Deno.readDir(real)) {
      signal.throwIfAborted();
      if (name.startsWith(".") || name.endsWith("~")) continue;
      const path = prefix + name,
        from = `${project}/${path}`,
        { isDirectory, isFile, mode } = await Deno.stat(from);
      if (isDirectory) await visit(`${path}/`, [...above, real]);
      const bytes = isFile ? await Deno.readFile(from) : undefined;
      if (bytes === undefined || isByProduct(name, bytes)) continue;
      await Deno.mkdir(`${copy}/${prefix}`, { recursive: true });
      await Deno.writeFile(`${copy}/${path}`, bytes, { mode: (mode ?? 0) & 0o100 ? 0o700 : 0o600 });
      manifest[path] = sha256(bytes);
    }
  };
  await visit("", [await Deno.realPath(`${copy}/..`)]);
  return manifest;
}
