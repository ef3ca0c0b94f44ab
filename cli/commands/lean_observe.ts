import { parse } from "../../core/json/encoding.ts";
import { checkHarness, checkTarget } from "../../core/lean/records.ts";
import { within } from "../../core/refusal.ts";
import { count, listed } from "../../core/wording.ts";
import { EXIT } from "../../host/exit.ts";
import { statIfPresent } from "../../host/files.ts";
import { describeCheckout } from "../../host/git.ts";
import { machineIdentity } from "../../host/machine.ts";
import { inform } from "../../host/terminal.ts";
import { detailsOf, harnessRecord, identityOf } from "../../observers/lean/records.ts";
import { OBSERVER_NAMES, OBSERVERS } from "../../observers/lean/table.ts";
import type { Arguments, Command } from "../command.ts";
import { readWhole } from "../input.ts";
import {
  checkProject,
  look,
  moduleName,
  recordPath,
  required,
  requirePermissions,
  RUNS_CODE,
  TIMEOUT_HELP,
  writeRecord,
} from "../lean_session.ts";

/** The commit of crosscheck itself, if it runs from its own checkout. */
function ownCommit(): string | undefined {
  const root = import.meta.dirname && `${import.meta.dirname}/../..`;
  return root && statIfPresent(`${root}/.git`) ? describeCheckout(root).source?.commit : undefined;
}

async function run(args: Arguments): Promise<number> {
  const targetPath = required(args, "target");
  required(args, "observer");
  const name = args.choice("observer", OBSERVER_NAMES)!, observer = OBSERVERS[name];
  requirePermissions();
  const project = args.operands[0]!, out = recordPath(args), bytes = await readWhole(targetPath);
  const target = within(targetPath, () => checkTarget(parse(bytes)));
  checkProject(project);
  const runner = args.has("runner")
    ? required(args, "runner")
    : `machine:${machineIdentity().slice(0, 16)}`;
  const identity = await identityOf(name, observer, runner, ownCommit());
  const session = await look(args, {
    project,
    module: moduleName(target.entrypoint),
    theorem: target.theorem_name,
    leanVersion: target.lean_version,
    observer,
    checkKernel: true,
  });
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

export const command: Command = {
  help: `Build a Lean project in a fresh copy, and write one harness record for lean compare.

Usage: lean observe PROJECT --target FILE --observer replay|olean [OPTION]…

  --target FILE       what lean target wrote
  --observer NAME     replay, a Lean program that replays the theorem's cone through the kernel,
                      or olean, which reads the compiled files and runs leanchecker
  --runner NAME       who ran it; by default this machine, so two records made here are INCOMPARABLE
${TIMEOUT_HELP}
  --out FILE          write the record to FILE, and its log and names beside it

Example:
  deno run -A cli.ts lean observe proof --target target.json --observer olean --out b.json

Exits 0, or 4 if the record that it wrote has errors or is of other sources than the target's.
${RUNS_CODE}
`,
  operands: [1, 1],
  options: { target: "value", observer: "value", runner: "value", timeout: "value", out: "value" },
  run,
};
