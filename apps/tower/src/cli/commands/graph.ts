import { graph } from '@layover/config';
import type { GlobalOptions } from '../action.ts';
import { loadDefinition } from '../load-definition.ts';
import { print, printJson } from '../output.ts';

export function run({ config, json }: GlobalOptions): void {
  const map = graph(loadDefinition(config));
  if (json) printJson(map);
  else print(map.mermaid);
}
