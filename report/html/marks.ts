/** A shape for each verdict, so that none is told by colour alone. */
import type { Report } from "../sections.ts";

const TICK = '<circle cx="12" cy="12" r="11"/><path class="sign" d="m7 12.5 3.5 3.5L17 9"/>';

const ICONS: Record<Report["verdict"], string> = {
  VALID: TICK,
  CONSISTENT: TICK,
  DIVERGENT: '<path d="M12 0 24 12 12 24 0 12z"/><path class="sign" d="m9 9 6 6m0-6-6 6"/>',
  INCOMPARABLE:
    '<rect x="2" y="2" width="20" height="20" rx="3"/><path class="sign" d="M7 12h10"/>',
  INVALID: '<path d="M12 1 24 22H0z"/><path class="sign" d="M12 9v5m0 4v.1"/>',
};

export function icon(verdict: Report["verdict"]): string {
  return `<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">${ICONS[verdict]}</svg>`;
}

/** The verdict's shape, then `html`. */
export function badge(verdict: Report["verdict"], html: string): string {
  return `<span class="badge ${verdict}">${icon(verdict)}${html}</span>`;
}
