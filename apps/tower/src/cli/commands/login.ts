import { hostname } from 'node:os';
import { LayoverError } from '../../errors.ts';
import type { GlobalOptions } from '../action.ts';
import { ask } from '../ask.ts';
import { withAddress, withLiveTower } from '../connection/connect.ts';
import { checkToken } from '../connection/locate.ts';
import { loginFile, storeToken } from '../connection/stored-login.ts';
import { oneLine, print, printJson, printNote } from '../output.ts';

interface Options extends GlobalOptions {
  email?: string;
  token?: boolean;
  print?: boolean;
}

export const loginName = (): string => `layover login on ${hostname()}`.slice(0, 100);

/** Stores a token, once the Tower has said whose it is. */
export async function keepLogin(options: GlobalOptions, url: string, token: string): Promise<void> {
  const { me } = await withAddress(options, { url, token }, ({ api }) => api.auth.status.query());
  if (!me)
    throw new LayoverError(
      'unauthorized',
      `The Tower at ${url} does not know that token. Copy it again, or make a new one.`,
    );
  storeToken(url, token);
  if (options.json) return printJson({ url, name: me.name, role: me.role, file: loginFile(url) });
  print(`Logged in to ${url} as ${oneLine(me.name)} (${me.role}).`);
  if (!options.url) printNote(`Commands use this login with --url ${url}, or that address in LAYOVER_URL.`);
}

export const run = (options: Options): Promise<void> =>
  withLiveTower(options, async (tower) => {
    // Finds a wrong address before a password is typed.
    await tower.api.auth.status.query();
    if (options.token) {
      return keepLogin(
        options,
        tower.url,
        checkToken((await ask('API token', { secret: true })).trim(), 'That'),
      );
    }
    const email = options.email ?? (await ask('E-mail address'));
    const password = await ask('Password', { secret: true });
    const { token } = await tower.api.auth.token.mutate({ email, password, name: loginName() });
    if (!options.print) return keepLogin(options, tower.url, token);
    return options.json ? printJson({ token }) : print(token);
  });
