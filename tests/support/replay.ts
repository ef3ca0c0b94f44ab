/** Synthetic recordings of replay. */
import { parse } from "../../core/json/encoding.ts";
import { recordingText } from "../../core/replay/recording.ts";

/** `json` is text, so that `1.0` stays a float. */
export const returned = (json, more = {}) => ({ kind: "returned", value: parse(json), ...more });
export const threw = (error, message = "") => ({ kind: "threw", error, message });
export const refused = (reason) => ({ kind: "refused", reason });
export const TIMED_OUT = { kind: "timed out" };

/** A generated case that did the same when it was rerun, unless `more` says otherwise. */
export function trial(input, outcome, more = {}) {
  return { input, origin: "generated", outcome, reruns: [outcome], ...more };
}

/** The recording of the function `f` in `name`. */
export function recording(name, trials, { side, subject, ...more } = {}) {
  const language = name.endsWith(".py") ? "python" : "javascript";
  return recordingText({
    side: { name: `${name}:f`, language, runtime: `synthetic ${language} 1.0`, ...side },
    seed: 7,
    functions: [{ name: "f", settings: {}, target: [`${name}:f`], trials, ...subject }],
    ...more,
  });
}

/** A port and its original that agree, refuse, and differ in three ways. */
export function portAndOriginal() {
  const cases = [
    ["[[1]]", returned("[1.0]"), returned("[1]")],
    ["[[0.1,0.2]]", returned("[0.1,0.15000000000000002]"), returned("[0.1,0.15]")],
    ["[[10,20,31,7]]", returned("[10.0,15.0,25.5,19.0]"), returned("[10,15,25,19]")],
    ["[[0,2,5]]", returned("[0.0,1.0,3.5]"), returned("[0,1,3]")],
    ["[[]]", threw("ValueError", "no values"), returned('{"$":"undefined"}')],
    ["[[null]]", threw("TypeError"), threw("Error")],
    ["[[2,1]]", returned("[2.0,1.5]"), returned("[2,1.5]", { args: [[1, 2]] })],
    ["[[-1]]", returned("[-1.0]"), refused("it tried to write a file")],
  ];
  return ["smooth.py", "smooth.ts"].map((name, side) =>
    recording(name, cases.map(([input, ...outcomes]) => trial(input, outcomes[side])), {
      subject: { unsent: [{ reason: "a side cannot receive keyword arguments", cases: 2 }] },
    })
  );
}
