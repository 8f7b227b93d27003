import { type Context, Hono } from 'hono';
import type { OidcSettings } from '../accounts/oidc-settings.ts';
import type { Tower } from '../context.ts';
import { type Gate, Visit } from './visit.ts';

type Oidc = typeof import('../accounts/oidc.ts');

const longestNext = 1000;

/** `/auth/oidc/start` and `/auth/oidc/callback`. Both end in a redirect. */
export function oidcRoutes(tower: Tower, gate: Gate, settings: OidcSettings): Hono {
  const { publicUrl } = tower;
  const redirectUri = `${publicUrl}/auth/oidc/callback`;

  /** Only a page of our own, or the sign-in could be used to send people elsewhere. */
  function pageAt(path = '/'): string {
    const url = path.length <= longestNext ? URL.parse(path, publicUrl) : null;
    return url?.href.startsWith(`${publicUrl}/`) ? url.href : `${publicUrl}/`;
  }

  const redirecting =
    (step: (oidc: Oidc, visit: Visit, c: Context) => Promise<string>) => async (c: Context) => {
      const oidc = await import('../accounts/oidc.ts');
      const visit = new Visit(tower, gate, c);
      const location = await step(oidc, visit, c).catch((err) => {
        if (!(err instanceof oidc.OidcRefusal)) throw err;
        tower.log.warn({ err }, 'An OIDC sign-in was refused');
        return `${publicUrl}/login?error=${err.reason}`;
      });
      visit.answerHeaders.set('location', location);
      return new Response(null, { status: 303, headers: visit.answerHeaders });
    };

  return new Hono()
    .get(
      '/start',
      redirecting(async ({ beginOidc }, visit, c) => {
        const { url, checks } = await beginOidc(settings, redirectUri);
        visit.setCookie(
          'oidc',
          String(new URLSearchParams({ ...checks, next: pageAt(c.req.query('next')) })),
        );
        return url.href;
      }),
    )
    .get(
      '/callback',
      redirecting(async ({ finishOidc, OidcRefusal }, visit, c) => {
        const { verifier, state, nonce, next } = Object.fromEntries(
          new URLSearchParams(visit.cookie('oidc')),
        );
        if (!verifier || !state || !nonce || state !== c.req.query('state')) throw new OidcRefusal('expired');
        visit.setCookie('oidc', null);
        const callback = new URL(new URL(c.req.url).search, redirectUri);
        visit.setCookie(
          'login',
          (await finishOidc(tower, settings, callback, { verifier, state, nonce })).login,
        );
        return pageAt(next);
      }),
    );
}
