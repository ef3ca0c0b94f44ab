/** Importing this module makes `sha256` use the runtime's implementation. */
import { createHash } from "node:crypto";
import { useHasher } from "./sha256.ts";

useHasher((data) => createHash("sha256").update(data).digest("hex"));
