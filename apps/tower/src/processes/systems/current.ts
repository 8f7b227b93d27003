import { linux } from './linux.ts';
import { macos } from './macos.ts';
import type { ProcessSystem } from './system.ts';
import { windows } from './windows.ts';

export const system: ProcessSystem =
  process.platform === 'linux' ? linux : process.platform === 'win32' ? windows : macos;

/** Equal for two Towers only if a pid means the same process to both. */
export const machineId = (): Promise<string> => system.machineId();
