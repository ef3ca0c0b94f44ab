/** Both sides' values round by round, in which drift and outliers show. */
import type { MetricRow } from "../../core/verdict/explanation.ts";
import { count } from "../../core/wording.ts";
import { escaped, section } from "../markup.ts";
import { badge } from "./marks.ts";
import { breakable } from "./names.ts";

const MOST_PLOTS = 6, MOST_DOTS = 60;

/** A longer series keeps the least and the greatest of each of so many stretches. */
const STRETCHES = 200;

function thinned(values: readonly number[]): number[] {
  const step = Math.ceil(values.length / STRETCHES), kept = new Set([0, values.length - 1]);
  for (let from = 0; from < values.length; from += step) {
    const part = values.slice(from, from + step);
    for (const end of [Math.min(...part), Math.max(...part)]) kept.add(from + part.indexOf(end));
  }
  return [...kept].sort((a, b) => a - b);
}

function figure(
  { lane, metric, pair = "A–B", unit = "", verdict, rounds, tolerance }: MetricRow,
): string {
  const all = rounds!.flat(), total = rounds![0].length, sides = ["first", "second"];
  // The axis spans at least a few tolerances, so that a gap within one looks small.
  const least = all.reduce((a, b) => Math.min(a, b)), most = all.reduce((a, b) => Math.max(a, b));
  const margin = Math.max(0, 4 * (tolerance || 0) * Math.max(-least, most) - (most - least)) / 2;
  const low = Math.max(least - margin, least < 0 ? -Infinity : 0), high = most + margin;
  const span = high - low || 1;
  const lines = rounds!.map((values, side) => {
    const points = thinned(values).map((at) =>
      `${(total > 1 ? 100 * at / (total - 1) : 50).toFixed(2)},${
        (100 * (high - values[at]!) / span).toFixed(1)
      }`
    );
    const dots = total > MOST_DOTS ? "" : `<path d="${points.map((at) => `M${at}h0`).join("")}"/>`;
    return `<g class="${sides[side]}"><polyline points="${points.join(" ")}"/>${dots}</g>`;
  });
  const tick = (value: number): string =>
    `<span>${escaped(`${Number(value.toPrecision(4))} ${unit}`)}</span>`;
  const key = pair.split("–").map((label, side) =>
    `<b class="${sides[side]}">${escaped(label)}</b>`
  );
  const caption = `<span>${breakable(`${metric} in ${lane}`)}</span>${badge(verdict, verdict)}`;
  const label = `Each side’s value in ${count(total, "round")}`;
  return `<figure class="card rounds"><figcaption>${caption}</figcaption>` +
    `<div class="ticks">${tick(high)}${tick(low)}</div>` +
    `<svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="${label}">` +
    `${lines.join("")}</svg>` +
    `<p><span>round 1</span><span>${key.join("")}</span><span>${total}</span></p></figure>`;
}

export function roundsSection(rows: MetricRow[]): string {
  const paired = rows.filter(({ rounds }) => rounds);
  const figures = paired.slice(0, MOST_PLOTS).map(figure).join("");
  const aside = paired.length > MOST_PLOTS ? `the first ${MOST_PLOTS} rows` : "";
  return section("Round by round", figures && `<div class="sides">${figures}</div>`, aside);
}
