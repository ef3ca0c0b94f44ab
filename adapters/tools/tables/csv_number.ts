/** Numbers as spreadsheets of any locale write them. */
import { isUnit } from "../../../core/measure/units.ts";

export type Mark = "." | ",";

export interface Cell {
  /** NaN where the cell says that there is no value. If `doubt` is set, read with a decimal mark. */
  value: number;
  /** A unit or a percent sign after the digits. */
  unit?: string;
  /** The decimal mark that this spelling proves. */
  proves?: Mark;
  /** The mark of a spelling such as `1,234`, which may be either decimal or for thousands. */
  doubt?: Mark;
}

const PLAIN = /^-?\d+(?:\.\d+)?$/;
const PARTS = /^([-+]?)([\d.,](?:[\d.,'’\s]*[\d.,])?)(e[-+]?\d+)?\s*([\p{L}%].*)?$/iu;
const DOUBTFUL = /^-?[1-9]\d{0,2}[.,]\d{3}$/;
const NO_VALUE = /^(?:\P{Nd}*|#.*|Err:\d+|-?1\.#[A-Z]+\d*)$/u;

/** Digits in groups of three, or of two before the last three as in India, and then decimals. */
const SPELLED: Record<Mark, RegExp> = {
  ".": /^(\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?$/,
  ",": /^(\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,(\d*))?$/,
};

/** Reads a cell of the value column. Gives nothing if it has digits and is not a number. */
export function readCell(text: string): Cell | undefined {
  if (PLAIN.test(text)) {
    const value = Number(text), point = text.indexOf(".");
    if (point < 0) return { value };
    const doubtful = text.length - point === 4 && DOUBTFUL.test(text);
    return doubtful ? { value, doubt: "." } : { value, proves: "." };
  }
  if (NO_VALUE.test(text)) return { value: NaN };
  if (text.length > 400) return undefined;
  const [, sign, digits, exponent = "", unit] = PARTS.exec(
    text.replace(/^="(.*)"$|^'/, "$1").replace(/^\((.*)\)$/, "-$1").replace(/[−–]/g, "-"),
  ) ?? [];
  if (digits === undefined || (unit !== undefined && !isUnit(unit))) return undefined;
  if (exponent === "" && DOUBTFUL.test(digits)) {
    const doubt = digits.includes(".") ? "." : ",";
    return { value: Number(sign + digits.replace(",", ".")), unit, doubt };
  }
  // Before an exponent, a lone mark is a decimal one.
  const marks: Mark[] = exponent !== "" && !digits.includes(".") ? [",", "."] : [".", ","];
  for (const mark of marks) {
    const [, whole, decimals = ""] = SPELLED[mark].exec(digits) ?? [];
    if (whole === undefined || whole + decimals === "") continue;
    const value = Number(`${sign}${whole.replace(/\D/g, "")}.${decimals}${exponent}`);
    return { value, unit, proves: /[.,]/.test(digits) ? mark : undefined };
  }
  return undefined;
}

export function isNumeric(text: string | undefined): boolean {
  return !Number.isNaN(readCell(text ?? "")?.value ?? NaN);
}

/** Splits `0.91 ± 0.02` into its value and its spread. */
export function splitSpread(text: string): [value: string, spread?: string] {
  const [value, spread] = text.split(/±|\+\/-/, 2).map((part) => part.trim());
  if (!isNumeric(spread) || !isNumeric(value)) return [text];
  const { unit } = readCell(spread!)!;
  return [unit && !readCell(value!)!.unit ? `${value} ${unit}` : value!, spread];
}
