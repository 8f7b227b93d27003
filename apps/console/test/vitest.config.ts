import { defineConfig } from 'vitest/config';
import base from '../../../vitest.config.ts';

// `--mode NAME` runs scripts/NAME*.ts instead of the tests, one at a time, with the same Tower and browser.
export default defineConfig(({ mode }) => ({
  ...base,
  test: {
    ...base.test,
    include: [mode === 'test' ? 'apps/console/test/*.test.ts' : `apps/console/test/scripts/${mode}*.ts`],
    testTimeout: 900_000,
    maxWorkers: mode === 'test' ? 2 : 1,
  },
}));
