import * as z from 'zod';
import type { Actor } from '../../accounts/actor.ts';
import { deviceOf } from '../../accounts/attempts.ts';
import { acceptLink, readLink } from '../../accounts/links.ts';
import { changePassword, withPassword } from '../../accounts/passwords.ts';
import { type SignedIn, signIn, signInForToken, signOut } from '../../accounts/sign-in.ts';
import type { ApiToken } from '../../accounts/tokens.ts';
import { countAdmins } from '../../accounts/users.ts';
import type { Visit } from '../../http/visit.ts';
import { email, newPassword, password, tokenName } from '../account-inputs.ts';
import { label } from '../inputs.ts';
import { open, router, scopedViewer, viewer } from '../trpc.ts';
import { iso } from '../values.ts';

const credentials = z.object({ email, password });
const acceptance = z.object({ secret: label, password: newPassword, email: email.optional() });

const loginTokenView = ({ token, secret }: { token: ApiToken; secret: string }) => ({
  id: token.id,
  token: secret,
  role: token.role,
  expiresAt: iso(token.expiresAt),
});

const actorView = ({ name, role, user, scope, credential }: Actor) => ({
  name,
  role,
  user: user ?? null,
  scope: scope ?? null,
  via: credential?.kind ?? ('local' as const),
  tokenId: credential?.kind === 'token' ? credential.id : null,
});

function welcome(visit: Visit, { user, login }: SignedIn) {
  visit.setCookie('login', login);
  if (user.passwordHash) visit.setCookie('device', deviceOf(user.passwordHash));
  return { email: user.email, role: user.role };
}

export const authRouter = router({
  /** What a login page needs to know. `me` is null for someone who is not signed in. */
  status: open.query(async ({ ctx: { tower, visit } }) => {
    const { noAuth, oidc } = visit.gate.site;
    const actor = await visit.actor();
    return {
      me: actor ? actorView(actor) : null,
      noAuth,
      needsSetup: !noAuth && (await countAdmins(tower.db)) === 0,
      oidc: oidc ? { name: oidc.name, path: '/auth/oidc/start' } : null,
    };
  }),

  me: scopedViewer.query(({ ctx }) => actorView(ctx.actor)),

  /** Sets the login cookie. */
  login: open
    .input(credentials)
    .mutation(async ({ ctx: { tower, visit }, input }) =>
      welcome(visit, await withPassword(tower, { ...input, ...visit.visitor }, signIn)),
    ),

  /** Exchanges a password for an API token, which ends with that password or after 90 days. */
  token: open
    .input(credentials.extend({ name: tokenName }))
    .mutation(async ({ ctx: { tower, visit }, input }) =>
      loginTokenView(await withPassword(tower, { ...input, ...visit.visitor }, signInForToken(input.name))),
    ),

  /** Ends your login, or a token that was given for a password. */
  logout: open.mutation(async ({ ctx: { tower, visit } }) => {
    const actor = await visit.actor();
    if (actor) await signOut(tower, actor);
    visit.setCookie('login', null);
    return { done: true };
  }),

  /** Says what a link is for, without using it up. It is a mutation to keep the secret out of URLs. */
  link: open.input(z.object({ secret: label })).mutation(async ({ ctx: { tower }, input }) => {
    const { kind, user } = await readLink(tower.db, input.secret, tower.now());
    return { kind, email: user?.email ?? null, role: user?.role ?? 'admin' };
  }),

  /** Uses a first-admin, invitation or reset link, and sets the login cookie. Only the first needs `email`. */
  accept: open
    .input(acceptance)
    .mutation(async ({ ctx: { tower, visit }, input }) =>
      welcome(visit, await acceptLink(tower, input, signIn)),
    ),

  /** Likewise, but gives what `token` gives in place of a cookie. */
  acceptForToken: open
    .input(acceptance.extend({ name: tokenName }))
    .mutation(async ({ ctx, input }) =>
      loginTokenView(await acceptLink(ctx.tower, input, signInForToken(input.name))),
    ),

  /** Signs you out everywhere else. */
  changePassword: viewer
    .input(z.object({ current: password, password: newPassword }))
    .mutation(async ({ ctx: { tower, actor, visit }, input }) => {
      visit.setCookie('device', await changePassword(tower, actor, { ...input, ...visit.visitor }));
      return { done: true };
    }),
});
