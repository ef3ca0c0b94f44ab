/** The files that lie beside a Lean record. */
import { readWhole } from "./input.ts";

export function besideRecord(path: string): { details: string; log: string } {
  const stem = path.replace(/\.json$/i, "");
  return { details: `${stem}.details.json`, log: `${stem}.observed.log` };
}

/** They only add names to an explanation, so any that cannot be read are done without. */
export function readDetailsBeside(path: string): Promise<Uint8Array | undefined> {
  return readWhole(besideRecord(path).details).catch(() => undefined);
}
