import type { Db } from '@layover/db';
import { itineraries } from '@layover/db/schema';
import { and, eq } from 'drizzle-orm';
import { LayoverError } from '../errors.ts';
import { itineraryIdOf, notFound } from '../itineraries/find.ts';
import type { Actor, Scope } from './actor.ts';

export const outOfScope = ({ factory, pipeline }: Scope): LayoverError =>
  new LayoverError(
    'forbidden',
    `This token can only trigger and read pipeline ${pipeline} of ${factory}. Use another token for this.`,
  );

/** What a request asks for, filled in from a limited token's scope. It refuses whatever lies outside. */
export function narrowed({ scope }: Actor, asked: Partial<Scope>): Partial<Scope> {
  if (!scope) return asked;
  const { factory = scope.factory, pipeline = scope.pipeline } = asked;
  if (factory !== scope.factory || pipeline !== scope.pipeline) throw outOfScope(scope);
  return scope;
}

/** Another pipeline's id gets the same answer as one that never existed. */
export async function checkInScope(db: Db, { factory, pipeline }: Scope, id: string): Promise<void> {
  const unknown = notFound(`work of pipeline ${pipeline} with the id`, id);
  const itineraryId = await itineraryIdOf(db, id).catch((error) => {
    throw error instanceof LayoverError ? unknown : error;
  });
  const own = and(eq(itineraries.factory, factory), eq(itineraries.pipeline, pipeline));
  if ((await db.$count(itineraries, and(own, eq(itineraries.id, itineraryId)))) === 0) throw unknown;
}
