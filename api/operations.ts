/** The operations that the server offers. */
import { ADAPT } from "./adapt.ts";
import { BUNDLE } from "./bundle.ts";
import { CROSSCHECK } from "./crosscheck.ts";
import { LEAN_COMPARE, LEAN_VALIDATE } from "./lean.ts";
import type { Operation } from "./operation.ts";
import { REVIEW_INGEST, REVIEW_PROMPT } from "./review.ts";
import { VERIFY } from "./verify.ts";

export const OPERATIONS: readonly Operation<object, unknown>[] = [
  VERIFY,
  CROSSCHECK,
  BUNDLE,
  ADAPT,
  LEAN_VALIDATE,
  LEAN_COMPARE,
  REVIEW_PROMPT,
  REVIEW_INGEST,
];
