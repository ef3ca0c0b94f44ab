/** Verifies a chain that is already in memory. */
import { Splitter } from "./splitter.ts";
import { type Chain, ChainVerifier, type Visitor } from "./verifier.ts";

/** `bytes` are UTF-8. `visit` sees each receipt once it has been checked. */
export function visitChain(bytes: Uint8Array, visit: Visitor): Chain {
  const verifier = new ChainVerifier(visit), splitter = new Splitter(verifier);
  splitter.push(bytes);
  splitter.end();
  return verifier.chain();
}
