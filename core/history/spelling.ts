/** Gives a new run's metrics the names that a history has for them, as a comparison would. */
import { bareMetric, twins } from "../measure/spellings.ts";
import { grouped, NameMap } from "../name_map.ts";
import type { Metric } from "../speed/recording.ts";
import { metricsIn, type Readings } from "./entry.ts";

function byName(metrics: Metric[] = []): Map<string, Metric> {
  return new NameMap(metrics.map((it) => [it.metric, it]));
}

/** So `time` goes on a series of `time_ms`, and starts no other. */
export function spelledAsIn(earlier: Readings[]): <T extends Readings>(readings: T) => T {
  const lanesOf = (metrics: Metric[]): Map<string, Metric[]> =>
    grouped(metrics, ({ lane }) => lane);
  const known = lanesOf(metricsIn(earlier));
  const theirs = new NameMap([...known].map(([lane, all]) => [lane, byName(all)]));
  return (readings) => {
    const names = new NameMap(
      [...lanesOf(readings.metrics)].map((
        [lane, own],
      ) => [lane, twins(byName(own), theirs.get(lane) ?? byName(), bareMetric)]),
    );
    const renamed = <T extends { lane: string; metric?: string }>(it: T): T => {
      const metric = it.metric && names.get(it.lane)?.get(it.metric);
      return metric ? { ...it, metric } : it;
    };
    return {
      ...readings,
      metrics: readings.metrics.map(renamed),
      failures: readings.failures.map(renamed),
    };
  };
}
