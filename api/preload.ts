/** Loads now all that would be loaded on demand, for the library, whose functions cannot wait. */
import { TOOL_SIDES } from "./read/side.ts";
import * as toolSides from "./read/tool_side.ts";
import { DOCUMENTS } from "./verify.ts";
import * as documents from "./verify_document.ts";

TOOL_SIDES.provide(toolSides);
DOCUMENTS.provide(documents);
