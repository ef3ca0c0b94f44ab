/** What changed and has no line to watch: another language, data, settings, and what was removed. */
import type { Unchecked } from "../../../../core/replay/model.ts";
import { sha256 } from "../../../../core/sha256.ts";
import { few } from "../../../../core/wording.ts";
import { ifPossible } from "../../../../host/if_possible.ts";
import { EXPORT, MODULE_CODE } from "../../languages/outline.ts";
import { isOpen } from "./addresses.ts";
import type { Upgrade } from "./dependencies.ts";
import type { Difference } from "./difference.ts";
import type { ChangedFile } from "./types.ts";

/** The settings that decide how a project's files are found and compiled. */
const PACKAGE_KEYS = ["type", "main", "module", "exports", "imports", "bin"];
const COMPILER_OPTIONS =
  /"(extends|target|module|jsx\w*|baseUrl|\w*[dD]ecorator\w*|useDefineForClassFields|esModuleInterop)":[^,\n}]*|"paths":\{[^}]*/g;
/** An entry of an import map that leads to a file of the project. */
const OWN_IMPORTS = /"[^"]*":"\.\.?\/[^"]*"/g;

function settingsIn(path: string, text = ""): string {
  const tight = text.replace(/[ \t\r]/g, ""), options = tight.match(COMPILER_OPTIONS) ?? [];
  if (/(^|\/)[jt]sconfig[\w.-]*\.json$/.test(path)) {
    return options.sort().join().replaceAll("\n", "");
  }
  if (/(^|\/)deno\.jsonc?$/.test(path)) {
    return [...options, ...tight.match(OWN_IMPORTS) ?? []].sort().join();
  }
  const settings = /(^|\/)package\.json$/.test(path) && ifPossible(() => JSON.parse(text));
  return JSON.stringify(PACKAGE_KEYS.map((key) => Object(settings)[key]));
}

/** The public constants that head no longer offers. */
function lostConstants({ base, head }: Difference, file: ChangedFile): string[] {
  const python = file.language === "python",
    offered = file.head ? head.offeredNames(file.head) : [];
  return base.offeredNames(file.base!).filter((name) =>
    !offered.includes(name) && base.offered(file.base!, [name]).node?.definition.kind === "value" &&
    base.node(file.base!, python ? name : EXPORT + name) &&
    isOpen(base, file.base!, name, !base.node(file.base!, name)?.definition.to) &&
    (!python || /^[A-Z][A-Z\d_]+$/.test(name))
  );
}

function reasonFor(
  difference: Difference,
  file: ChangedFile,
): Omit<Unchecked, "subject"> | undefined {
  const { base, head } = difference, { role, language, unreadable, path } = file;
  if (unreadable) {
    return { reason: `it cannot be read at ${unreadable.side}: ${unreadable.reason}` };
  }
  const testable = (reason: string) => ({ reason, testable: true });
  if (role === "foreign") return testable(`it changed, and replay cannot run ${language}`);
  if (role === "data" && !file.namedBy) {
    return testable("it changed, and replay cannot tell what reads it");
  }
  if (!file.base) return undefined;
  if (
    role === "other" && file.head &&
    settingsIn(path, base.folder.text(file.base)) !== settingsIn(path, head.folder.text(path))
  ) {
    return testable("it changes how the project's files are found or compiled");
  }
  if (role !== "source") return undefined;
  const lost = lostConstants(difference, file);
  if (lost.length > 0) {
    return {
      reason: `it no longer offers ${few(lost, 4)}. If that is meant, run again with --accept`,
    };
  }
  const lostCode = base.node(file.base, MODULE_CODE) &&
    !(file.head && head.node(file.head, MODULE_CODE));
  return lostCode ? testable("the statements that ran when it was loaded are gone") : undefined;
}

/** `upgrades` are those for which both sides would use one version. */
export function untraced(
  difference: Difference,
  files: ChangedFile[],
  upgrades: Upgrade[],
): Unchecked[] {
  const keyOf = (text = ""): string => sha256(text).slice(0, 8);
  return [
    ...files.flatMap((file) => {
      const found = reasonFor(difference, file);
      return found
        ? { subject: file.path, key: keyOf(difference.head.folder.text(file.path)), ...found }
        : [];
    }),
    ...upgrades.map(({ name, path, versions, imports }) => ({
      subject: `${name} in ${path}`,
      key: keyOf(versions),
      reason:
        `its version changed and ${
          imports[0]!.path
        } imports it, but both sides would use the installed one. ` +
        "Give --setup with the command that installs the dependencies",
    })),
  ];
}
