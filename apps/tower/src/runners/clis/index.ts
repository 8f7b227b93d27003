import type { CliName } from '@layover/config';
import type { Cli } from './types.ts';

export const clis: Partial<Record<CliName, Cli>> = {};
