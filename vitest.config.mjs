import { defineConfig } from 'vitest/config';

const needsCluster = 'test/**/*.cluster.test.ts';

export default defineConfig({
  test: {
    // Many tests spend their time waiting for a controller or a timer.
    maxWorkers: 3,
    projects: [
      { test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: [needsCluster], testTimeout: 30_000 } },
      {
        test: {
          name: 'cluster',
          include: [needsCluster],
          globalSetup: 'test/support/global-setup.ts',
          testTimeout: 120_000,
          hookTimeout: 180_000,
        },
      },
    ],
  },
});
