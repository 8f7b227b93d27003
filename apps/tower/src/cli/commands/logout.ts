import { messageOf } from '../../errors.ts';
import type { GlobalOptions } from '../action.ts';
import { withAddress, withLiveTower } from '../connection/connect.ts';
import { forgetToken, storedToken } from '../connection/stored-login.ts';
import { printNote, printResult } from '../output.ts';

export const run = (options: GlobalOptions): Promise<void> =>
  withLiveTower(options, async ({ url }) => {
    const token = storedToken(url);
    forgetToken(url);
    if (token) {
      await withAddress(options, { url, token }, ({ api }) => api.auth.logout.mutate()).catch((error) =>
        printNote(`The token is gone from this machine, but was not revoked. ${messageOf(error)}`),
      );
    }
    const sentence = token ? `Logged out of ${url}.` : `No login is stored for ${url}.`;
    printResult(options, { url, wasLoggedIn: token !== undefined }, sentence);
  });
