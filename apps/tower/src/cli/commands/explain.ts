import { explain, formatExplanation } from '@layover/config';
import type { GlobalOptions } from '../action.ts';
import { loadDefinition } from '../load-definition.ts';
import { paint, plain, print, printJson } from '../output.ts';

export function run({ config, json }: GlobalOptions): void {
  const explanation = explain(loadDefinition(config));
  if (json) printJson(explanation);
  else print(plain(formatExplanation(explanation)).replace(/^\S.*/gm, (heading) => paint('bold', heading)));
}
