/** This machine: a hashed identity, its processor and system, and the runtimes on it. */
import { createHmac } from "node:crypto";
import { cpus } from "node:os";
import { CannotRun } from "./exit.ts";
import { access, statIfPresent } from "./files.ts";
import { ask, needing } from "./probe.ts";
import { inform } from "./terminal.ts";

/** Keeps this identity apart from any that other software derives from the same id. */
const PURPOSE = "crosscheck.machine-identity.v1";

/** The programs that report a runtime's version, in order of preference. */
const RUNTIME_PROGRAMS = new Map([["python", ["python3", "python"]], ["node", ["node"]]]);

/** The first id that one of the files holds. Container images often leave the file empty. */
export function idInFiles(paths: string[]): string | undefined {
  for (const path of paths) {
    if (statIfPresent(path) === undefined) continue;
    const id = access("read", path, () => Deno.readTextFileSync(path)).trim();
    if (id !== "" && id !== "uninitialized") return id;
  }
  return undefined;
}

/** The id in what `ioreg` prints on macOS, or `reg` on Windows. */
export function idInListing(listing: string): string | undefined {
  return /(?:"IOPlatformUUID" = "|MachineGuid\s+REG_SZ\s+)([0-9a-f-]{36})/i.exec(listing)?.[1];
}

function idFromProgram(program: string, args: string[]): string {
  const id = idInListing(ask(program, args)?.stdout ?? "");
  if (id === undefined) throw new CannotRun(`cannot identify this machine: ${program} gave no id`);
  return id;
}

function systemId(): string | undefined {
  switch (Deno.build.os) {
    case "darwin":
      return idFromProgram("/usr/sbin/ioreg", ["-rd1", "-c", "IOPlatformExpertDevice"]);
    case "windows":
      return idFromProgram("reg", [
        "query",
        "HKLM\\SOFTWARE\\Microsoft\\Cryptography",
        "/v",
        "MachineGuid",
        "/reg:64",
      ]);
    default:
      return idInFiles(["/etc/machine-id", "/var/lib/dbus/machine-id"]);
  }
}

/** A stable name for this machine, from which the system's own id cannot be recovered. */
export function machineIdentity(): string {
  let id = systemId();
  if (id === undefined) {
    id = `hostname:${needing("-S", "read the host name", () => Deno.hostname())}`;
    inform(
      "Warning: this system has no machine id, so the identity is a hash of its host name, " +
        "which can be guessed and may change.",
    );
  }
  return createHmac("sha256", id).update(PURPOSE).digest("hex");
}

export function describeMachine(): { identity: string; cpu: string; os: string } {
  const { os, arch } = Deno.build;
  return needing("-S", "describe this machine", () => ({
    identity: machineIdentity(),
    cpu: cpus()[0]?.model.trim() || arch,
    os: `${os} ${Deno.osRelease()} ${arch}`,
  }));
}

/** The version of the Deno that is running, or of the Python or Node on the PATH. */
export function runtimeVersion(name: string): string {
  if (name === "deno") return Deno.version.deno;
  const programs = RUNTIME_PROGRAMS.get(name), remedy = `Give it as --runtime ${name}=VERSION`;
  if (programs === undefined) {
    throw new CannotRun(`only the versions of python, node and deno can be found. ${remedy}`);
  }
  for (const program of programs) {
    const answer = ask(program, ["--version"]);
    const version = answer?.success && /\d+\.\d+\S*/.exec(answer.stdout || answer.stderr);
    if (version) return version[0];
  }
  throw new CannotRun(`cannot get a version from ${programs.join(" or ")}. ${remedy}`);
}
