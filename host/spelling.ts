/** What a mistyped word was probably meant to be. */

/** Whether one letter added, dropped or changed, or two neighbours swapped, turns `a` into `b`. */
function oneSlipApart(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const restAgrees = (inA: number, inB: number): boolean => a.slice(at + inA) === b.slice(at + inB);
  return restAgrees(1, 0) || restAgrees(0, 1) || restAgrees(1, 1) ||
    (a[at] === b[at + 1] && a[at + 1] === b[at] && restAgrees(2, 2));
}

/** The one of `names` that `typed` misspells, cuts short or spells out, if only one fits. */
export function meant(typed: string, names: string[]): string | undefined {
  const slips = names.filter((name) => oneSlipApart(typed, name));
  const fits = slips.length > 0
    ? slips
    : names.filter((name) => name.startsWith(typed) || typed.startsWith(name));
  return fits.length === 1 ? fits[0] : undefined;
}
