import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Node 20 cannot parse `await using`.
  oxc: { target: 'node20' },
  test: {
    globalSetup: ['packages/db/src/testing/global-setup.ts', 'apps/tower/test/support/build-analyst.mjs'],
    reporters: ['default', './scripts/vitest-reporter.mjs'],
    include: ['{apps/tower,packages/*}/test/**/*.test.ts'],
    exclude: ['**/node_modules/**', 'apps/tower/test/real-clis/**'],
    // Tests start real processes and databases; these only catch a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
    maxWorkers: '100%',
  },
});
