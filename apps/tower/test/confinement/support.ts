import { test } from 'vitest';
import { createProject } from '../support/cli.ts';
import type { FactorySketch } from '../support/tower.ts';

export const onLinux = test.runIf(process.platform === 'linux');

export const confinedProject = (sketch: FactorySketch) => createProject('server', sketch, { confine: true });

/** The scripts that a run could carry out. */
export async function thoseThatWork(puppet, scripts: string[]): Promise<string[]> {
  const worked: string[] = [];
  for (const script of scripts) if ((await puppet.sh(script)).status === 0) worked.push(script);
  return worked;
}
