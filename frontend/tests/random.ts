/** Return a seeded generator of numbers in (0, 1): a Lehmer generator with modulus 2³¹ − 1. */
export function createRng(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
