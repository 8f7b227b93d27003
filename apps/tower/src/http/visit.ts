import type { HttpBindings } from '@hono/node-server';
import { getConnInfo } from '@hono/node-server/conninfo';
import type { Context } from 'hono';
import { parse, serialize } from 'hono/utils/cookie';
import { type Actor, localAdmin } from '../accounts/actor.ts';
import type { Visitor } from '../accounts/attempts.ts';
import { actorOfLogin } from '../accounts/logins.ts';
import type { Revocations } from '../accounts/revocations.ts';
import { actorOfToken } from '../accounts/tokens.ts';
import type { Tower } from '../context.ts';
import { LayoverError } from '../errors.ts';
import { sha256 } from '../ids.ts';
import { clientAddress } from './addresses.ts';
import { bearerOf } from './bearer.ts';
import type { Site } from './site.ts';

export interface Gate {
  localToken: string;
  site: Site;
  revocations: Revocations;
}

/** In seconds. A login's own expiry is kept in the database, where use extends it. */
const cookieLifetimes = { login: 400 * 86_400, device: 400 * 86_400, oidc: 600 };
type Cookie = keyof typeof cookieLifetimes;

/** One request: who makes it, and the cookies that go back. */
export class Visit {
  readonly request: Request;
  readonly answerHeaders = new Headers({ 'cache-control': 'no-store, no-transform' });
  #actor: Promise<Actor | undefined> | undefined;

  constructor(
    private readonly tower: Tower,
    readonly gate: Gate,
    private readonly http: Context,
  ) {
    const { raw } = http.req;
    this.request = raw;
    if (raw.method !== 'GET') return;
    // A subscription stops at its request's signal, which has to fire also when it is we who end the answer.
    const ended = new AbortController();
    (http.env as HttpBindings).outgoing.once('close', () => ended.abort());
    this.request = new Request(raw.url, { headers: raw.headers, signal: ended.signal });
  }

  actor(): Promise<Actor | undefined> {
    this.#actor ??= this.#identify();
    return this.#actor;
  }

  async #identify(): Promise<Actor | undefined> {
    const token = bearerOf(this.request);
    if (token !== undefined) {
      return sha256(token) === sha256(this.gate.localToken) ? localAdmin : actorOfToken(this.tower, token);
    }
    if (this.gate.site.noAuth) return localAdmin;
    const login = this.cookie('login');
    return login ? actorOfLogin(this.tower.db, login) : undefined;
  }

  /** Passes a stream on for as long as the actor's login or token holds. */
  async *whileAllowed<T>({ credential }: Actor, stream: AsyncIterable<T>): AsyncGenerator<T> {
    if (!credential) return yield* stream;
    const values = stream[Symbol.asyncIterator]();
    let revoked = false;
    let interrupt = () => {};
    const stopWatching = this.gate.revocations.watch(async () => {
      const actor = await this.#identify();
      revoked ||= !actor;
      if (revoked) interrupt();
      return actor?.credential?.expiresAt ?? null;
    });
    try {
      while (!revoked) {
        const next = await new Promise<IteratorResult<T> | undefined>((resolve, reject) => {
          interrupt = () => resolve(undefined);
          values.next().then(resolve, reject);
        });
        if (next?.done) return;
        if (next) yield next.value;
      }
      throw new LayoverError('unauthorized', 'Your login or token has ended. Sign in again.');
    } finally {
      stopWatching();
      // Not awaited: a stream that is waiting for news ends only at the request's signal.
      values.return?.().catch(() => {});
    }
  }

  get visitor(): Visitor {
    const peer = getConnInfo(this.http).remote.address ?? '';
    return {
      address: clientAddress(peer, this.http.req.header('x-forwarded-for')),
      device: this.cookie('device'),
    };
  }

  /** Browsers share cookies between a host's ports, so the port is in the name. */
  #nameOf(cookie: Cookie): string {
    const { protocol, port } = new URL(this.tower.publicUrl);
    return `${protocol === 'https:' ? '__Host-' : ''}layover_${cookie}${port && `_${port}`}`;
  }

  cookie(cookie: Cookie): string | undefined {
    const name = this.#nameOf(cookie);
    return parse(this.http.req.header('cookie') ?? '', name)[name];
  }

  /** Null removes it. */
  setCookie(cookie: Cookie, value: string | null): void {
    const secure =
      this.tower.publicUrl.startsWith('https:') ||
      /^https/.test(this.http.req.header('x-forwarded-proto') ?? '');
    const maxAge = value === null ? 0 : cookieLifetimes[cookie];
    this.answerHeaders.append(
      'set-cookie',
      serialize(this.#nameOf(cookie), value ?? '', {
        httpOnly: true,
        sameSite: 'Lax',
        path: '/',
        secure,
        maxAge,
      }),
    );
  }
}
