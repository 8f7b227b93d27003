import type { MiddlewareHandler } from 'hono';
import { clip } from '../text.ts';
import { bearerOf } from './bearer.ts';
import { refusal } from './refusal.ts';
import type { Site } from './site.ts';

function objection({ publicUrl, exposed, isOwnHost }: Site, request: Request): string | undefined {
  const { headers, method } = request;
  const host = headers.get('host') ?? '';
  const seenHost = headers.get('x-forwarded-host')?.split(',')[0]?.trim() ?? host;
  const origin = headers.get('origin');
  const byCookie = headers.has('cookie') && bearerOf(request) === undefined;

  // Services call an exposed Tower by names that it cannot know. Only a browser can be tricked by a name.
  const checked = exposed ? (origin !== null || byCookie ? [seenHost] : []) : [host, seenHost];
  const strange = checked.find((each) => !isOwnHost(each));
  if (strange !== undefined) {
    return `This Tower does not answer to the name "${clip(strange, 100)}". Use ${publicUrl}, or name it in LAYOVER_PUBLIC_URL or LAYOVER_ALLOWED_HOSTS.`;
  }
  if (origin === null) {
    const changes = method !== 'GET' && method !== 'HEAD';
    return byCookie && changes
      ? 'A change made with a cookie needs an Origin header. Use an API token.'
      : undefined;
  }
  // The port counts: a page on another port of the same host is sent our cookies.
  const from = URL.parse(origin);
  const isPublicHost = from?.host === new URL(publicUrl).host;
  if (isPublicHost ? origin === publicUrl : from?.host === seenHost) return undefined;
  return `A page at ${clip(origin, 100)} may not use this Tower. Open ${publicUrl}, or set LAYOVER_PUBLIC_URL to the console's address.`;
}

/** Refuses what another site could make a browser send: a foreign `Origin`, or a `Host` from DNS rebinding. */
export const sameSiteOnly =
  (site: Site): MiddlewareHandler =>
  async (c, next) => {
    const message = objection(site, c.req.raw);
    return message ? refusal(c, 'FORBIDDEN', message) : next();
  };
