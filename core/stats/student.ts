/**
 * Critical values of Student's t. They reach a receipt's hash, so they use only + − × ÷ and the
 * square root, which IEEE 754 defines to the last bit. `Math.exp` and its kin vary by engine.
 */

/** Degrees of freedom above this are treated as this, which widens an interval by under 1%. */
const MOST_FREEDOM = 1000;

/** The arc tangent of `x` ≥ 0: the angle is halved until a short series is exact. */
function arcTangent(x: number): number {
  for (let halving = 0; halving < 4; halving++) x /= 1 + Math.sqrt(1 + x * x);
  let sum = 0;
  for (let odd = 21; odd > 0; odd -= 2) sum = 1 / odd - x * x * sum;
  return 16 * x * sum;
}

/** P(|T| ≤ t), by the finite series for whole degrees of freedom (Abramowitz and Stegun 26.7.3–4). */
function within(t: number, freedom: number): number {
  const cosSquared = freedom / (freedom + t * t), sine = t / Math.sqrt(freedom + t * t);
  const odd = freedom % 2;
  let sum = 0;
  for (let power = odd, term = odd ? Math.sqrt(cosSquared) : 1; power < freedom - 1; power += 2) {
    sum += term;
    term *= cosSquared * (power + 1) / (power + 2);
  }
  return odd ? 2 / Math.PI * (arcTangent(t / Math.sqrt(freedom)) + sine * sum) : sine * sum;
}

/** The function from degrees of freedom to the t that `|T|` exceeds with probability `alpha`. */
export function criticalValues(alpha: number): (freedom: number) => number {
  const known = new Map<number, number>();
  return (exact) => {
    // The nudge keeps a whole number that rounding left a hair short from losing a degree.
    const freedom = Math.max(1, Math.min(MOST_FREEDOM, Math.floor(exact + 1e-9)));
    let high = known.get(freedom);
    if (high !== undefined) return high;
    for (high = 1; 1 - within(high, freedom) > alpha;) high *= 2;
    for (let step = 0, low = 0; step < 44; step++) {
      const middle: number = (low + high) / 2;
      if (1 - within(middle, freedom) > alpha) low = middle;
      else high = middle;
    }
    known.set(freedom, high);
    return high;
  };
}
