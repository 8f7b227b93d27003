import { defineConfig } from 'vitest/config';
import base from '../../../../../vitest.config.ts';

export default defineConfig({
  ...base,
  test: { ...base.test, include: ['apps/tower/test/operations/release/make.ts'], testTimeout: 600_000 },
});
