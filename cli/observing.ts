/** The commands that run programs or are seldom used, apart from the table so that the others start sooner. */

export const OBSERVING = {
  "init": () => import("./commands/init.ts"),
  "check": () => import("./commands/check.ts"),
  "serve": () => import("./commands/serve.ts"),
  "run": () => import("./commands/run.ts"),
  "replay": () => import("./commands/replay.ts"),
  "review": () => import("./commands/review.ts"),
  "review pack": () => import("./commands/review_pack.ts"),
  "review ingest": () => import("./commands/review_ingest.ts"),
  "history add": () => import("./commands/history_add.ts"),
  "history import": () => import("./commands/history_import.ts"),
  "lean target": () => import("./commands/lean_target.ts"),
  "lean observe": () => import("./commands/lean_observe.ts"),
};
