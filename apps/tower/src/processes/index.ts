export { endRun } from './end-run.ts';
export { minimalEnvironment } from './environment.ts';
export { type ProcessEnd, type ProcessOptions, type RunProcess, startProcess } from './start.ts';
export { machineId } from './systems/current.ts';
export type { ProcessIdentity } from './systems/system.ts';
export { startWatchdog, type Watchdog } from './watchdog.ts';
