export const ranking = (words) => new Map([...words].sort().reverse().map((w) => [w, w.length]));
export const wrap = (_text) => new Error("cannot parse", { cause: "unknown" });
export function check(text) {
  if (!text) throw Object.assign(new Error("bad input"), { code: "OTHER" });
  return text;
}
