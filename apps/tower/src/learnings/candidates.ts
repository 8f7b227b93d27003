import type { Db } from '@layover/db';
import { learningStates, learnings } from '@layover/db/schema';
import { and, arrayContained, arrayContains, desc, gte, inArray, lt, or } from 'drizzle-orm';
import { isAmong } from '../engine/load.ts';
import { byPrecedence, type Learning, type Proposal, personsToDecide } from './learning.rules.ts';
import { ownedBy } from './store.ts';
import { isSame, resembling } from './words.ts';

type Wording = Pick<Proposal, 'factory' | 'agent' | 'words'>;
type Match = Pick<Learning, 'id' | 'state' | 'changedAt'>;

const pageSize = 500;
/** One match decides. The others stand in if a person deals with it meanwhile. */
const mostMatches = 20;
/** Covers transactions that were under way, and Towers whose clocks differ. */
const overlapMs = 60_000;

/** Every learning that could be the same as this one, and all that are a person's to decide. */
const couldMatch = ({ words }: Wording) =>
  or(
    inArray(learnings.state, personsToDecide),
    arrayContains(learnings.words, words),
    arrayContained(learnings.words, words),
  );

/**
 * Searches an agent's learnings, a page at a time and without the engine's lock. The function returned is
 * for under the lock: it reads only what was found, and what has changed since `now`.
 */
export async function searchLearnings(db: Db, wording: Wording, now: number) {
  const { id, state, changedAt, words } = learnings;
  const resembles = resembling(wording.words);
  const same: Match[] = [];
  const alike: Match[] = [];
  let cursor: string | undefined;
  do {
    const page = await db
      .select({ id, state, changedAt, words })
      .from(learnings)
      .where(and(ownedBy(wording), couldMatch(wording), cursor ? lt(id, cursor) : undefined))
      .orderBy(desc(id))
      .limit(pageSize);
    for (const each of page) {
      if (isSame(each.words, wording.words)) same.push(each);
      else if (personsToDecide.includes(each.state) && resembles(each.words)) alike.push(each);
    }
    cursor = page[pageSize - 1]?.id;
  } while (cursor);

  same.sort((a, b) => byPrecedence(a, b) || b.changedAt - a.changedAt);
  const ids = [same, alike].flatMap((found) => found.slice(0, mostMatches).map((each) => each.id));
  // Naming the states lets the index find the recent rows.
  const isRecent = and(ownedBy(wording), inArray(state, learningStates), gte(changedAt, now - overlapMs));
  return (tx: Db): Promise<Learning[]> =>
    tx
      .select()
      .from(learnings)
      .where(or(isAmong(id, ids), and(isRecent, couldMatch(wording))));
}
