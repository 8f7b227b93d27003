import { dirname, join } from 'node:path';
import { type Definition, type Finding, formatFindings, loadFactory } from '@layover/config';
import { LayoverError } from '../errors.ts';

/** Findings with paths that open from the current folder. */
export const locate = (config: string, findings: Finding[]): Finding[] =>
  findings.map((finding) => ({ ...finding, file: join(dirname(config), finding.file) }));

/** The factory at `config`. Refuses, with every error, one that is not valid. */
export function loadChecked(config: string): { definition: Definition; findings: Finding[] } {
  const { definition, findings } = loadFactory(config);
  if (definition) return { definition, findings };
  const errors = locate(config, findings).filter(({ severity }) => severity === 'error');
  throw new LayoverError('invalid', `The factory is not valid.\n${formatFindings(errors)}`);
}

export const loadDefinition = (config: string): Definition => loadChecked(config).definition;
