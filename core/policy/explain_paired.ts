/** What a reader must know of rows that were judged round by round. */
import { toDouble } from "../json/value.ts";
import { subjectOf } from "../measure/lanes.ts";
import { paceWords, saidRatio } from "../verdict/change.ts";
import { relativeDelta, signed } from "../verdict/delta.ts";
import { applicable, few } from "../wording.ts";
import type { PolicyReceipt } from "./receipt.ts";
import type { ReceiptRow } from "./row.ts";

/** The `b / a` of a round with this delta, if neither is negative. */
export function ratioOfDelta(delta: number): number {
  return delta > 0 ? 1 / Math.max(0, 1 - delta) : Math.max(0, 1 + delta);
}

/** Whether the change of the means contradicts the row's verdict or its interval. */
function meansDisagree({ paired, verdict, a, b, delta, tolerance, interval }: ReceiptRow): boolean {
  if (paired === undefined || interval === undefined) return false;
  const means = signed(relativeDelta(a!.value, b!.value), a!.value, b!.value);
  const allowed = toDouble(tolerance!), [low = 0, high = 0] = interval.map(toDouble);
  if (verdict === "DIVERGENT") return means * Math.sign(toDouble(delta!)) <= allowed;
  return means > Math.max(allowed, high) || means < Math.min(-allowed, low);
}

export function pairedWarnings({ inputs, pairs }: PolicyReceipt): string[] {
  const odd = pairs.flatMap(({ rows }) => rows.filter(meansDisagree)).map((row) => {
    const { metric, a, b } = row, ratio = toDouble(b!.value) / toDouble(a!.value);
    const said = saidRatio(ratio, paceWords({ metric, unit: a!.unit }));
    return subjectOf(row) + (ratio > 0 && ratio < Infinity ? ` (${said})` : "");
  });
  const apart = inputs.every(({ producer }) => producer === "run") &&
    pairs.some(({ rows }) => rows.some(({ interval, paired }) => interval && !paired));
  return applicable([
    odd.length > 0 &&
    `The means tell another story than the typical round: ${
      few(odd, 3)
    }. A side may be slow only now and then, or the machine was.`,
    apart && "These recordings did not take turns in one session, so drift can pass for a change.",
  ]);
}
