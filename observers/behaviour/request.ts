/** What `replay --base` is asked to do, and where it does it. */
import type { Case } from "../../core/replay/steps.ts";
import type { Repository } from "../../host/git.ts";
import type { Tree } from "../../host/trees.ts";
import type { ChangedPath } from "./project/changes/mod.ts";
import type { ReplayOptions } from "./search/job.ts";
import type { Plan } from "./plan.ts";

/** Whatever is listed by side is in this order. */
export const ROLES = ["base", "head"] as const;

export interface Request extends ReplayOptions {
  /** Anywhere in the repository. */
  folder: string;
  base: string;
  /** The working tree by default. */
  head?: string;
  /** Without `head`: the index instead. A witness's command then reruns it on the working tree. */
  staged?: boolean;
  /** Files, folders and `PATH:FUNCTION`, from `folder` or else from the repository's top. */
  only?: string[];
  /** Cases by `PATH:FUNCTION`. Each one that differs is run again in fresh processes. */
  given?: Map<string, Case[]>;
  /** The plan's functions are found from `folder`. */
  plan?: Plan & { folder: string };
  intended?: string[];
  /** Replay's own files, such as the corpus, which are no part of the change. */
  ownFiles?: string[];
  tests?: string;
  /** Run once in each tree, so that each has dependencies and builds of its own. */
  setup?: string;
  python?: string;
}

export interface Checkout {
  repository: Repository;
  trees: ProjectTree[];
  /** The merge base, and head unless that is the working tree. */
  commits: [string, string | undefined];
  paths: ChangedPath[];
  /** The working tree's interpreter. */
  python?: string;
}

/** Once it is set up, a tree may have an interpreter of its own. */
export interface ProjectTree extends Tree {
  python?: string;
  /** The folder of that interpreter's packages. */
  packages?: string;
}
