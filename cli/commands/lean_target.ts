/** The `lean target` command. */
import { digest } from "../../core/json/writer.ts";
import { STANDARD_AXIOMS } from "../../core/lean/explain.ts";
import { checkTarget } from "../../core/lean/records.ts";
import { NOT_BLANK } from "../../core/parameters.ts";
import { applicable, listed } from "../../core/wording.ts";
import { CannotRun, EXIT } from "../../host/exit.ts";
import { requirePermissions } from "../../host/probe.ts";
import { inform } from "../../host/terminal.ts";
import type { Sighting } from "../../observers/lean/observer.ts";
import { detailsOf, sorted } from "../../observers/lean/records.ts";
import type { LeanSession } from "../../observers/lean/session.ts";
import { OBSERVER_NAMES, OBSERVERS } from "../../observers/lean/table.ts";
import type { Command, Out } from "../command.ts";
import {
  BUILDING,
  checkProject,
  look,
  moduleName,
  recordPath,
  writeRecord,
} from "../lean_session.ts";
import { warn } from "../output.ts";

/** The standard axioms that are used, and those that the user allows. */
function declaredAxioms({ axioms }: Sighting, allowed: string[]): string[] {
  const declared = sorted([
    ...axioms.filter((axiom) => STANDARD_AXIOMS.includes(axiom)),
    ...allowed,
  ]);
  const undeclared = listed(sorted(axioms).filter((axiom) => !declared.includes(axiom)));
  const unused = listed(allowed.filter((axiom) => !axioms.includes(axiom)));
  const outcome = "so a comparison will be DIVERGENT";
  warn(applicable([
    undeclared !== "" &&
    `the proof uses ${undeclared}, which the target does not declare, ${outcome}. --allow-axiom declares one.`,
    unused !== "" &&
    `the proof does not use ${unused}. Observed axioms must equal the declared ones, ${outcome}.`,
  ]));
  return declared;
}

interface Options extends Out {
  module: string;
  theorem: string;
  reference?: string;
  allowAxiom?: string[];
  observer?: keyof typeof OBSERVERS;
  timeout?: number;
}

async function run([project = ""]: string[], options: Options): Promise<number> {
  const module = moduleName(options.module.trim()), theorem = options.theorem.trim();
  const observer = OBSERVERS[options.observer ?? "replay"];
  requirePermissions("building a Lean project runs programs");
  const { reference = project } = options, out = recordPath(options.out);
  [project, reference].forEach(checkProject);
  const read = async (folder: string): Promise<LeanSession> => {
    const request = { project: folder, module, theorem, observer, checkKernel: false };
    const session = await look(request, options.timeout);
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
    declared_axioms: declaredAxioms(own.sighting!, options.allowAxiom ?? []),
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

export const command: Command<Options> = {
  about: "Describe what a Lean build must show: its sources, Lean version, axioms and statement.",
  operands: [1, 1],
  parameters: {
    module: {
      kind: "text",
      value: "M",
      required: true,
      help: "the module to build, which holds or imports the theorem",
    },
    theorem: {
      kind: "text",
      value: "T",
      required: true,
      accepts: NOT_BLANK,
      help: "the theorem's full name",
    },
    reference: {
      kind: "text",
      value: "PROJECT",
      help: "a copy with the statement that you trust; its proof may be sorry",
    },
    allowAxiom: { kind: "list", value: "NAME", help: "declare an axiom beyond the standard three" },
    observer: {
      kind: "text",
      value: "NAME",
      choices: OBSERVER_NAMES,
      help: "what reads the statement, the first by default",
    },
    timeout: BUILDING.timeout,
    out: {
      kind: "text",
      help: "write the target to FILE, and the names behind its digest beside it",
    },
  },
  epilogue: `Example:
  deno run -A cli.ts lean target proof --module Demo --theorem Demo.main --reference spec --out target.json

${BUILDING.warning}`,
  // The record may lie in the project, so recordPath has a rule of its own.
  reads: () => [],
  writes: BUILDING.writes,
  run,
};
