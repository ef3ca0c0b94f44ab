/** The shell that runs a timed command. It fails where any stage of a pipeline does. */
import { type CommandLine, shell } from "../../host/process.ts";

/**
 * Bash runs this before each command, and at the end, in every subshell too. `pipefail` would do,
 * but it takes a stage that `head` cut off (141) for a failure, and it cannot see `a | b; c`.
 */
const CHECK_STAGES = `crosscheck_stages() {
  if [ $BASH_SUBSHELL != "$crosscheck_depth" ]; then
    crosscheck_depth=$BASH_SUBSHELL
    trap 'crosscheck_stages "\${PIPESTATUS[@]}"' EXIT
  fi
  while [ $# -gt 1 ]; do
    if [ "$1" != 0 ] && [ "$1" != 141 ]; then
      trap - DEBUG EXIT
      echo "crosscheck: a stage before a pipe exited with code $1." \\
        "If it may, write it as { STAGE || true; } | …" >&2
      [ $BASH_SUBSHELL = 0 ] || kill -s USR1 $$
      exit "$1"
    fi
    shift
  done
}
trap 'exit 1' USR1
set -T
trap 'crosscheck_stages "\${PIPESTATUS[@]}"' DEBUG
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
