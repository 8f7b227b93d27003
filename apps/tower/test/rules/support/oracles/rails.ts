import type { Run } from '../../../../src/engine/state.ts';
import { hold, total } from '../witness.ts';
import { type Moment, running, stopped } from './moment.ts';

const spent = (run: Run) => run.charged;
const promised = (run: Run) => (running(run) ? Math.max(run.reservation, run.charged) : run.charged);

/** The least that is left of the Reserve and of a run's pipeline's share, with live runs counted by `amount`. */
function reserveLeft({ store, witness, live, now }: Moment, run: Run, amount: (run: Run) => number): number {
  const { reserve, pipelines } = store.definitions.get(store.factory.versionId!)!;
  const bills = witness.bills.filter(({ at }) => at + reserve.windowMs > now);
  const used = (counts: (item: { pipeline: string | null }) => boolean) =>
    total(bills.filter(counts), (bill) => bill.amount) + total(live.filter(counts), amount);
  const share = pipelines.get(run.pipeline ?? '')?.reserve ?? Infinity;
  return Math.min(
    reserve.limit! - used(() => true),
    share - used(({ pipeline }) => pipeline === run.pipeline),
  );
}

function checkStart(moment: Moment, run: Run): void {
  const { store, witness, live, before, now } = moment;
  const { runs, flights, maxHops, maxRuns, fuel, fuelFloor, closing } = store.itineraries.get(
    run.itineraryId,
  )!;
  const active = store.definitions.get(store.factory.versionId!)!;
  const isExcused = ({ id, status, startedAt, endedAt }: Run) =>
    status === 'halted' || witness.excused.has(id) || (endedAt !== null && startedAt === null);
  const previous = runs.findLast(({ task, ordinal }) => task === run.task && ordinal < run.ordinal);
  const senders = runs.filter(({ id }) =>
    flights.some(({ task, fromRunId }) => task === run.task && fromRunId === id),
  );
  const leastHop = previous
    ? previous.hop + Number(!isExcused(previous))
    : Math.max(0, ...senders.map(({ hop }) => hop)) + 1;
  hold('Hops', leastHop <= run.hop && run.hop <= maxHops, run);
  hold('max_runs', runs.filter((each) => !isExcused(each)).length <= maxRuns, run);
  hold('Ground Stop', !stopped(moment) && moment.admits, run);
  hold('only a person revives work', !closing, run);
  if (!run.free) {
    hold('Fuel', run.reservation >= fuelFloor && total(runs, promised) <= fuel, run);
    hold('Reserve', reserveLeft(moment, run, promised) >= 0, run);
  }
  const sharing = (field: keyof Run) => live.filter((other) => other[field] === run[field]).length;
  hold('Slots', live.length <= active.defaults.maxConcurrentRuns, run);
  hold(
    'Slots',
    sharing('pipeline') <= (active.pipelines.get(run.pipeline ?? '')?.maxConcurrentRuns ?? Infinity),
    run,
  );
  hold('Slots', sharing('agent') <= (active.agents.get(run.agent)?.maxConcurrent ?? Infinity), run);
  hold('writers take turns', run.tree === null || sharing('tree') === 1, run);

  const [was, pause] = [before.factory, store.factory].map(({ pauses }) =>
    pauses.find(({ runner }) => runner === run.runner),
  );
  if (!pause) return;
  const otherProbe = live.some(({ id }) => id === was?.probeRunId);
  hold(
    'one probe at a time',
    pause.probeRunId === run.id && !otherProbe && (pause.until ?? Infinity) <= now,
    pause,
  );
}

export function checkRails(moment: Moment): void {
  const { store, live, started, changed } = moment;
  for (const run of started) checkStart(moment, run);
  for (const run of live) {
    hold('Ground Stop', !stopped(moment) || (run.stop && run.tokenHash === null), run);
    if (run.free) hold('money stops no free run', run.stop?.cause !== 'money', run);
    if (run.free || run.stop) continue;
    const { runs, fuel } = store.itineraries.get(run.itineraryId)!;
    hold('Fuel', total(runs, spent) < fuel, run);
    hold('Reserve', reserveLeft(moment, run, spent) > 0, run);
  }
  for (const { id, rootId, parentId, origin, generation } of changed) {
    if (!parentId) continue;
    const parent = store.itineraries.get(parentId)!;
    const followers = store.all.filter((each) => each.rootId === rootId).length - 1;
    hold('spawns', followers <= store.itineraries.get(rootId)!.maxSpawns, id);
    hold(
      'spawns',
      origin !== 'spawn' || (generation === parent.generation + 1 && generation <= parent.maxGenerations),
      id,
    );
  }
}

export function checkLedger({ store, witness, changed }: Moment): void {
  const billed = total(witness.bills, ({ amount }) => amount);
  const ended = store.all.flatMap(({ runs }) => runs).filter((run) => !running(run));
  const totals = [
    [total([...store.spend.values()], ({ charged }) => charged), billed],
    [total(store.costs, ({ charged }) => charged), billed],
    [total(ended, spent), billed],
    [total(store.costs, ({ cost }) => cost), total(ended, ({ cost }) => cost)],
    [total(store.costs, ({ runs }) => runs), ended.length],
    ...changed.map(({ cost, runs }) => [cost, total(runs, (run) => run.cost)]),
  ];
  hold(
    'the ledger adds up',
    totals.every(([stored, expected]) => stored === expected),
    totals,
  );
}
