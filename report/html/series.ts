/** Each series of a history, with its levels and its steps. */
import type { Plot } from "../../core/history/explain.ts";
import { count } from "../../core/wording.ts";
import { escaped, section } from "../markup.ts";
import { Chart } from "./chart.ts";
import { breakable } from "./names.ts";

const MAX_PLOTS = 1000, MAX_CAPTIONS = 4;
/** A spike this many times the highest level would flatten all else, so it is cut off. */
const CEILING = 3;

function toneOf({ worse }: Plot["marks"][number]): string {
  return worse === null ? "INCOMPARABLE" : worse ? "DIVERGENT" : "CONSISTENT";
}

function figure({ title, conditions, unit, values, ends, levels, marks }: Plot): string {
  const ceiling = CEILING * Math.max(...levels.map(({ level }) => Math.abs(level))) || Infinity;
  const chart = new Chart(values.length, values.map((value) => Math.min(value, ceiling)), 0.2);
  const flats = levels.map(({ first, last, level }) =>
    `M${chart.x(first)},${chart.y(level)}H${chart.x(last)}`
  );
  const steps = marks.filter(({ at }) => at !== undefined).map((mark) =>
    `<path class="step ${toneOf(mark)}" d="M${chart.x(mark.at! - 0.5)},0V100"><title>${
      escaped(mark.text)
    }</title></path>`
  );
  const shapes = [
    chart.line(values, "runs"),
    `<path class="level" d="${flats.join("")}"/>`,
    ...steps,
  ];
  const earlier = marks.length - MAX_CAPTIONS, runs = count(values.length, "run");
  const captions = [
    ...earlier > 0 ? [`<li>${count(earlier, "earlier step")}, in the table</li>`] : [],
    ...marks.slice(-MAX_CAPTIONS).map((mark) =>
      `<li class="${toneOf(mark)}">${escaped(mark.text)}</li>`
    ),
  ];
  return `<figure class="card rounds series"><figcaption><span>${breakable(title)}` +
    `${conditions && `<small>${escaped(conditions)}</small>`}</span></figcaption>` +
    chart.draw(shapes, unit, `Its value in ${runs}`) +
    `<p><span>${escaped(ends[0])}</span><span>${runs}</span><span>${escaped(ends[1])}</span></p>` +
    `${captions.length > 0 ? `<ul>${captions.join("")}</ul>` : ""}</figure>`;
}

export function seriesSection(plots: Plot[] = []): string {
  const figures = plots.slice(0, MAX_PLOTS).map(figure).join("\n");
  const all = count(plots.length, "series", "series");
  const aside = plots.length > MAX_PLOTS ? `the first ${MAX_PLOTS} of ${all}` : all;
  return section(
    "Run by run, worst first",
    figures && `<div class="sides">${figures}</div>`,
    aside,
  );
}
