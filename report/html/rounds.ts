/** Both sides' values round by round, in which drift and outliers show. */
import type { MetricRow } from "../../core/verdict/explanation.ts";
import { count } from "../../core/wording.ts";
import { escaped, section } from "../markup.ts";
import { Chart } from "./chart.ts";
import { badge } from "./marks.ts";
import { breakable } from "./names.ts";

const MOST_PLOTS = 6;

function figure(
  { lane, metric, pair = "A–B", unit = "", verdict, rounds, tolerance }: MetricRow,
): string {
  const total = rounds![0].length, sides = ["first", "second"];
  const chart = new Chart(total, rounds!.flat(), 4 * (tolerance || 0));
  const lines = rounds!.map((values, side) => chart.line(values, sides[side]!));
  const key = pair.split("–").map((label, side) =>
    `<b class="${sides[side]}">${escaped(label)}</b>`
  );
  const caption = `<span>${breakable(`${metric} in ${lane}`)}</span>${badge(verdict, verdict)}`;
  const label = `Each side’s value in ${count(total, "round")}`;
  return `<figure class="card rounds"><figcaption>${caption}</figcaption>` +
    chart.draw(lines, unit, label) +
    `<p><span>round 1</span><span>${key.join("")}</span><span>${total}</span></p></figure>`;
}

export function roundsSection(rows: MetricRow[]): string {
  const paired = rows.filter(({ rounds }) => rounds);
  const figures = paired.slice(0, MOST_PLOTS).map(figure).join("");
  const aside = paired.length > MOST_PLOTS ? `the first ${MOST_PLOTS} rows` : "";
  return section("Round by round", figures && `<div class="sides">${figures}</div>`, aside);
}
