export { type Db, rows, runText } from './db.ts';
export { DatabaseOpenError, isUnavailable } from './errors.ts';
export { jobsAdapter } from './jobs-adapter.ts';
export { lockFolder } from './lock.ts';
export { type Database, type DatabaseOptions, openDatabase } from './open.ts';
export { toParameter } from './values.ts';
