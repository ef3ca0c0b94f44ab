/**
 * `confine SCRATCH PROGRAM ARGS…` has Linux confine this process, and then becomes the program. The
 * program and all that it starts may read, may write only in SCRATCH, and have no network.
 * CROSSCHECK_GUARD tells it whether the kernel could do that. It exits 127 if there is no program.
 */
const [scratch, ...command] = Deno.args;

const { symbols: libc } = Deno.dlopen("libc.so.6", {
  syscall: { parameters: ["i64", "i64", "i64", "i64", "i64"], result: "i32" },
  prctl: { parameters: ["i32", "i64", "i64", "i64", "i64"], result: "i32" },
  open: { parameters: ["buffer", "i32"], result: "i32" },
  execvp: { parameters: ["buffer", "buffer"], result: "i32" },
});

/** Keeps what C is given the address of. */
const kept: BufferSource[] = [];
const text = (value: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(`${value}\0`);

function address(buffer: BufferSource): bigint {
  kept.push(buffer);
  return Deno.UnsafePointer.value(Deno.UnsafePointer.of(buffer));
}

/** The numbers are those of linux/landlock.h. */
function landlock(): boolean {
  const CREATE = 444n, ADD_RULE = 445n, RESTRICT = 446n, O_PATH_CLOEXEC = 0o12000000;
  const version = libc.syscall(CREATE, 0n, 0n, 1n, 0n);
  if (version < 1) return false;
  const WRITE_FILE = 2n, MAKE_OR_REMOVE = 0x1ff0n;
  const refer = version >= 2 ? 1n << 13n : 0n, truncate = version >= 3 ? 1n << 14n : 0n;
  const writes = WRITE_FILE | MAKE_OR_REMOVE | refer | truncate, SIGNALS = 2n;
  const handled = new BigUint64Array(version >= 6 ? [writes, 0n, SIGNALS] : [writes]);
  const rules = BigInt(libc.syscall(CREATE, address(handled), BigInt(handled.byteLength), 0n, 0n));
  const allow = (path: string, access: bigint): boolean => {
    const rule = new BigInt64Array([access, BigInt(libc.open(text(path), O_PATH_CLOEXEC))]);
    return libc.syscall(ADD_RULE, rules, 1n, address(rule), 0n) === 0;
  };
  return allow(scratch!, writes) && allow("/dev/null", WRITE_FILE | truncate) &&
    libc.syscall(RESTRICT, rules, 0n, 0n, 0n) === 0;
}

/**
 * What Landlock leaves open. The calls that make a socket or cut a file by name are refused. Those
 * that set a mode, an owner, a time or an attribute do nothing, so that copying a file still works.
 */
const CALLS = {
  x86_64: {
    refused: [41, 76, 425],
    ignored: [90, 91, 92, 93, 94, 132, 188, 189, 190, 197, 198, 199, 235, 260, 261, 268, 280],
  },
  aarch64: { refused: [198, 45, 425], ignored: [5, 6, 7, 14, 15, 16, 52, 53, 54, 55, 88] },
}[Deno.build.arch];
const IGNORED_EVERYWHERE = [452, 463, 466];

function seccomp(): boolean {
  const LOAD = 0x20, IF_EQUAL_ELSE_SKIP = 0x15 | 1 << 24, RETURN = 0x06;
  const ERRNO = 0x50000, ALLOW = 0x7fff0000, EACCES = 13, SET_SECCOMP = 22, FILTER = 2n;
  const answer =
    (errno: number) => (call: number) => [IF_EQUAL_ELSE_SKIP, call, RETURN, ERRNO | errno];
  const filter = new Uint32Array([
    ...[LOAD, 0],
    ...CALLS.refused.flatMap(answer(EACCES)),
    ...[...CALLS.ignored, ...IGNORED_EVERYWHERE].flatMap(answer(0)),
    ...[RETURN, ALLOW],
  ]);
  const program = new BigUint64Array([BigInt(filter.length / 2), address(filter)]);
  return libc.prctl(SET_SECCOMP, FILTER, address(program), 0n, 0n) === 0;
}

const NO_NEW_PRIVILEGES = 38;
const confined = libc.prctl(NO_NEW_PRIVILEGES, 1n, 0n, 0n, 0n) === 0 && landlock() && seccomp();
Deno.env.set("CROSSCHECK_GUARD", confined ? "kernel" : "hooks");
libc.execvp(text(command[0]!), new BigUint64Array([...command.map((it) => address(text(it))), 0n]));
Deno.exit(127);
