import type { Db } from '@layover/db';
import { itineraries } from '@layover/db/schema';
import { and, eq, inArray } from 'drizzle-orm';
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

/** Those of these itineraries that belong to the pipeline. */
export async function inScope(db: Db, { factory, pipeline }: Scope, ids: string[]): Promise<string[]> {
  const own = and(eq(itineraries.factory, factory), eq(itineraries.pipeline, pipeline));
  const rows = await db
    .select({ id: itineraries.id })
    .from(itineraries)
    .where(and(own, inArray(itineraries.id, ids)));
  return rows.map(({ id }) => id);
}

/** Another pipeline's id gets the same answer as one that never existed. */
export async function checkInScope(db: Db, scope: Scope, id: string): Promise<void> {
  const unknown = notFound(`work of pipeline ${scope.pipeline} with the id`, id);
  const itineraryId = await itineraryIdOf(db, id).catch((error) => {
    throw error instanceof LayoverError ? unknown : error;
  });
  if ((await inScope(db, scope, [itineraryId])).length === 0) throw unknown;
}
