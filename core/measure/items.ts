/** Results that keep the score of each item: their means on common items, and which items moved. */
import { sortByCodePoint } from "../json/string.ts";
import { float } from "../json/value.ts";
import { digest } from "../json/writer.ts";
import type { Omission, Section, TableRow } from "../verdict/explanation.ts";
import { count, few } from "../wording.ts";
import { mapMeasures, type Run } from "./run.ts";
import { LABELS } from "./side.ts";

const SHOWN = 5;

type Scores = Map<string, number>;

/** Tells one set of items from another, as the value of a field. */
export function itemsField(scores: Scores): string {
  const ids = digest(sortByCodePoint([...scores.keys()]));
  return `${count(scores.size, "item")}, ids ${ids.slice(0, 12)}`;
}

/** Each run, with its means taken over the items that all have. */
export function onCommonItems(runs: Run[]): Run[] {
  return runs.map((run) =>
    mapMeasures(run, (measure, lane, metric) => {
      const { byItem } = measure;
      if (byItem === undefined) return measure;
      const others = runs.flatMap(({ lanes }) => lanes.get(lane)?.[metric]?.byItem ?? []);
      // In order of id, so that the order of a file's rows cannot reach the last digit.
      const common = sortByCodePoint(
        [...byItem.keys()].filter((id) => others.every((other) => other.has(id))),
      );
      if (common.length === 0) return measure;
      const sum = common.reduce((total, id) => total + byItem.get(id)!, 0);
      return { ...measure, value: float(sum / common.length), items: common.length };
    })
  );
}

/** The exact two-sided sign test, which for right and wrong answers is McNemar's. */
export function signTest(up: number, down: number): number {
  const n = up + down;
  let tail = 0;
  for (let k = 0, logTerm = -n * Math.LN2; k <= Math.min(up, down); k++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((n - k) / (k + 1));
  }
  return Math.min(1, 2 * tail);
}

function flips(a: Scores, b: Scores): string[] {
  const paired = [...a].filter(([id]) => b.has(id));
  const [up, down] = [1, -1].map((sign) =>
    paired.filter(([id, score]) => sign * (b.get(id)! - score) > 0).map(([id]) => id)
  );
  const p = signTest(up!.length, down!.length);
  const examples = Object.entries({ up, down }).filter(([, ids]) => ids!.length > 0)
    .map(([way, ids]) => `${way}: ${few(ids!, SHOWN)}`);
  return [
    ...[paired, up!, down!].map(({ length }) => `${length}`),
    p < 1e-6 ? "< 0.000001" : `${Number(p.toPrecision(2))}`,
    examples.join("; "),
  ];
}

/** How the items of each other side moved against the first's, and those that only one has. */
export function explainItems(
  [first, ...others]: Run[],
): { sections: Section[]; alone: Omission[] } {
  const rows: TableRow[] = [], alone: Omission[] = [];
  for (const [index, other] of others.entries()) {
    const label = LABELS[index + 1]!;
    for (const [lane, metrics] of first!.lanes) {
      for (const [metric, { byItem: a }] of Object.entries(metrics)) {
        const b = a && other.lanes.get(lane)?.[metric]?.byItem;
        if (a === undefined || b === undefined) continue;
        rows.push({ cells: [lane, metric, label, ...flips(a, b)] });
        for (const [own, rest, side] of [[a, b, "A"], [b, a, label]] as const) {
          const ids = [...own.keys()].filter((id) => !rest.has(id));
          if (ids.length === 0) continue;
          const reason = `${count(ids.length, "item")} only in ${side}: ${few(ids, 10)}`;
          alone.push({ subject: `${lane} / ${metric}`, reason });
        }
      }
    }
  }
  const columns = [
    ...["lane", "metric", "side"].map((title) => ({ title })),
    ...["paired", "up", "down", "p"].map((title) => ({ title, numeric: true })),
    { title: "note" },
  ];
  const footer =
    "p is the paired sign test (McNemar's exact test), and takes no part in the verdict.";
  const section = { title: "Items that flipped, against A", columns, rows, footer };
  return { sections: rows.length > 0 ? [section] : [], alone };
}
