/** Seeded and quick. For a long run: PROPERTY_SCALE=100 PROPERTY_SEED=7 npx vitest run */
export function runs(count: number) {
  return { seed: Number(process.env.PROPERTY_SEED ?? 1), numRuns: count * Number(process.env.PROPERTY_SCALE ?? 1) };
}
