export { appliedMigrations } from '../migrate.ts';
export { dumpTables, type Heading, rowLine } from './dump.ts';
export type { Batch } from './load.ts';
export { restoreDatabase } from './restore.ts';
