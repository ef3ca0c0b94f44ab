/** The text of `cargo bench`: libtest's, and Criterion's in its own format or the bencher one. */
import type { Tool } from "../tool.ts";
import { BENCH, TIME, unstyled } from "./cargo_lines.ts";
import { readCargoLog } from "./cargo_log.ts";

/** A run that has started, and may have failed before its first result. */
const STARTED = [
  /^running \d+ tests?\r?\n(test |i*\r?$)/m,
  /Finished `?bench`? (profile )?\[/,
  /: Warming up for \d[\d.]{0,9} [mµn]?s/,
];

export const cargoBench: Tool = {
  name: "cargo-bench",
  since: 2,
  detect({ text, values }) {
    const plain = values.length === 0 ? unstyled(text) : "";
    return [BENCH, TIME, ...STARTED].some((sign) => sign.test(plain));
  },
  read: ({ text }, run) => readCargoLog(text, run),
};
