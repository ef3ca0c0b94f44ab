import { digest } from "../../core/json/writer.ts";
import { STANDARD_AXIOMS } from "../../core/lean/explain.ts";
import { checkTarget } from "../../core/lean/records.ts";
import { listed } from "../../core/wording.ts";
import { CannotRun, EXIT } from "../../host/exit.ts";
import { inform } from "../../host/terminal.ts";
import type { Sighting } from "../../observers/lean/observer.ts";
import { detailsOf, sorted } from "../../observers/lean/records.ts";
import type { Session } from "../../observers/lean/session.ts";
import { OBSERVER_NAMES, OBSERVERS } from "../../observers/lean/table.ts";
import type { Arguments, Command } from "../command.ts";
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

/** The standard axioms that are used, and those that the user allows. */
function declaredAxioms({ axioms }: Sighting, allowed: string[]): string[] {
  const declared = sorted([
    ...axioms.filter((axiom) => STANDARD_AXIOMS.includes(axiom)),
    ...allowed,
  ]);
  const undeclared = sorted(axioms).filter((axiom) => !declared.includes(axiom)),
    unused = allowed.filter((axiom) => !axioms.includes(axiom));
  if (undeclared.length > 0) {
    inform(
      `Warning: the proof uses ${
        listed(undeclared)
      }, which the target does not declare, so a comparison will be DIVERGENT. --allow-axiom declares one.`,
    );
  }
  if (unused.length > 0) {
    inform(
      `Warning: the proof does not use ${
        listed(unused)
      }. Observed axioms must equal the declared ones, so a comparison will be DIVERGENT.`,
    );
  }
  return declared;
}

async function run(args: Arguments): Promise<number> {
  const module = moduleName(required(args, "module")), theorem = required(args, "theorem");
  const observer = OBSERVERS[args.choice("observer", OBSERVER_NAMES) ?? "replay"];
  requirePermissions();
  const project = args.operands[0]!,
    reference = args.value("reference") ?? project,
    out = recordPath(args);
  [project, reference].forEach(checkProject);
  const read = async (folder: string): Promise<Session> => {
    const session = await look(args, {
      project: folder,
      module,
      theorem,
      observer,
      checkKernel: false,
    });
    if (session.errors.length > 0) {
      throw new CannotRun(`cannot read ${theorem} in ${folder}: ${session.errors.join("; ")}`);
    }
    return session;
  };
  const own = await read(project), root = Deno.realPathSync(project);
  const referred = Deno.realPathSync(reference) === root ? own : await read(reference),
    details = detailsOf(referred)!;
  if (referred.leanVersion !== own.leanVersion) {
    throw new CannotRun(
      `the project builds with Lean ${own.leanVersion}, but the reference with ${referred.leanVersion}`,
    );
  }
  const target = checkTarget({
    artifact_ref: `${root.split(/[\\/]/).at(-1)!.trim() || "project"}@sha256:${own.artifact}`,
    artifact_sha256: own.artifact,
    lean_version: own.leanVersion,
    entrypoint: module,
    theorem_name: theorem,
    reference_statement_sha256: digest(details.statement),
    declared_axioms: declaredAxioms(own.sighting!, args.list("allow-axiom")),
  });
  if (referred.artifact === own.artifact) {
    inform(
      "Warning: the reference is the project itself, so nothing checks that it states what you mean. Give --reference.",
    );
  } else if (digest(detailsOf(own)!.statement) !== target.reference_statement_sha256) {
    inform(
      "Warning: the project's statement is not identical to the reference's, so a comparison will be DIVERGENT.",
    );
  }
  writeRecord(target, out, details);
  return EXIT.done;
}

export const command: Command = {
  help: `Describe what a Lean build must show: its sources, Lean version, axioms and statement.

Usage: lean target PROJECT --module M --theorem T [OPTION]…

  --module M          the module to build, which holds or imports the theorem
  --theorem T         the theorem's full name
  --reference PROJECT a copy with the statement that you trust; its proof may be sorry
  --allow-axiom NAME  declare an axiom beyond the three standard ones; repeat it for more
  --observer NAME     what reads the statement: replay (default) or olean
${TIMEOUT_HELP}
  --out FILE          write the target to FILE, and the names behind its digest beside it

Example:
  deno run -A cli.ts lean target proof --module Demo --theorem Demo.main --reference spec --out target.json

${RUNS_CODE}
`,
  operands: [1, 1],
  options: {
    "module": "value",
    "theorem": "value",
    "reference": "value",
    "allow-axiom": "list",
    "observer": "value",
    "timeout": "value",
    "out": "value",
  },
  run,
};
