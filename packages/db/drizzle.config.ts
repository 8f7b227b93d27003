import { defineConfig } from 'drizzle-kit';

// Paths are relative to the repository's root, where `npm run db:generate` runs.
export default defineConfig({
  dialect: 'postgresql',
  schema: 'packages/db/src/schema/index.ts',
  out: 'drizzle',
  casing: 'snake_case',
});
