/** One `.olean`, `.olean.server` or `.olean.private` file: its header, and its bytes on demand. */
import { CannotObserve } from "../observer.ts";

/** The header is `olean`, its version, flags, Lean's version, a commit and the base address. */
const [VERSION_AT, FLAGS_AT, LEAN_AT, COMMIT_AT, BASE_AT, ROOT_AT] = [5, 6, 7, 40, 80, 88];
/** Where the first object starts, after the header and the root's address. */
export const OBJECTS_AT = 96;
const HEADER_VERSION = 2;
/** The flags of a file whose big numbers are laid out as GMP's. */
const GMP = 1;
/** The versions whose layout is known. Some builds of a release write `-pre` after it. */
const LEAN_VERSIONS = ["4.33.0", "4.33.0-pre"];
const PAGE = 1 << 16;

/** A 64-bit word as an address, or NaN if it is too large to be one. */
export function addressOf(low: number, high: number): number {
  return high < 2 ** 20 ? high * 2 ** 32 + low : NaN;
}

export class OleanPart {
  /** The address that pointers give to the file's first byte. */
  readonly base: number;
  readonly size: number;
  /** The address of the object that holds all the others. It may lie in an earlier part. */
  readonly root: number;
  readonly #path: string;
  #pages: (DataView | undefined)[] = [];

  constructor(path: string) {
    this.#path = path;
    this.size = this.#reading(() => Deno.statSync(path).size);
    const header = this.bytes(0, Math.min(this.size, OBJECTS_AT));
    const text = (from: number, to: number): string =>
      String.fromCharCode(...header.subarray(from, to)).replace(/\0+$/, "");
    if (!"olean".startsWith(String.fromCharCode(...header.subarray(0, VERSION_AT)))) {
      this.refuse('is not an .olean file: its magic is not "olean"');
    }
    if (this.size < OBJECTS_AT) this.refuse("is truncated: it ends within its header");
    if (header[VERSION_AT] !== HEADER_VERSION) {
      this.refuse(`has header version ${header[VERSION_AT]}, and only ${HEADER_VERSION} is known`);
    }
    const lean = text(LEAN_AT, COMMIT_AT);
    if (!LEAN_VERSIONS.includes(lean)) {
      this.refuse(
        `is from Lean ${JSON.stringify(lean)}, and only the layout of ${LEAN_VERSIONS[0]} is known`,
      );
    }
    if (header[FLAGS_AT] !== GMP) {
      this.refuse(`has header flags ${header[FLAGS_AT]}, and only ${GMP} is known`);
    }
    this.base = addressOf(this.u32(BASE_AT), this.u32(BASE_AT + 4));
    this.root = addressOf(this.u32(ROOT_AT), this.u32(ROOT_AT + 4));
    if (!(this.base % 8 === 0 && this.root % 8 === 0)) {
      this.refuse("is malformed: its base or root address is impossible");
    }
    if (this.root + 8 > this.base + this.size) this.refuse("is truncated: it ends before its root");
  }

  refuse(why: string): never {
    throw new CannotObserve(`${this.#path} ${why}`);
  }

  /** The 32 bits at an offset that is a multiple of 4. */
  u32(offset: number): number {
    this.#need(offset, 4);
    return this.#page(Math.floor(offset / PAGE)).getUint32(offset % PAGE, true);
  }

  bytes(offset: number, length: number): Uint8Array {
    this.#need(offset, length);
    const bytes = new Uint8Array(length);
    for (let done = 0; done < length;) {
      const page = this.#page(Math.floor((offset + done) / PAGE)), from = (offset + done) % PAGE;
      const count = Math.min(length - done, page.byteLength - from);
      bytes.set(new Uint8Array(page.buffer, from, count), done);
      done += count;
    }
    return bytes;
  }

  /** Frees the bytes read so far. They are read again if they are needed. */
  release(): void {
    this.#pages = [];
  }

  #need(offset: number, length: number): void {
    if (!(offset + length <= this.size)) this.refuse("is truncated: it ends within an object");
  }

  #page(index: number): DataView {
    return this.#pages[index] ??= this.#load(index * PAGE);
  }

  /** The file is not kept open, since an import can have more files than a process may open. */
  #load(offset: number): DataView {
    const bytes = new Uint8Array(Math.min(PAGE, this.size - offset));
    this.#reading(() => {
      const file = Deno.openSync(this.#path);
      try {
        file.seekSync(offset, Deno.SeekMode.Start);
        for (let done = 0; done < bytes.length;) {
          const count = file.readSync(bytes.subarray(done));
          if (count === null) throw new Error("it became shorter");
          done += count;
        }
      } finally {
        file.close();
      }
    });
    return new DataView(bytes.buffer);
  }

  #reading<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      const missing = error instanceof Deno.errors.NotFound;
      this.refuse(missing ? "is missing" : `cannot be read: ${(error as Error).message}`);
    }
  }
}
