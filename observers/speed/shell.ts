/** The shell that runs a timed command. It fails where any stage of a pipeline does. */
import { type CommandLine, shell } from "../../host/process.ts";

/**
 * Bash runs this before each command, and at the end. `pipefail` would do, but for two things: it
 * takes a stage that `head` cut off (141) for a failure, and it cannot see `a | b; c`.
 */
const CHECK_STAGES = `crosscheck_stages() {
  while [ $# -gt 1 ]; do
    if [ "$1" != 0 ] && [ "$1" != 141 ]; then
      trap - DEBUG EXIT
      echo "crosscheck: a stage before a pipe exited with code $1" >&2
      exit "$1"
    fi
    shift
  done
}
trap 'crosscheck_stages "\${PIPESTATUS[@]}"' DEBUG EXIT
`;

/** Whether any of `lines` has a pipe, for which they all get bash, so that each starts as quickly. */
export function needsBash(lines: string[]): boolean {
  const unquoted = lines.map((line) => line.replace(/\\.|'[^']*'/gs, ""));
  return Deno.build.os !== "windows" && unquoted.some((line) => /(?<![|>])\|(?!\|)/.test(line));
}

export function timedShell(line: string, bash: boolean): CommandLine {
  // With `xpg_echo`, `echo` reads backslashes as it does in `sh`.
  return bash ? ["bash", "-O", "xpg_echo", "-c", CHECK_STAGES + line] : shell(line);
}
