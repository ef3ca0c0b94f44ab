/** The chains that we write ourselves, by the `schema` of their first receipt. */
import { HISTORY_SCHEMA } from "../../core/history/entry.ts";
import { HistoryRecorder } from "../../core/history/recorder.ts";
import type { Json } from "../../core/json/value.ts";
import type { Recorder } from "../../core/measure/side.ts";
import { RECORDING_SCHEMAS, ReplayRecorder } from "../../core/replay/recording.ts";
import { SpeedRecorder } from "../../core/speed/recorder.ts";
import { SPEED_SCHEMA } from "../../core/speed/recording.ts";

const RECORDERS: Record<string, () => Recorder> = {
  ...Object.fromEntries(RECORDING_SCHEMAS.map((schema) => [schema, () => new ReplayRecorder()])),
  [SPEED_SCHEMA]: () => new SpeedRecorder(),
  [HISTORY_SCHEMA]: () => new HistoryRecorder(),
};

export function recorderFor(schema: Json | undefined): Recorder | undefined {
  return typeof schema === "string" && Object.hasOwn(RECORDERS, schema)
    ? RECORDERS[schema]!()
    : undefined;
}
