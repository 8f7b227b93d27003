import * as z from 'zod';
import { type Actor, audit } from '../../accounts/actor.ts';
import { deviceOf } from '../../accounts/attempts.ts';
import { acceptLink, readLink } from '../../accounts/links.ts';
import { endLogin } from '../../accounts/logins.ts';
import { changePassword, withPassword } from '../../accounts/passwords.ts';
import { type SignedIn, signIn } from '../../accounts/sign-in.ts';
import { createToken } from '../../accounts/tokens.ts';
import { countAdmins, personOf } from '../../accounts/users.ts';
import type { Visit } from '../../http/visit.ts';
import { email, newPassword, password, tokenName } from '../account-inputs.ts';
import { label } from '../inputs.ts';
import { open, router, scopedViewer, viewer } from '../trpc.ts';
import { iso } from '../values.ts';

const loginTokenMs = 90 * 86_400_000;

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
  login: open.input(z.object({ email, password })).mutation(async ({ ctx: { tower, visit }, input }) => {
    const attempt = { ...input, ...visit.visitor };
    return welcome(
      visit,
      await withPassword(tower, attempt, (transaction, user) => signIn(transaction, user, 'password')),
    );
  }),

  /** Exchanges a password for an API token, which ends with that password or after 90 days. */
  token: open
    .input(z.object({ email, password, name: tokenName }))
    .mutation(({ ctx: { tower, visit }, input }) =>
      withPassword(tower, { ...input, ...visit.visitor }, async (transaction, user) => {
        const { role } = user;
        const actor = { name: user.email, role, user: personOf(user) };
        const request = { name: input.name, role, expiresInMs: loginTokenMs, fromPassword: true };
        const { token, secret } = await createToken(transaction, actor, request);
        return { id: token.id, token: secret, role, expiresAt: iso(token.expiresAt) };
      }),
    ),

  logout: open.mutation(async ({ ctx: { tower, visit } }) => {
    const actor = await visit.actor();
    if (actor?.credential?.kind === 'login') {
      const { id } = actor.credential;
      await tower.engine.transact(async ({ tx, turn }) => {
        await endLogin(tx, id);
        audit(turn, actor, 'logout', { subject: actor.name });
      });
    }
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
    .input(z.object({ secret: label, password: newPassword, email: email.optional() }))
    .mutation(async ({ ctx: { tower, visit }, input }) => welcome(visit, await acceptLink(tower, input))),

  /** Signs you out everywhere else. */
  changePassword: viewer
    .input(z.object({ current: password, password: newPassword }))
    .mutation(async ({ ctx: { tower, actor, visit }, input }) => {
      visit.setCookie('device', await changePassword(tower, actor, { ...input, ...visit.visitor }));
      return { done: true };
    }),
});
