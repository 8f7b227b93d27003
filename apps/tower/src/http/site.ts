import { type OidcSettings, oidcSettings } from '../accounts/oidc-settings.ts';
import { LayoverError } from '../errors.ts';
import { isLoopbackName } from './addresses.ts';
import type { Listener } from './listen.ts';

/** How a Tower is reached. */
export interface Site {
  publicUrl: string;
  exposed: boolean;
  noAuth: boolean;
  oidc: OidcSettings | undefined;
  /** Whether a `Host` header names this Tower or its console. */
  isOwnHost(host: string): boolean;
}

interface Settings {
  publicUrl?: string;
  noAuth?: boolean;
  env: NodeJS.ProcessEnv;
}

function parsePublicUrl(text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url;
  throw new LayoverError(
    'invalid',
    `LAYOVER_PUBLIC_URL is "${text}". Give the address where people open Layover, with no path, as in https://layover.example.com.`,
  );
}

export function siteOf({ url, exposed }: Listener, { publicUrl, noAuth = false, env }: Settings): Site {
  const { origin, hostname } = parsePublicUrl(env.LAYOVER_PUBLIC_URL?.trim() || publicUrl || url);
  const others = env.LAYOVER_ALLOWED_HOSTS?.split(/[\s,]+/).filter(Boolean) ?? [];
  const hostnameOf = (host: string) => URL.parse(`http://${host}`)?.hostname ?? host;
  const names = [hostname, new URL(url).hostname, ...others.map(hostnameOf)];
  if (noAuth && (exposed || !names.every(isLoopbackName))) {
    throw new LayoverError(
      'invalid',
      '--no-auth works on loopback only, since anyone who reaches the Tower could run commands. Leave it out, or use --addr 127.0.0.1:PORT with no outside name in LAYOVER_PUBLIC_URL or LAYOVER_ALLOWED_HOSTS.',
    );
  }
  return {
    publicUrl: origin,
    exposed,
    noAuth,
    oidc: oidcSettings(env),
    isOwnHost: (host) => names.includes(hostnameOf(host)) || isLoopbackName(hostnameOf(host)),
  };
}
