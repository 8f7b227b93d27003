import type { Definition } from '@layover/config';
import { type Db, rows } from '@layover/db';
import { inbox, runs } from '@layover/db/schema';
import { and, desc, eq, inArray, isNull, ne, or, sql } from 'drizzle-orm';
import { counted, firstLine } from '../text.ts';
import { type Finding, findingsAbout } from './finding.ts';

const { ok, warning, error } = findingsAbout('history');
const recentMs = 7 * 86_400_000;
const failuresInARow = 3;

const at = (ms: number) => sql`${new Date(ms).toISOString()}::timestamptz`;

/** The runs of itineraries that ended lately, which an index finds however long the history is. */
const recentRuns = (factory: string, since: number) => sql`
  select run.* from itineraries itinerary join runs run on run.itinerary_id = itinerary.id
  where itinerary.factory = ${factory} and itinerary.ended_at >= ${at(since)} and run.ended_at >= ${at(since)}`;

async function repeatedFailures(db: Db, { name, agents }: Definition, since: number): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const agent of agents.keys()) {
    const verdicts = inArray(runs.status, ['succeeded', 'failed', 'timed_out']);
    const latest = await db
      .select({ id: runs.id, status: runs.status, detail: runs.detail, endedAt: runs.endedAt })
      .from(runs)
      .where(and(eq(runs.factory, name), eq(runs.agent, agent), verdicts))
      .orderBy(desc(runs.id))
      .limit(failuresInARow);
    const [last, ...earlier] = latest.filter(({ status }) => status !== 'succeeded');
    if (!last || earlier.length < failuresInARow - 1 || (last.endedAt ?? 0) < since) continue;
    findings.push(
      error(
        `The last ${failuresInARow} runs of ${agent} failed or timed out. The latest: ${firstLine(last.detail)}`,
        `Read \`layover logs ${last.id}\`, mend the cause, and run \`layover retry ${last.id}\`.`,
      ),
    );
  }
  return findings;
}

async function unreportedCosts(db: Db, factory: string, since: number): Promise<Finding[]> {
  // A run that was cut off is not expected to have printed its cost.
  const found = await rows<{ runner: string; count: number; example: string }>(
    db,
    sql`select runner, count(*), max(id) as example from (${recentRuns(factory, since)}) run
        where cost_source = 'unreported' and status = 'succeeded' group by runner order by runner`,
  );
  return found.map(({ runner, count, example }) =>
    warning(
      `Runner ${runner} reported no cost for ${counted(count, 'run')}, so totals are lower bounds.`,
      `See what it printed with \`layover logs ${example} --raw\`, and set the runner's \`cost\` or the model's [rates].`,
    ),
  );
}

/** The totals also hold runs that are not counted here, so they may be higher but never lower. */
async function ledgerGaps(db: Db, { name, reserve }: Definition, now: number): Promise<Finding[]> {
  const since = now - recentMs;
  const windowStart = Math.max(since, now - reserve.windowMs);
  const gaps = await rows<{ book: string }>(
    db,
    sql`with recent as (${recentRuns(name, since)})
        (select 'the cost of ' || id as book from itineraries itinerary
         where factory = ${name} and ended_at >= ${at(since)}
           and cost <> (select coalesce(sum(cost), 0) from runs where itinerary_id = itinerary.id) limit 5)
        union all select 'the daily totals' where (select sum(cost) from recent) > (
          select coalesce(sum(cost), 0) from daily_costs where factory = ${name} and day >= ${at(since)}::date - 1)
        union all select 'the Reserve' where (select sum(charged) from recent where ended_at > ${at(windowStart)}) > (
          select coalesce(sum(charged), 0) from spend where factory = ${name} and at > ${at(windowStart)})`,
  );
  return gaps.map(({ book }) =>
    error(
      `The runs' costs do not add up to ${book}.`,
      'If the database was edited by hand, restore a backup. Otherwise take one, and report this as a fault.',
    ),
  );
}

async function waitingItems(db: Db, factory: string): Promise<Finding[]> {
  const ours = or(eq(inbox.factory, factory), isNull(inbox.factory));
  const count = await db.$count(inbox, and(ours, isNull(inbox.settledAt), ne(inbox.kind, 'version')));
  return count > 0
    ? [warning(`The inbox holds ${counted(count, 'item')}.`, 'Go through `layover inbox`.')]
    : [];
}

export async function checkHistory(db: Db, definition: Definition, now: number): Promise<Finding[]> {
  const findings = [
    ...(await repeatedFailures(db, definition, now - recentMs)),
    ...(await unreportedCosts(db, definition.name, now - recentMs)),
    ...(await ledgerGaps(db, definition, now)),
  ];
  if (findings.length === 0)
    findings.push(ok('In the last 7 days no agent kept failing, and the costs add up.'));
  return [...findings, ...(await waitingItems(db, definition.name))];
}
