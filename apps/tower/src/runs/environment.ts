import type { Agent, EnvName } from '@layover/config';
import { LayoverError } from '../errors.ts';
import { listed } from '../text.ts';
import { createMasker, type Masker } from '../transcripts/mask.ts';

export function namesFor({ envFrom, mcpServers }: Agent): EnvName[] {
  const declared = [...envFrom, ...mcpServers.flatMap((server) => server.envFrom)];
  const inHeaders = mcpServers
    .flatMap((server) => (server.kind === 'http' ? Object.values(server.headersFrom) : []))
    .flatMap((template) => Array.from(template.matchAll(/\$\{(\w+)\}/g), ([, name = '']) => name))
    .filter((name) => !declared.some((each) => each.name === name));
  return [...declared, ...inHeaders.map((name) => ({ name, optional: false }))];
}

export const valuesOf = (names: EnvName[], env: NodeJS.ProcessEnv): Record<string, string> =>
  Object.fromEntries(names.flatMap(({ name }) => (typeof env[name] === 'string' ? [[name, env[name]]] : [])));

export const unsetAmong = (names: EnvName[], env: NodeJS.ProcessEnv): string[] =>
  names.filter(({ name, optional }) => !optional && typeof env[name] !== 'string').map(({ name }) => name);

/** The values that an agent and its MCP servers are given from the Tower's environment. All count as secrets. */
export const secretsFor = (agent: Agent, env: NodeJS.ProcessEnv): Record<string, string> =>
  valuesOf(namesFor(agent), env);

export const maskerFor = (agent: Agent, env: NodeJS.ProcessEnv, token: string): Masker =>
  createMasker([token, ...Object.values(secretsFor(agent, env))]);

export function refuseIfUnset(agent: Agent, env: NodeJS.ProcessEnv): void {
  const unset = unsetAmong(namesFor(agent), env);
  if (unset.length === 0) return;
  throw new LayoverError(
    'invalid',
    `env_from needs ${listed(unset)}, which the Tower's environment lacks. Set that, restart the Tower, and reply to this request.`,
  );
}
