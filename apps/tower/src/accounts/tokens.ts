import { apiTokens, users } from '@layover/db/schema';
import { and, eq } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import type { Transaction } from '../engine/engine.ts';
import type { World } from '../engine/world.ts';
import { LayoverError } from '../errors.ts';
import { chooseFactory } from '../factories/choose.ts';
import { newToken, sha256 } from '../ids.ts';
import { clip } from '../text.ts';
import { unknownName } from '../unknown-name.ts';
import { type Actor, audit, localAdmin, outranks, type Role, type Scope } from './actor.ts';
import { announceRevocation } from './revocations.ts';
import { personOf } from './users.ts';

export type ApiToken = typeof apiTokens.$inferSelect;

const prefix = 'lva';
const noteUseEveryMs = 60_000;

const lesser = (role: Role, other: Role): Role => (outranks(role, other) ? other : role);

/** What a token may do now: never more than its owner. */
export const presentRole = (token: ApiToken, owner: { role: Role } | null): Role =>
  lesser(token.role, (owner ?? localAdmin).role);

export async function actorOfToken({ db, now }: Tower, secret: string): Promise<Actor | undefined> {
  if (!secret.startsWith(`${prefix}_`)) return undefined;
  const [row] = await db
    .select({ token: apiTokens, owner: users })
    .from(apiTokens)
    .leftJoin(users, eq(users.id, apiTokens.userId))
    .where(eq(apiTokens.secretHash, sha256(secret)));
  if (!row) return undefined;
  const { token, owner } = row;
  if (token.expiresAt !== null && token.expiresAt <= now()) return undefined;
  if (now() - (token.lastUsedAt ?? 0) >= noteUseEveryMs) {
    await db.update(apiTokens).set({ lastUsedAt: now() }).where(eq(apiTokens.id, token.id));
  }
  return {
    name: token.fromPassword && owner ? owner.email : `${owner?.email ?? localAdmin.name} via ${token.name}`,
    role: presentRole(token, owner),
    user: owner ? personOf(owner) : undefined,
    scope: token.scope ?? undefined,
    credential: { kind: 'token', id: token.id, personal: token.fromPassword, expiresAt: token.expiresAt },
  };
}

export interface TokenRequest {
  name: string;
  role?: Role;
  factory?: string;
  pipeline?: string;
  expiresInMs?: number;
  fromPassword?: boolean;
}

function scopeOf(world: World, asked: string | undefined, pipeline: string): Scope {
  const factory = chooseFactory(world, asked);
  const { pipelines } = world.definitionOf(factory);
  if (pipelines.has(pipeline)) return { factory: factory.name, pipeline };
  throw unknownName('pipeline', pipeline, pipelines);
}

/** The secret is given this once. */
export async function createToken({ tx, turn }: Transaction, actor: Actor, request: TokenRequest) {
  const { name, factory, pipeline, expiresInMs, fromPassword = false } = request;
  if (actor.credential?.kind === 'token' && actor.role !== 'admin') {
    throw new LayoverError(
      'forbidden',
      "Only an admin's token can make tokens. Make one in the console, or with `layover login --print`.",
    );
  }
  if (factory !== undefined && pipeline === undefined) {
    throw new LayoverError(
      'invalid',
      'A token can be limited to a pipeline, not to a factory. Name the pipeline too.',
    );
  }
  const { role = lesser(actor.role, 'operator') } = request;
  if (outranks(role, actor.role)) {
    throw new LayoverError(
      'forbidden',
      `A token cannot do more than you can, and your role is ${actor.role}.`,
    );
  }
  // A service's token must not renew itself. A person's sign-in only stands for them.
  const latest = (actor.credential?.personal ? null : actor.credential?.expiresAt) ?? Infinity;
  const expiresAt = Math.min(turn.now + (expiresInMs ?? Infinity), latest);
  const secret = newToken(prefix);
  const token: ApiToken = {
    id: turn.id('tok'),
    secretHash: sha256(secret),
    name,
    userId: actor.user?.id ?? null,
    role: pipeline === undefined ? role : lesser(role, 'operator'),
    scope: pipeline === undefined ? null : scopeOf(turn.world, factory, pipeline),
    fromPassword,
    createdAt: turn.now,
    expiresAt: expiresAt === Infinity ? null : expiresAt,
    lastUsedAt: null,
  };
  await tx.insert(apiTokens).values(token);
  const detail = { name, role: token.role, pipeline };
  audit(turn, actor, 'token.create', { factory: token.scope?.factory, subject: token.id, detail });
  return { token, secret };
}

/** An admin sees every token, anyone else who is signed in their own, and a lesser token only itself. */
export function visibleTo({ role, user, credential }: Actor) {
  if (role === 'admin') return undefined;
  return user && credential?.kind === 'login'
    ? eq(apiTokens.userId, user.id)
    : eq(apiTokens.id, credential?.id ?? '');
}

export const revokeToken = ({ engine }: Tower, actor: Actor, id: string): Promise<ApiToken> =>
  engine.transact(async ({ tx, turn }) => {
    const [token] = await tx
      .delete(apiTokens)
      .where(and(eq(apiTokens.id, id), visibleTo(actor)))
      .returning();
    if (!token) {
      throw new LayoverError(
        'not_found',
        `You have no token "${clip(id, 80)}". \`layover tokens\` gives the ids.`,
      );
    }
    await announceRevocation(tx);
    audit(turn, actor, 'token.revoke', { subject: id, detail: { name: token.name } });
    return token;
  });
