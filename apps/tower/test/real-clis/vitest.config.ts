import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['*.test.ts'],
    // These only catch a hang.
    testTimeout: 300_000,
    expect: { poll: { timeout: 120_000, interval: 100 } },
    fileParallelism: false,
    reporters: ['verbose', '../../../../scripts/vitest-reporter.mjs'],
  },
});
