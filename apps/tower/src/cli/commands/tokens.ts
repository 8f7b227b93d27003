import type { Role } from '../../accounts/actor.ts';
import type { GlobalOptions } from '../action.ts';
import { allPages } from '../connection/all-pages.ts';
import { withTower } from '../connection/connect.ts';
import { oneLine, print, printJson, printNote, printResult } from '../output.ts';
import { printTable } from '../views/layout.ts';
import { dim, when } from '../views/words.ts';

export const list = (options: GlobalOptions) =>
  withTower(options, async ({ api }) => {
    const items = await allPages(api.tokens.list.query);
    if (options.json) return printJson({ items });
    if (items.length === 0)
      return print('There are no API tokens. Make one with `layover tokens create NAME`.');
    const rows = items.map(({ id, name, owner, role, scope, expiresAt, lastUsedAt }) => [
      id,
      owner ?? 'local',
      scope ? oneLine(`${role} of ${scope.factory}/${scope.pipeline}`) : role,
      expiresAt ? when(expiresAt) : 'never',
      lastUsedAt ? when(lastUsedAt) : 'never',
      oneLine(name),
    ]);
    printTable([['TOKEN', 'OWNER', 'ROLE', 'EXPIRES', 'LAST USED', 'NAME'].map(dim), ...rows]);
  });

export const create = (
  options: GlobalOptions & { role?: Role; pipeline?: string; expires?: number },
  name: string,
) =>
  withTower(options, async ({ api, factory }) => {
    const { role, pipeline, expires } = options;
    const made = await api.tokens.create.mutate({
      name,
      role,
      pipeline,
      factory: pipeline === undefined ? options.factory : await factory(),
      expiresInSec: expires && Math.ceil(expires / 1000),
    });
    if (options.json) return printJson(made);
    print(made.token);
    printNote(
      `This is ${made.id} (${made.role}), and it is not shown again. Pass it in LAYOVER_API_TOKEN, with --url or LAYOVER_URL.`,
    );
  });

export const revoke = (options: GlobalOptions, id: string) =>
  withTower(options, async ({ api }) => {
    const token = await api.tokens.revoke.mutate({ id });
    printResult(options, token, `Revoked ${token.id} (${token.name}).`);
  });
