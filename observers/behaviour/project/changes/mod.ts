/** Finds what a change may affect, without running any of it. */
export type * from "./types.ts";
export { findChanges } from "./find.ts";
