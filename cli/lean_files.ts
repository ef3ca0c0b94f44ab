/** The files that lie beside a Lean record. */

export function besideRecord(path: string): { details: string; log: string } {
  const stem = path.replace(/\.json$/i, "");
  return { details: `${stem}.details.json`, log: `${stem}.observed.log` };
}
