/** The tolerance field, in which a bare number is a percentage. */

/** What to send for the `typed` text and how it was read, or what is wrong with it. */
export function readPercentage(typed: string): { sent?: string; said: string; wrong?: true } {
  const text = typed.trim();
  if (text === "") return { said: "By default 1% for scores, 5% for timings" };
  const [, digits, unit] = /^(\d+\.?\d*|\d*[.,]\d+)\s*([%x×]?)$/i.exec(text) ?? [];
  if (digits === undefined) {
    return { said: "Give a percentage such as 0.5, or a ratio such as 1.2x", wrong: true };
  }
  const number = digits.replace(",", ".").replace(/^\./, "0.").replace(/\.$/, "");
  if (unit === "" || unit === "%") {
    return Number(number) < 100
      ? { sent: `${number}%`, said: `Values within ${number}% agree` }
      : { said: "Give less than 100, or a ratio such as 2x", wrong: true };
  }
  return Number(number) >= 1
    ? { sent: `${number}x`, said: `Values within ${number}× of each other agree` }
    : { said: "A ratio is 1x or more", wrong: true };
}
