/**
 * A recording, `crosscheck.replay-recording.v2`: one side's envelope chain. It opens with what the
 * side is. Each `function` is followed by its `trials`, in batches. `end` counts both.
 */
import { GENESIS, LINK, RULES } from "../chain/kinds.ts";
import { type JsonNumber, type JsonObject, toDouble, without } from "../json/value.ts";
import { brief, canonicalText, withinLongestString } from "../json/writer.ts";
import type { ReplayContent } from "../measure/side.ts";
import { Refusal } from "../refusal.ts";
import { sha256 } from "../sha256.ts";
import { asHex, asNumber, asText, mustBe, mustEqual } from "../shape.ts";
import {
  boolean,
  listOf,
  natural,
  objectOf,
  oneOf,
  optional,
  type Read,
  string,
  tableOf,
} from "../members.ts";
import {
  type Absence,
  ABSENCES,
  type Gap,
  type Implementation,
  ORIGINS,
  type Pin,
  type Reach,
  type RecordedFunction,
  type Recording,
  type Settings,
  type Suite,
  type SuiteRun,
  type Trial,
  type Unchecked,
} from "./model.ts";
import { readChange } from "./change.ts";
import { readOutcome } from "./outcome.ts";
import { readInput } from "./steps.ts";
import { LANGUAGES } from "./value.ts";

const RECORDING_SCHEMA = "crosscheck.replay-recording.v2";
/** Version 2 only adds members, so one reader serves. */
export const RECORDING_SCHEMAS = ["crosscheck.replay-recording.v1", RECORDING_SCHEMA];

const HASH = RULES.envelope.member;

/** A batch ends at this many trials, or soon after this many characters. */
const BATCH = 500, BATCH_LENGTH = 1 << 20;

export const readShare: Read<JsonNumber> = (value, path) =>
  toDouble(asNumber(value, path)) >= 0
    ? value as JsonNumber
    : mustBe("a number that is not negative", value, path);

export const readSettings: Read<Settings> = objectOf<Settings>({
  compare: optional(oneOf(["exact", "tolerance", "unordered", "enclosure"])),
  tolerance: optional(readShare),
  invariant: optional(asText),
  intended: optional(boolean),
});

export const IMPLEMENTATION = {
  name: asText,
  language: oneOf(LANGUAGES),
  runtime: optional(string),
  digest: optional(asHex),
  commit: optional(asText),
  role: optional(oneOf(["base", "head"])),
  versions: optional(tableOf(string)),
  guard: optional(oneOf(["kernel", "hooks"])),
};
export const PIN = { expected: optional(readOutcome), versions: optional(tableOf(string)) };
export const readAbsence = objectOf<Absence>({ kind: oneOf(ABSENCES), reason: string });
export const readUnchecked = objectOf<Unchecked>({
  subject: asText,
  reason: asText,
  key: optional(asText),
  testable: optional(boolean),
});
export const readReach = objectOf<Reach>({
  changed: natural,
  unreached: listOf((line, path) => typeof line === "string" ? line : natural(line, path)),
});
export const readSuite = objectOf<Suite>({
  command: asText,
  runs: listOf(objectOf<SuiteRun>({ problem: optional(asText), failed: listOf(asText) })),
});

const trialMembers = objectOf<Trial>({
  input: readInput,
  origin: oneOf(ORIGINS),
  pin: optional(objectOf<Pin>({ ...PIN, coarse: optional(boolean) })),
  outcome: readOutcome,
  reruns: optional(listOf(readOutcome)),
  patience: optional(natural),
  slow: optional(boolean),
  holds: optional(boolean),
  ran: optional(listOf(natural)),
});

export const readTrial: Read<Trial> = (value, path) => {
  const trial = trialMembers(value, path), { holds, outcome, reruns = [] } = trial;
  if (holds !== undefined && ![outcome, ...reruns].some(({ kind }) => kind === "returned")) {
    mustBe("absent where nothing was returned", holds, `${path}.holds`);
  }
  return trial;
};

const readOpening = objectOf<Omit<Recording, "functions">>({
  side: objectOf<Implementation>(IMPLEMENTATION),
  seed: optional(natural),
  flags: optional(listOf(string)),
  unchecked: optional(listOf(readUnchecked)),
  tests: optional(readSuite),
  change: optional(readChange),
});

const readSubject = objectOf<Omit<RecordedFunction, "trials">>({
  name: asText,
  settings: readSettings,
  language: optional(oneOf(LANGUAGES)),
  target: listOf(string),
  absent: optional(readAbsence),
  unsent: optional(listOf(objectOf<Gap>({ reason: asText, cases: natural }))),
  reach: optional(readReach),
});

function endOf({ functions }: Recording): JsonObject {
  const trials = functions.reduce((sum, subject) => sum + subject.trials.length, 0);
  return { functions: functions.length, trials };
}

/** The canonical text of each payload. */
function* payloadsOf(recording: Recording): Generator<string> {
  const { functions, ...opening } = recording;
  yield canonicalText({ schema: RECORDING_SCHEMA, ...opening });
  for (const { trials, ...subject } of functions) {
    yield canonicalText({ function: subject });
    for (let at = 0; at < trials.length;) {
      const batch: string[] = [];
      for (let length = 0; at < trials.length && batch.length < BATCH && length < BATCH_LENGTH;) {
        length += batch[batch.push(canonicalText(trials[at++])) - 1]!.length;
      }
      yield `{"trials":[${batch.join(",")}]}`;
    }
  }
  yield canonicalText({ end: endOf(recording) });
}

/** The chain of `recording`, as JSON Lines. Sealing the texts spares writing each trial thrice. */
export function recordingText(recording: Recording): string {
  const lines: string[] = [];
  let previous = GENESIS;
  for (const payload of payloadsOf(recording)) {
    const hash = sha256(previous + payload);
    lines.push(`${payload.slice(0, -1)},"${LINK}":"${previous}","${HASH}":"${hash}"}\n`);
    previous = hash;
  }
  return withinLongestString(() => lines.join(""));
}

/** Reads a recording as its receipts are verified. */
export class ReplayRecorder {
  #recording: Recording | undefined;
  readonly #names = new Set<string>();
  #ended = false;

  add(receipt: JsonObject): void {
    const payload = without(receipt, LINK, HASH), recording = this.#recording;
    if (recording === undefined) {
      this.#recording = { ...readOpening(without(payload, "schema"), ""), functions: [] };
      return;
    }
    if (this.#ended) throw new Refusal("it comes after the end of the recording");
    const members = Object.keys(payload).join(", "), last = recording.functions.at(-1);
    if (members === "function") {
      const subject = readSubject(payload.function, members);
      if (this.#names.has(subject.name)) {
        throw new Refusal(`the function ${brief(subject.name)} is recorded twice`);
      }
      this.#names.add(subject.name);
      recording.functions.push({ ...subject, trials: [] });
    } else if (members === "trials") {
      if (!last || last.absent) throw new Refusal("its trials follow no function that could run");
      for (const trial of listOf(readTrial)(payload.trials, members)) {
        if (last.settings.invariant === undefined) delete trial.holds;
        last.trials.push(trial);
      }
    } else if (members === "end") {
      mustEqual(payload.end, members, endOf(recording), "counting");
      this.#ended = true;
    } else {
      throw new Refusal(`it must hold one of function, trials and end, but has ${brief(members)}`);
    }
  }

  finish(): ReplayContent {
    if (this.#ended) return { kind: "replay", producer: "replay", recording: this.#recording! };
    throw new Refusal(
      "the recording is cut short: it has no closing count",
      "Restore the whole file, or record it again.",
    );
  }
}
