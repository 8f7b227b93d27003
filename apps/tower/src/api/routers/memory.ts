import * as z from 'zod';
import { chooseShelf, historyOf, showDocument } from '../../memory/history.ts';
import { editDocument } from '../../memory/write.ts';
import { cleanText } from '../../transcripts/mask.ts';
import { inFactory, label, paging } from '../inputs.ts';
import { operator, router, viewer } from '../trpc.ts';

/** An agent's memory or, with no `agent`, the Logbook. */
const shelf = inFactory.extend({ agent: label.optional() });
const revision = z.int32().min(0);

export const memoryRouter = router({
  show: viewer
    .input(shelf.extend({ revision: revision.optional() }).prefault({}))
    .query(async ({ ctx: { tower }, input }) =>
      showDocument(tower.db, await chooseShelf(tower, input), input.revision),
    ),

  /** Agents' notes and people's edits, newest first. */
  history: viewer
    .input(
      shelf
        .extend({
          ...paging.shape,
          cursor: z
            .string()
            .regex(/^\d{1,9}$/)
            .nullish(),
        })
        .prefault({}),
    )
    .query(async ({ ctx: { tower }, input }) => historyOf(tower.db, await chooseShelf(tower, input), input)),

  /**
   * `basedOn` is the revision that `show` gave. Notes added since then are kept after the text, so call
   * `show` again before the next edit. If another person has edited since then, it is a conflict.
   */
  edit: operator
    .input(shelf.extend({ text: z.string().overwrite(cleanText), basedOn: revision }))
    .mutation(async ({ ctx: { tower, actor }, input }) =>
      editDocument(tower, actor, await chooseShelf(tower, input), input),
    ),
});
