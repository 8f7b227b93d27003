import { join } from 'node:path';

export const runsFolder = (dataDir: string): string => join(dataDir, 'runs');

/** Ids begin with the time, so each shelf holds the runs of about 17 hours and no folder grows without end. */
export const runFolder = (dataDir: string, runId: string): string =>
  join(runsFolder(dataDir), runId.slice('run_'.length, 'run_'.length + 3), runId);

export const transcriptPath = (dataDir: string, runId: string): string =>
  join(runFolder(dataDir, runId), 'transcript.log');
