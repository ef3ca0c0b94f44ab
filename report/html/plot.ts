/**
 * One delta against its tolerance band. The unit is the row's own tolerance, so bands line up however
 * tolerances differ. The scale is linear inside the band and logarithmic outside it.
 */
import type { MetricRow } from "../../core/verdict/explanation.ts";
import type { Verdict } from "../../core/verdict/verdict.ts";

/** Distances from the centre, as percentages of the width. */
const BAND = 20, EDGE = 46;
/** How many tolerances away the edge is. */
const REACH = 100;

export const PLOT_TITLE = "delta against tolerance";

export const PLOT_KEY = "The band is each row’s own tolerance, either side of zero. Outside it " +
  `the scale is logarithmic, and an arrow is more than ${REACH} tolerances away.`;

export const UNSIGNED_KEY = "Two marks stand for a delta whose sign is not known.";

export const WHISKER_KEY = "A whisker is the confidence interval.";

const MARKS: Record<Verdict, string> = {
  CONSISTENT: '<circle r="4.5"/>',
  DIVERGENT: '<path d="M0-6 6 0 0 6-6 0z"/>',
  INCOMPARABLE: '<path class="hollow" d="M-4-4h8v8h-8z"/>',
  INVALID: '<path class="hollow" d="M0-5 5 4H-5z"/>',
};

function place(share: number, tolerance: number): { x: string; beyond: boolean } {
  const ratio = share === 0 ? 0 : Math.abs(share) / tolerance, beyond = !(ratio <= REACH);
  const distance = beyond
    ? EDGE
    : ratio <= 1
    ? BAND * ratio
    : BAND + (EDGE - BAND) * Math.log(ratio) / Math.log(REACH);
  return { x: `${Number((50 + (share < 0 ? -distance : distance)).toFixed(1))}%`, beyond };
}

function whisker(interval: [number, number], tolerance: number): string {
  const ends = interval.map((share) => place(share, tolerance));
  const caps = ends.filter(({ beyond }) => !beyond)
    .map(({ x }) => `<line x1="${x}" x2="${x}" y1="7" y2="17"/>`).join("");
  const [from, to] = ends.map(({ x }) => x);
  return `<g class="whisker"><line x1="${from}" x2="${to}" y1="12" y2="12"/>${caps}</g>`;
}

/** The plot repeats numbers that stand beside it, so it is hidden from screen readers. */
export function plot({ a, delta, tolerance, interval, verdict }: MetricRow): string {
  if (Number.isNaN(delta)) return "";
  // A receipt without the values keeps only the size of a delta, which may lie on either side.
  const marks = (Number.isNaN(a) && delta > 0 ? [-delta, delta] : [delta]).map((share) => {
    const { x, beyond } = place(share, tolerance);
    const arrow = `<path d="${share < 0 ? "M-6 0 5-6V6z" : "M6 0-5-6V6z"}"/>`;
    return `<svg class="mark" x="${x}" y="12">${beyond ? arrow : MARKS[verdict]}</svg>`;
  });
  return [
    `<svg class="plot ${verdict}" height="24" aria-hidden="true">`,
    '<line class="axis" x1="0" x2="100%" y1="12" y2="12"/>',
    tolerance > 0 ? `<rect x="${50 - BAND}%" width="${2 * BAND}%" y="3" height="18" rx="3"/>` : "",
    '<line class="zero" x1="50%" x2="50%" y1="3" y2="21"/>',
    interval ? whisker(interval, tolerance) : "",
    `${marks.join("")}</svg>`,
  ].join("");
}
