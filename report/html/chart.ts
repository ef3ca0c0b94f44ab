/** What the charts of rounds and of histories share. A chart is 100 units wide and high. */
import { escaped } from "../markup.ts";

const MAX_DOTS = 60;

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

export class Chart {
  readonly #length: number;
  readonly #low: number;
  readonly #high: number;

  /** It shows `values`, and spans at least `leastSpan` of their size, so that a small gap looks small. */
  constructor(length: number, values: readonly number[], leastSpan: number) {
    const least = values.reduce((a, b) => Math.min(a, b)),
      most = values.reduce((a, b) => Math.max(a, b));
    const margin = Math.max(0, leastSpan * Math.max(-least, most) - (most - least)) / 2;
    this.#length = length;
    this.#low = Math.max(least - margin, least < 0 ? -Infinity : 0);
    this.#high = most + margin;
  }

  x(at: number): string {
    return (this.#length > 1 ? 100 * at / (this.#length - 1) : 50).toFixed(2);
  }

  /** A value that is off the chart lies on its edge. */
  y(value: number): string {
    const share = (this.#high - value) / (this.#high - this.#low || 1);
    return (100 * Math.min(1, Math.max(0, share))).toFixed(1);
  }

  line(values: readonly number[], kind: string): string {
    const points = thinned(values).map((at) => `${this.x(at)},${this.y(values[at]!)}`);
    const dots = values.length > MAX_DOTS
      ? ""
      : `<path d="${points.map((at) => `M${at}h0`).join("")}"/>`;
    return `<g class="${kind}"><polyline points="${points.join(" ")}"/>${dots}</g>`;
  }

  /** The axis, and `shapes` beside it. */
  draw(shapes: string[], unit: string, label: string): string {
    const tick = (value: number): string =>
      `<span>${escaped(`${Number(value.toPrecision(4))} ${unit}`)}</span>`;
    return `<div class="ticks">${tick(this.#high)}${tick(this.#low)}</div>` +
      `<svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="${label}">` +
      `${shapes.join("")}</svg>`;
  }
}
