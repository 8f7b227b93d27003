import type { Db } from '@layover/db';
import { runs } from '@layover/db/schema';
import { eq } from 'drizzle-orm';
import type { Run } from '../engine/state.ts';
import { notFound } from '../itineraries/find.ts';

export async function getRun(db: Db, id: string): Promise<Run> {
  const [run] = await db.select().from(runs).where(eq(runs.id, id));
  if (!run) throw notFound('run', id);
  return run;
}
