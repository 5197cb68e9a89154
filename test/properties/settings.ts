const scale = Number(process.env.KUBE_OWNERSHIP_TEST_SCALE ?? 1);
const seed = Number(process.env.KUBE_OWNERSHIP_TEST_SEED ?? 1);

/** fast-check's parameters. KUBE_OWNERSHIP_TEST_SCALE multiplies the number of runs. */
export function runs(count: number) {
  return { numRuns: count * scale, seed };
}

export const timeout = 120_000 * scale;
