import { users } from '@layover/db/schema';
import { eq } from 'drizzle-orm';
import * as client from 'openid-client';
import { email as emailInput } from '../api/account-inputs.ts';
import type { Tower } from '../context.ts';
import { LayoverError } from '../errors.ts';
import type { OidcSettings } from './oidc-settings.ts';
import { type SignedIn, signIn } from './sign-in.ts';
import { findUser } from './users.ts';

const providerTimeoutSec = 10;

const oidcRefusals = {
  expired: 'This sign-in was begun in another browser, or more than ten minutes ago. Start again.',
  provider: "The sign-in provider refused, or did not answer. Try again; the Tower's log has the details.",
  unverified: 'The provider has not verified your e-mail address. Verify it there, and try again.',
  not_allowed: 'You have no account here. Ask an admin to allow your e-mail address.',
  other_identity:
    'Your e-mail address belongs to another account at the provider. Ask an admin to remove and allow it again.',
};

export class OidcRefusal extends LayoverError {
  constructor(
    readonly reason: keyof typeof oidcRefusals,
    options?: ErrorOptions,
  ) {
    super('forbidden', oidcRefusals[reason], options);
  }
}

/** What the browser keeps between the two halves of a sign-in, so that any Tower can finish it. */
export interface Checks {
  verifier: string;
  state: string;
  nonce: string;
}

async function withProvider<T>(
  { issuer, clientId, clientSecret }: OidcSettings,
  work: (provider: client.Configuration) => Promise<T>,
): Promise<T> {
  const execute = [client.enableNonRepudiationChecks];
  if (issuer.protocol === 'http:') execute.push(client.allowInsecureRequests);
  // Basic is the one method that every provider must support.
  const method = clientSecret ? client.ClientSecretBasic(clientSecret) : client.None();
  try {
    return await work(
      await client.discovery(issuer, clientId, undefined, method, { execute, timeout: providerTimeoutSec }),
    );
  } catch (cause) {
    throw new OidcRefusal('provider', { cause });
  }
}

export const beginOidc = (settings: OidcSettings, redirectUri: string) =>
  withProvider(settings, async (provider) => {
    const checks: Checks = {
      verifier: client.randomPKCECodeVerifier(),
      state: client.randomState(),
      nonce: client.randomNonce(),
    };
    const url = client.buildAuthorizationUrl(provider, {
      redirect_uri: redirectUri,
      scope: 'openid email',
      code_challenge: await client.calculatePKCECodeChallenge(checks.verifier),
      code_challenge_method: 'S256',
      state: checks.state,
      nonce: checks.nonce,
    });
    return { url, checks };
  });

const identify = (settings: OidcSettings, callback: URL, { verifier, state, nonce }: Checks) =>
  withProvider(settings, async (provider) => {
    const tokens = await client.authorizationCodeGrant(provider, callback, {
      pkceCodeVerifier: verifier,
      expectedState: state,
      expectedNonce: nonce,
      idTokenExpected: true,
    });
    const claims = tokens.claims() as client.IDToken;
    const { email, email_verified } =
      'email_verified' in claims
        ? claims
        : await client.fetchUserInfo(provider, tokens.access_token, claims.sub);
    return { issuer: claims.iss, subject: claims.sub, email, verified: email_verified === true };
  });

export async function finishOidc(
  tower: Tower,
  settings: OidcSettings,
  callback: URL,
  checks: Checks,
): Promise<SignedIn> {
  const { email, verified, ...oidc } = await identify(settings, callback, checks);
  if (!verified || typeof email !== 'string') throw new OidcRefusal('unverified');
  // Lower-casing would turn some other characters, such as the Kelvin sign, into someone else's letters.
  const address = emailInput.safeParse(/^[ -~]*$/.test(email) && email).data;
  return tower.engine.transact(async (transaction) => {
    const user = address && (await findUser(transaction.tx, address));
    if (!user) throw new OidcRefusal('not_allowed');
    // A provider may give a departed person's address to someone new.
    if (user.oidc?.issuer === oidc.issuer && user.oidc.subject !== oidc.subject)
      throw new OidcRefusal('other_identity');
    await transaction.tx.update(users).set({ oidc }).where(eq(users.id, user.id));
    return signIn(transaction, user, 'oidc');
  });
}
