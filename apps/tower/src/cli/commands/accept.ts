import { LayoverError } from '../../errors.ts';
import type { GlobalOptions } from '../action.ts';
import { ask, askNewPassword } from '../ask.ts';
import { withLiveTower } from '../connection/connect.ts';
import { keepLogin, loginName } from './login.ts';

export async function run(given: GlobalOptions & { email?: string }, link: string): Promise<void> {
  const { origin, hash } = URL.parse(link.trim()) ?? {};
  if (!hash) throw new LayoverError('invalid', 'Give the whole link in quotes, with the part after "#".');
  const options = { ...given, url: given.url ?? origin };
  const secret = hash.slice(1);
  await withLiveTower(options, async (tower) => {
    const found = await tower.api.auth.link.mutate({ secret });
    const email = found.email ?? options.email ?? (await ask('E-mail address'));
    const password = await askNewPassword();
    const { token } = await tower.api.auth.acceptForToken.mutate({
      secret,
      email,
      password,
      name: loginName(),
    });
    await keepLogin(given, tower.url, token);
  });
}
