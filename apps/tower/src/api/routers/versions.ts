import { graph } from '@layover/config';
import { versions } from '@layover/db/schema';
import { and, desc, eq, lt } from 'drizzle-orm';
import * as z from 'zod';
import type { Tower } from '../../context.ts';
import { chooseFactory } from '../../factories/choose.ts';
import { activateVersion } from '../../versions/activate.ts';
import { baseOf, changesSince } from '../../versions/changes.ts';
import {
  activeVersion,
  findVersion,
  selectVersions,
  sourceOf,
  type VersionRef,
} from '../../versions/find.ts';
import { pushChecked } from '../../versions/push.ts';
import { type Checked, checkEdit } from '../../versions/receive.ts';
import { markReviewed, rejectProposal } from '../../versions/review.ts';
import { openVersion, riskView, versionView } from '../../versions/view.ts';
import { inFactory, inVersion, label, pageOf, paging, sourceFiles } from '../inputs.ts';
import { admin, operator, router, viewer } from '../trpc.ts';

const named = inFactory.extend({ version: label });
/** All of a version's files, after an edit. */
const edited = inVersion.extend({ files: sourceFiles });

async function checkFiles(
  tower: Tower,
  input: VersionRef & { files: Record<string, string> },
): Promise<Checked> {
  const { id, factory } = await findVersion(tower, input);
  return checkEdit(await sourceOf(tower.db, id), factory, input.files);
}

export const versionsRouter = router({
  /** Newest first. */
  list: viewer
    .input(inFactory.extend(paging.shape).prefault({}))
    .query(async ({ ctx: { tower }, input: { factory, cursor, limit } }) => {
      const { name } = await tower.engine.read((world) => chooseFactory(world, factory));
      const rows = await selectVersions(tower.db)
        .where(and(eq(versions.factory, name), cursor ? lt(versions.id, cursor) : undefined))
        .orderBy(desc(versions.id))
        .limit(limit + 1);
      return pageOf(rows, limit, versionView);
    }),

  show: viewer.input(inVersion.prefault({})).query(async ({ ctx, input }) => {
    const { version, definition } = await openVersion(ctx.tower, input);
    return {
      ...versionView(version),
      files: definition.source.files,
      ...(await riskView(definition.source)),
    };
  }),

  /**
   * Changes by meaning and as text. Unless `against` names a version, a proposal is compared with the
   * active one, and any other with the last reviewed one that was active before it.
   */
  diff: viewer
    .input(inVersion.extend({ against: label.optional() }).prefault({}))
    .query(async ({ ctx: { tower }, input }) => {
      const version = await findVersion(tower, input);
      const against = input.against ?? (await baseOf(tower.db, version));
      const base =
        against === null ? null : await findVersion(tower, { factory: version.factory, version: against });
      const diff = await changesSince(tower.db, base?.id ?? null, await sourceOf(tower.db, version.id));
      return { from: base && versionView(base), to: versionView(version), ...diff };
    }),

  /** The route map. */
  graph: viewer.input(inVersion.prefault({})).query(async ({ ctx, input }) => {
    const { version, definition } = await openVersion(ctx.tower, input);
    const { nodes, edges } = graph(definition);
    return { versionId: version.id, nodes, edges };
  }),

  /** Validates edited files and compares them with the active version. It stores nothing; files do not fit in a GET. */
  check: operator.input(edited).mutation(async ({ ctx: { tower }, input }) => {
    const { valid, findings } = await checkFiles(tower, input);
    if (!valid) return { valid: false as const, findings };
    const active = await activeVersion(tower.db, valid.name);
    const diff = await changesSince(tower.db, active?.id ?? null, valid.source);
    return { valid: true as const, findings, ...diff, ...(await riskView(valid.source)) };
  }),

  /** Pushes edited files. `ifActive` is the id of the version that was active when the editing began. */
  save: operator
    .input(
      edited.extend({
        ifActive: label.optional(),
        propose: z.boolean().optional(),
        acknowledge: z.boolean().optional(),
      }),
    )
    .mutation(async ({ ctx: { tower, actor }, input }) =>
      pushChecked(tower, actor, await checkFiles(tower, input), input),
    ),

  review: operator.input(named).mutation(async ({ ctx: { tower, actor }, input }) => {
    const { id } = await findVersion(tower, input);
    return tower.engine.transact((transaction) => markReviewed(transaction, actor, id));
  }),

  /** Rolls back, or approves a proposal. */
  activate: admin
    .input(named.extend({ acknowledge: z.boolean().optional() }))
    .mutation(({ ctx, input }) => activateVersion(ctx.tower, ctx.actor, input)),

  reject: admin.input(named).mutation(async ({ ctx: { tower, actor }, input }) => {
    const { id } = await findVersion(tower, input);
    return tower.engine.transact((transaction) => rejectProposal(transaction, actor, id));
  }),
});
