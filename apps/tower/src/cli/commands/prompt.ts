import { flagsFor, renderPrompt } from '@layover/config';
import { unknownName } from '../../unknown-name.ts';
import type { GlobalOptions } from '../action.ts';
import { loadDefinition } from '../load-definition.ts';
import { plain, print, printJson } from '../output.ts';

interface Options extends GlobalOptions {
  pipeline?: string;
  flag?: Record<string, boolean>;
}

function assertKnown(kind: string, name: string, known: Map<string, unknown>): void {
  if (!known.has(name)) throw unknownName(kind, name, known);
}

export function run({ config, json, pipeline, flag: given = {} }: Options, agent: string): void {
  const definition = loadDefinition(config);
  assertKnown('agent', agent, definition.agents);
  if (pipeline !== undefined) assertKnown('pipeline', pipeline, definition.pipelines);
  // With no pipeline named, any pipeline's flag may be set, and the factory's defaults come first.
  const scopes = pipeline === undefined ? [...definition.pipelines.keys(), null] : [pipeline];
  const declared = new Map(scopes.flatMap((scope) => [...flagsFor(definition, scope)]));
  for (const name of Object.keys(given)) assertKnown('flag', name, declared);
  const flags = {
    ...Object.fromEntries([...declared].map(([name, flag]) => [name, flag.default])),
    ...given,
  };
  const text = renderPrompt(definition, agent, flags);
  if (json) printJson({ agent, pipeline: pipeline ?? null, flags, prompt: text });
  else print(plain(text).replace(/\n$/, ''));
}
