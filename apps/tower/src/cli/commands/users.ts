import type { Role } from '../../accounts/actor.ts';
import { LayoverError } from '../../errors.ts';
import type { GlobalOptions } from '../action.ts';
import { ask, askNewPassword } from '../ask.ts';
import { allPages } from '../connection/all-pages.ts';
import { withLiveTower, withTower } from '../connection/connect.ts';
import { print, printJson, printNote, printResult } from '../output.ts';
import { printTable } from '../views/layout.ts';
import { dim, when } from '../views/words.ts';

type Options = GlobalOptions & { role?: Role };

export const list = (options: Options) =>
  withTower(options, async ({ api }) => {
    const items = await allPages(api.users.list.query);
    if (options.json) return printJson({ items });
    if (items.length === 0)
      return print('There are no users. Add one with `layover users invite EMAIL --role admin`.');
    const rows = items.map(({ email, role, hasPassword, usesOidc, lastLoginAt, linkExpiresAt }) => {
      const link = linkExpiresAt && (Date.parse(linkExpiresAt) > Date.now() ? 'unused link' : 'expired link');
      const ways = [hasPassword && 'password', usesOidc && 'OIDC', link].filter(Boolean).join(', ');
      return [email, role, lastLoginAt ? when(lastLoginAt) : 'never', ways || 'OIDC'];
    });
    printTable([['USER', 'ROLE', 'LAST LOGIN', 'SIGNS IN BY'].map(dim), ...rows]);
  });

function printLink({ json }: Options, issued: { email: string; link: string; expiresAt: string }) {
  if (json) return printJson(issued);
  print(issued.link);
  printNote(
    `Give this to ${issued.email}, to open or to pass to \`layover users accept\`. It works once, until ${issued.expiresAt}.`,
  );
}

/** A Tower that was opened for one command has an address that ends with it. */
export const invite = (options: Options, email: string) =>
  withLiveTower(options, async ({ api }) =>
    printLink(options, await api.users.invite.mutate({ email, role: options.role })),
  );

export const reset = (options: Options, user: string) =>
  withLiveTower(options, async ({ api }) => printLink(options, await api.users.reset.mutate({ user })));

export const allow = (options: Options, email: string) =>
  withTower(options, async ({ api }) => {
    const user = await api.users.allow.mutate({ email, role: options.role });
    printResult(options, user, `${user.email} may now sign in through OIDC, as ${user.role}.`);
  });

export const setRole = (options: Options, email: string, role: Role) =>
  withTower(options, async ({ api }) => {
    const user = await api.users.setRole.mutate({ user: email, role });
    printResult(options, user, `${user.email} now has the ${user.role} role.`);
  });

export const remove = (options: Options, email: string) =>
  withTower(options, async ({ api }) => {
    const user = await api.users.remove.mutate({ user: email });
    printResult(options, user, `Removed ${user.email}, with their logins and tokens.`);
  });

export const changePassword = (options: Options) =>
  withLiveTower(options, async ({ api, url }) => {
    if (!(await api.auth.me.query()).user) {
      throw new LayoverError(
        'invalid',
        `This token is nobody's own. Run \`layover login --url ${url}\`, and give --url here too.`,
      );
    }
    const current = await ask('Current password', { secret: true });
    const result = await api.auth.changePassword.mutate({ current, password: await askNewPassword() });
    printResult(options, result, 'Changed your password, and signed you out everywhere else.');
  });
