import type { Definition, EnvName } from '@layover/config';
import { namesFor } from '../runs/environment.ts';

/** Every variable that a factory takes from the Tower's environment, once for each of its users. */
export function variablesOf({
  agents,
  pipelines,
  notify,
  defaults,
}: Definition): (EnvName & { user: string })[] {
  const required = (name: string | undefined, user: string) =>
    name ? [{ name, optional: false, user }] : [];
  return [
    ...[...agents.values()].flatMap((agent) =>
      namesFor(agent).map((each) => ({ ...each, user: agent.name })),
    ),
    ...[...pipelines.values()].flatMap(({ name, webhook }) =>
      required(webhook?.secretFrom, `the webhook of ${name}`),
    ),
    ...[...pipelines.values()].flatMap(({ name, poll }) =>
      poll ? defaults.envFrom.map((each) => ({ ...each, user: `the poll of ${name}` })) : [],
    ),
    ...notify.flatMap(({ urlFrom, secretFrom }) =>
      [urlFrom, secretFrom].flatMap((name) => required(name, '[[notify]]')),
    ),
  ];
}
