/** Runs the functions of a side, whatever its language. */
export { doctor, doctorText, type Runtime } from "./doctor.ts";
export { openDriver } from "./driver.ts";
export { parseSide } from "./side.ts";
export type * from "./types.ts";
