import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/bench/*.bench.ts'], globalSetup: 'test/support/global-setup.ts', testTimeout: 1_800_000 },
});
