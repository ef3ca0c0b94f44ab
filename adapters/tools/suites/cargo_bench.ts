/** The text of `cargo bench`: libtest's, and Criterion's `--output-format bencher`. */
import type { Tool } from "../tool.ts";
import { BENCH, unstyled } from "./cargo_lines.ts";
import { readCargoLog } from "./cargo_log.ts";

/** A run that has started, and may have failed before its first result. */
const STARTED = /^running \d+ tests?\r?\n(test |i*\r?$)|Finished `?bench`? (profile )?\[/m;

export const cargoBench: Tool = {
  name: "cargo-bench",
  detect({ text, values }) {
    const plain = values.length === 0 ? unstyled(text) : "";
    return BENCH.test(plain) || STARTED.test(plain);
  },
  read: ({ text }, run) => readCargoLog(text, run),
};
