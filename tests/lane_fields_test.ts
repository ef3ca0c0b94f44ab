import assert from "node:assert/strict";
import { crosscheck, explain } from "../mod.ts";

Deno.test("a lane's field is held against the other side's field of the whole run", () => {
  const run = JSON.stringify({
    results: { arc_easy: { acc: 0.6, acc_stderr: 0.01 } },
    versions: { arc_easy: 0 },
    config: { model: "hf", model_args: "pretrained=one/model", num_fewshot: 0, limit: null },
  });
  const table = (model) => `lane,metric,value,model\narc_easy,acc,0.6,${model}\n`;
  assert.equal(crosscheck(run, table("one/model")).verdict, "CONSISTENT");
  assert.match(explain(crosscheck(run, table("other/model"))).cause, /^model of arc_easy differs/);
});
