/** The commands that need `observers/`, apart from the table so that the others start sooner. */

export const OBSERVING = {
  "run": () => import("./commands/run.ts"),
  "replay": () => import("./commands/replay.ts"),
  "review": () => import("./commands/review.ts"),
  "review pack": () => import("./commands/review_pack.ts"),
  "review ingest": () => import("./commands/review_ingest.ts"),
  "lean target": () => import("./commands/lean_target.ts"),
  "lean observe": () => import("./commands/lean_observe.ts"),
};
