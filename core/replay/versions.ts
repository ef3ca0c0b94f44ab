/** Whether a version is the one, or in the range, that an entry of the corpus holds for. */

const BOUND = /^(<=|>=|==|!=|<|>) *(\d+(?:\.\d+)*)$/;

const boundsOf = (range: string) => range.split(",").map((bound) => BOUND.exec(bound.trim()));

/** Such as `>=1.12,<2`. */
export function isRange(text: string): boolean {
  return boundsOf(text).every(Boolean);
}

/** Only the numbers that a version starts with count, so `2.0.0rc1` is 2. */
export function satisfies(version: string | undefined, wanted: string): boolean {
  if (version === wanted) return true;
  const numbers = /\d+(\.\d+)*/.exec(version ?? "")?.[0].split(".");
  return numbers !== undefined && isRange(wanted) && boundsOf(wanted).every((bound) => {
    const [, operator, text] = bound!, limit = text!.split(".");
    const gap = [...numbers, ...limit].map((_, at) => +(numbers[at] ?? 0) - +(limit[at] ?? 0))
      .find(Boolean) ?? 0;
    if (operator === "!=") return gap !== 0;
    return operator!.includes(gap === 0 ? "=" : gap < 0 ? "<" : ">");
  });
}
