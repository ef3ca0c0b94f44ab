/** The `lean observe` command. */
import { parse } from "../../core/json/encoding.ts";
import { checkHarness, checkTarget } from "../../core/lean/records.ts";
import { NOT_BLANK } from "../../core/parameters.ts";
import { within } from "../../core/refusal.ts";
import { count, listed } from "../../core/wording.ts";
import { EXIT } from "../../host/exit.ts";
import { statIfPresent } from "../../host/files.ts";
import { describeCheckout } from "../../host/checkout.ts";
import { machineIdentity } from "../../host/machine.ts";
import { requirePermissions } from "../../host/probe.ts";
import { inform } from "../../host/terminal.ts";
import { detailsOf, harnessRecord, identityOf } from "../../observers/lean/records.ts";
import { OBSERVER_NAMES, OBSERVERS } from "../../observers/lean/table.ts";
import type { Command, Out } from "../command.ts";
import { readDocument } from "../../host/input.ts";
import {
  BUILDING,
  checkProject,
  look,
  moduleName,
  recordPath,
  writeRecord,
} from "../lean_session.ts";

/** The commit of crosscheck itself, if it runs from its own checkout. */
async function ownCommit(): Promise<string | undefined> {
  const root = import.meta.dirname && `${import.meta.dirname}/../..`;
  if (!root || !statIfPresent(`${root}/.git`)) return undefined;
  return (await describeCheckout(root)).source?.commit;
}

interface Options extends Out {
  target: string;
  observer: keyof typeof OBSERVERS;
  runner?: string;
  timeout?: number;
}

async function run([project = ""]: string[], options: Options): Promise<number> {
  const { target: targetPath, observer: name } = options, observer = OBSERVERS[name];
  requirePermissions("building a Lean project runs programs");
  const out = recordPath(options.out), bytes = readDocument(targetPath);
  const target = within(targetPath, () => checkTarget(parse(bytes)));
  checkProject(project);
  const runner = options.runner?.trim() ?? `machine:${machineIdentity().slice(0, 16)}`;
  const identity = await identityOf(name, observer, runner, await ownCommit());
  const session = await look({
    project,
    module: moduleName(target.entrypoint),
    theorem: target.theorem_name,
    leanVersion: target.lean_version,
    observer,
    checkKernel: true,
  }, options.timeout);
  const record = checkHarness(harnessRecord(identity, session, target), "the record", target),
    details = detailsOf(session);
  writeRecord(record, out, details, session.log);
  if (details !== undefined) {
    const sorries = details.sorries.length > 0 ? `sorry in ${listed(details.sorries)}` : "no sorry";
    inform(
      `Observed a cone of ${count(details.cone_size, "constant")}: ${sorries}; axioms: ${
        listed(record.observed_axioms) || "none"
      }.`,
    );
  }
  const problems = record.artifact_sha256 === target.artifact_sha256 ? record.errors : [
    ...record.errors,
    "these are not the target's sources: some file in the project was added, changed or removed since, if only a saved report",
  ];
  for (const problem of problems) inform(`INCOMPARABLE: ${problem}`);
  return problems.length === 0 ? EXIT.done : EXIT.INCOMPARABLE;
}

export const command: Command<Options> = {
  about: "Build a Lean project in a fresh copy, and write one harness record for lean compare.",
  operands: [1, 1],
  parameters: {
    target: { kind: "text", required: true, help: "what lean target wrote" },
    observer: {
      kind: "text",
      value: "NAME",
      required: true,
      choices: OBSERVER_NAMES,
      help:
        "whether to replay all that the theorem depends on through the kernel, or to read the compiled files and run leanchecker",
    },
    runner: {
      kind: "text",
      value: "NAME",
      accepts: NOT_BLANK,
      help: "who ran it; by default this machine, so two records made here are INCOMPARABLE",
    },
    timeout: BUILDING.timeout,
    out: { kind: "text", help: "write the record to FILE, and its log and names beside it" },
  },
  epilogue: `Example:
  deno run -A cli.ts lean observe proof --target target.json --observer olean --out b.json

Exits 0, or 4 if the record that it wrote has errors or is of other sources than the target's.
${BUILDING.warning}`,
  // The record may lie in the project, so recordPath has a rule of its own.
  reads: (_, { target }) => [target],
  writes: BUILDING.writes,
  run,
};
