/** Reads a side as the user writes it. */
import { CannotRun } from "../../../host/exit.ts";
import type { SideSpec, Target } from "./types.ts";

export function parseSide(text: string): { spec: SideSpec; target: Target } {
  const [, kind, command] = /^(filter|worker):(.*\S.*)$/s.exec(text) ?? [];
  if (command) {
    return { spec: { kind: kind as "filter" | "worker", command }, target: { name: "" } };
  }
  const [, path, extension, name] = /^(.+\.(py|[cm]?[jt]s|[jt]sx)):([^:\s/\\]+)$/s.exec(text) ?? [];
  if (path && name) {
    return { spec: { kind: extension === "py" ? "python" : "javascript", path }, target: { name } };
  }
  throw new CannotRun(
    `${JSON.stringify(text)} is not a side: write FILE.py:FUNCTION, FILE.js:FUNCTION, ` +
      "FILE.ts:FUNCTION, filter:COMMAND or worker:COMMAND",
  );
}
