/** Each remedy, in terms of the page's own controls. */
import { type Adviser, AS_CSV, MOVE_HEADING } from "../../core/remedy.ts";

export const pageAdvice: Adviser = (remedy) => {
  switch (remedy.do) {
    case "read as json":
      return "To compare whatever numbers it holds, choose “Compare its numbers”." +
        (remedy.orCsv ? ` Or save ${AS_CSV}.` : "");
    case "save as csv":
      return `Save ${AS_CSV}.`;
    case "give folder":
      return `Give ${remedy.which}. Only the command line reads a folder.`;
    case "give context":
      return "The context command writes a context. Choose what it needs under Options.";
    case "give as option":
      return `Choose it under Options, as the ${remedy.option}.`;
    case "name columns":
      return `Say so under Options, with a policy file such as ${remedy.policy}. ${MOVE_HEADING}`;
    case "waive":
      return `waiving ${remedy.field} overrides that`;
    case "match lanes":
      return `a policy under Options, such as ${
        JSON.stringify({ aliases: { lanes: { [remedy.fresh]: remedy.old } } })
      }, can match lanes of different names`;
    case "verify alone":
      return "Remove the other files to see its report. To compare results, give the files that it was made from.";
  }
};
