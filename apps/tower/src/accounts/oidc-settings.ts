import { LayoverError } from '../errors.ts';
import { isLoopbackName } from '../http/addresses.ts';

export interface OidcSettings {
  issuer: URL;
  clientId: string;
  clientSecret: string | undefined;
  /** What the sign-in button calls the provider. */
  name: string;
}

export function oidcSettings(env: NodeJS.ProcessEnv): OidcSettings | undefined {
  const { LAYOVER_OIDC_ISSUER: given, LAYOVER_OIDC_CLIENT_ID: clientId } = env;
  if (!given && !clientId) return undefined;
  if (!given || !clientId) {
    throw new LayoverError(
      'invalid',
      'OIDC sign-in needs both LAYOVER_OIDC_ISSUER and LAYOVER_OIDC_CLIENT_ID. Set both or neither.',
    );
  }
  const issuer = URL.parse(given);
  if (
    !issuer ||
    !(issuer.protocol === 'https:' || (issuer.protocol === 'http:' && isLoopbackName(issuer.hostname)))
  ) {
    throw new LayoverError(
      'invalid',
      `LAYOVER_OIDC_ISSUER is "${given}". Give the provider's https address.`,
    );
  }
  const clientSecret = env.LAYOVER_OIDC_CLIENT_SECRET || undefined;
  return { issuer, clientId, clientSecret, name: env.LAYOVER_OIDC_NAME || issuer.hostname };
}
