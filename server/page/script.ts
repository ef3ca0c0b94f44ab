/**
 * The page's script: the source of the functions in `client/`, as the runtime holds it without its
 * types. So those files export all that they declare, and declare only functions and classes.
 */
import * as choice from "./client/choice.ts";
import * as elements from "./client/elements.ts";
import * as page from "./client/page.ts";
import * as request from "./client/request.ts";
import * as start from "./client/start.ts";
import * as tolerance from "./client/tolerance.ts";
import * as view from "./client/view.ts";

export const PAGE_SCRIPT: string = [
  ...[choice, elements, page, request, start, tolerance, view].flatMap(Object.values),
  `${start.start.name}();\n`,
].join("\n");
