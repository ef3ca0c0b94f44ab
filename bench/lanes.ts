/** Tools' files with many lanes of many samples. */
import { cli, heading, race, ratio, row, shown } from "./measure.ts";
import { uniform } from "./simulation.ts";

/** Writes a synthetic hyperfine file of 30 samples a lane, and gives its path. */
function write(folder: string, lanes: number, seed: number): string {
  const random = uniform(seed), path = `${folder}/${lanes}-${seed}.json`;
  const results = Array.from({ length: lanes }, (_, lane) => {
    const times = Array.from(
      { length: 30 },
      () => Number((1 + lane / lanes - 0.01 * Math.log(random())).toFixed(9)),
    );
    return {
      command: `lane-${lane}`,
      mean: times.reduce((sum, time) => sum + time) / 30,
      times,
      exit_codes: times.map(() => 0),
    };
  });
  Deno.writeTextFileSync(path, JSON.stringify({ results }));
  return path;
}

export async function manyLanes(folder: string): Promise<void> {
  const [small, large] = await race(
    3,
    ...[1e4, 1e5].map((lanes) =>
      cli("crosscheck", write(folder, lanes, 1), write(folder, lanes, 2))
    ),
  );
  heading("`crosscheck`", "10,000", "100,000", "Time grows by");
  row("lanes of 30 samples a side", shown(small!), shown(large!), ratio(large!, small!));
}
