import { audit } from '@layover/db/schema';
import { and, desc, eq, lt } from 'drizzle-orm';
import { label, pageOf, paging } from '../inputs.ts';
import { admin, router } from '../trpc.ts';
import { iso } from '../values.ts';

const filter = label.optional();

export const auditRouter = router({
  /** Newest first. Each filter is an exact match. */
  list: admin
    .input(paging.extend({ actor: filter, action: filter, factory: filter, subject: filter }).prefault({}))
    .query(async ({ ctx: { tower }, input: { cursor, limit, ...filters } }) => {
      const matches = (['actor', 'action', 'factory', 'subject'] as const).map((column) => {
        const value = filters[column];
        return value === undefined ? undefined : eq(audit[column], value);
      });
      const rows = await tower.db
        .select()
        .from(audit)
        .where(and(...matches, cursor ? lt(audit.id, cursor) : undefined))
        .orderBy(desc(audit.id))
        .limit(limit + 1);
      return pageOf(rows, limit, (entry) => ({ ...entry, at: iso(entry.at) }));
    }),
});
