import { suggest } from '@layover/config';
import { LayoverError } from './errors.ts';
import { clip } from './text.ts';

export function unknownName(kind: string, name: string, known: Map<string, unknown>): LayoverError {
  const fix = suggest(name, known.keys(), 'Check the name.');
  return new LayoverError('not_found', `There is no ${kind} named "${clip(name, 80)}". ${fix}`);
}
