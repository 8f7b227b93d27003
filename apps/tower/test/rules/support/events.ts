import { isLive, type Run } from '../../../src/engine/state.ts';
import type { Turn } from '../../../src/engine/turn.ts';
import { engageGroundStop, releaseGroundStop } from '../../../src/factories/ground-stop.rules.ts';
import { abandon, answerHelp, askForHelp } from '../../../src/inbox/help.rules.ts';
import {
  cancelFlight,
  cancelItinerary,
  cancelRun,
  finishEarly,
} from '../../../src/itineraries/close.rules.ts';
import { trigger } from '../../../src/itineraries/trigger.rules.ts';
import { extend } from '../../../src/money/extend.rules.ts';
import { amendCost } from '../../../src/money/ledger.rules.ts';
import { meter } from '../../../src/money/meter.rules.ts';
import { retry, steer } from '../../../src/recovery/intervene.rules.ts';
import { probeNow } from '../../../src/recovery/pauses.rules.ts';
import { approveFlight, rejectFlight } from '../../../src/routing/approval.rules.ts';
import { send } from '../../../src/routing/send.rules.ts';
import { claimRun, runOf } from '../../../src/runs/claim.rules.ts';
import { endRun } from '../../../src/runs/end-run.rules.ts';
import { bookLayover } from '../../../src/time/layovers.rules.ts';
import { switchPipeline } from '../../../src/time/schedules.rules.ts';
import { minute, price, tokens } from './desk.ts';
import type { Random } from './random.ts';
import type { Store } from './store.ts';
import type { Witness } from './witness.ts';

/** Something that happens. It names rows by id, so that any World can replay it once `needs` is loaded. */
export interface Event {
  name: string;
  needs?: string[];
  apply(turn: Turn, witness: Witness): unknown;
}

const cents = 10_000;
const runIn = (turn: Turn, { itineraryId, ordinal }: Run) => turn.world.itinerary(itineraryId).runs[ordinal];
const endings = [
  'failed',
  'failed',
  'timed_out',
  'interrupted',
  'halted',
  'over_budget',
  'no_tools',
  'refused',
  'unstarted',
  'service_busy',
  'service_busy',
  'service_refused',
];

export const claim: Event = {
  name: 'claim',
  apply(turn) {
    for (const run of turn.world.liveRuns.values()) {
      if (run.status === 'starting' && !run.stop)
        claimRun(turn, run, { towerId: 't', machineId: 'm', tokenHash: run.id });
    }
  },
};

export function triggering({ pick, chance }: Random, store: Store): Event {
  const name = pick(['main', 'main', 'main', 'side', 'a']);
  const topic = chance(0.5) ? pick(['x', 'x', 'y']) : undefined;
  return {
    name: `trigger ${name} ${topic}`,
    needs: store.all.filter((each) => each.topic === topic && each.endedAt === null).map(({ id }) => id),
    apply: (turn, witness) =>
      witness.accepted.push(
        trigger(turn, turn.world.factory('f'), { name, topic, body: 'Go.', origin: 'trigger', by: 'ann' }),
      ),
  };
}

function ending({ pick, chance, int }: Random, run: Run, trouble: number): Event {
  const kind: any = chance(run.stop ? 0.7 : trouble) ? pick(endings) : 'succeeded';
  const spent = run.free ? 0 : run.charged + pick([0, 1, 5, 20]) * cents;
  const unreported = { micros: 0, metered: pick([0, spent]), source: 'unreported', tokens };
  const cost: any =
    !run.free && chance(0.2) ? unreported : price(chance(0.1) ? Math.floor(spent / 2) : spent);
  const resetIn = pick([undefined, int(1, 20) * minute]);
  return {
    name: `end ${run.id} ${kind}`,
    apply(turn, witness) {
      const live = turn.world.liveRuns.get(run.id);
      if (!live) return;
      witness.ends(live, kind, cost, turn.now);
      endRun(turn, live, {
        outcome: { kind, detail: 'Ended.', resetAt: resetIn && turn.now + resetIn },
        cost,
      });
    },
  };
}

/** What a running agent does next. Most try each of their routes, so that joins complete. */
export function byAgent(random: Random, store: Store, run: Run, trouble: number): Event {
  const { pick, chance, int } = random;
  const itinerary = store.itineraries.get(run.itineraryId)!;
  const tool = (name: string, call: (turn: Turn, caller: Run, witness: Witness) => unknown): Event => ({
    name: `${name} by ${run.id}`,
    apply: (turn, witness) => call(turn, runOf(turn.world, { runId: run.id, tokenHash: run.id }), witness),
  });
  const peers = store.definitions
    .get(itinerary.versionId)!
    .routes.flatMap(({ from, to }) => (from.includes(run.agent) ? to : []));
  const untried = peers.filter(
    (to) => !itinerary.flights.some((f) => f.fromRunId === run.id && f.toAgent === to),
  );
  if (run.stop && chance(0.7)) return ending(random, run, trouble);
  if (chance(untried.length > 0 ? 0.75 : 0.1)) {
    const message = { to: pick(untried) ?? pick(peers) ?? 'nobody', body: pick(['One.', 'Two.']) };
    return tool(`send to ${message.to}`, (turn, caller, witness) =>
      witness.accepted.push(send(turn, caller, message).flight),
    );
  }
  if (!run.free && chance(0.2)) {
    const cost = price(run.charged + pick([1, 10, 60]) * cents);
    return {
      name: `meter ${run.id} ${cost.micros}`,
      apply: (turn) => turn.world.liveRuns.has(run.id) && meter(turn, runIn(turn, run), cost),
    };
  }
  if (chance(0.1)) {
    const [waitMs, topic] = [int(0, 12) * minute, pick([undefined, 'x', 'y'])];
    return tool(`wait ${topic}`, (turn, caller, witness) =>
      witness.accepted.push(
        bookLayover(turn, caller, { dueAt: turn.now + waitMs, because: 'Later.', topic }),
      ),
    );
  }
  if (chance(trouble / 4)) {
    const request = { summary: pick(['Which?', 'Why?']), fatal: chance(0.7) };
    return tool('help', (turn, caller) => askForHelp(turn, caller, request));
  }
  return chance(0.02) ? tool('finish early', finishEarly) : ending(random, run, trouble);
}

function extending({ pick }: Random, store: Store, id: string): Event {
  const grant = pick([
    { hops: 2 },
    { runs: 2 },
    { fuel: 50 * cents },
    { spawns: 1 },
    { hops: 3, runs: 3, fuel: 100 * cents, spawns: 1 },
    {},
  ]);
  const { rootId } = store.itineraries.get(id)!;
  const waiting = store.all.filter((each) => grant.spawns && each.rootId === rootId && each.endedAt === null);
  return {
    name: `extend ${id} ${JSON.stringify(grant)}`,
    needs: [id, ...waiting.map((each) => each.id)],
    apply: (turn) => extend(turn, turn.world.itinerary(id), grant),
  };
}

function onRun({ pick }: Random, run: Run): Event {
  const verb = pick(['retry', 'retry', 'retry --latest', 'steer', 'cancel']);
  return {
    name: `${verb} ${run.id}`,
    needs: [run.itineraryId],
    apply(turn, witness) {
      if (verb === 'cancel') cancelRun(turn, runIn(turn, run), 'ann');
      else if (verb === 'steer') steer(turn, runIn(turn, run), 'ann', 'Otherwise.');
      else retry(turn, runIn(turn, run), { latest: verb !== 'retry' });
      witness[verb === 'cancel' ? 'cancels' : 'revives'](run.itineraryId, run.task);
    },
  };
}

/** A person deals with one item of the inbox. */
export function answering(random: Random, store: Store): Event {
  const { key, kind, itineraryId, subject, runId } = random.pick([...store.inbox.values()]);
  const agrees = random.chance(0.8);
  const { runs = [], flights = [] } = store.itineraries.get(itineraryId!) ?? {};
  const run = runs.find(({ id }) => id === runId);
  if (agrees && kind === 'held') return extending(random, store, itineraryId!);
  if (agrees && kind !== 'help' && kind !== 'approval' && runs.length > 0)
    return onRun(random, run ?? random.pick(runs));
  const asking = store.all.filter(({ tasks }) => tasks.some(({ helpKey }) => helpKey === key));
  return {
    name: `${agrees ? 'accept' : 'decline'} ${key}`,
    needs: [...asking.map(({ id }) => id), ...(itineraryId ? [itineraryId] : [])],
    apply(turn, witness) {
      const { world } = turn;
      if (kind === 'approval') {
        const flight = world.itinerary(itineraryId!).flights[flights.findIndex(({ id }) => id === subject)];
        (agrees ? approveFlight : rejectFlight)(turn, flight, 'ann', 'Changed.');
        if (agrees) witness.approved.add(flight.id);
      } else if (key.startsWith('refused:')) probeNow(turn, world.factory('f'), subject!);
      else if (kind === 'help') {
        for (const task of [...world.itineraries.values()].flatMap(({ tasks }) => tasks)) {
          if (task.helpKey !== key) continue;
          if (agrees) answerHelp(turn, task, { by: 'ann', question: 'Which?', text: 'This.' });
          else abandon(turn, task);
          witness.dismissed.add(task.itineraryId);
        }
      } else if (run) abandon(turn, world.itinerary(run.itineraryId).tasks[run.task]);
      witness.dismissed.add(key).add(itineraryId ?? key);
      turn.records.inbox.push({ settle: key });
    },
  };
}

/** What people and other Towers do unasked. Much of it comes at the wrong moment, and is refused. */
export function meddling(random: Random, store: Store): Event {
  const { pick, chance } = random;
  const { id, runs, flights } = pick(store.all.slice(-4));
  const [run, { ordinal }] = [pick(runs), pick(flights.slice(-4))];
  const [everywhere, pipeline, on] = [chance(0.5), pick(['main', 'side', 'later']), chance(0.6)];
  const scope = (turn: Turn) => (everywhere ? null : turn.world.factory('f'));
  if (run && chance(0.4)) return onRun(random, run);
  if (run && !isLive(run) && !run.free && chance(0.15)) {
    const cost = price(run.charged + 7 * cents);
    return {
      name: `late cost ${run.id}`,
      needs: [id],
      apply(turn, witness) {
        witness.charges(run, cost.metered, turn.now);
        amendCost(turn, runIn(turn, run), cost);
      },
    };
  }
  return pick<Event>([
    extending(random, store, id),
    {
      name: `cancel ${id}`,
      needs: [id],
      apply(turn, witness) {
        const itinerary = turn.world.itinerary(id);
        cancelItinerary(turn, itinerary, 'ann');
        for (const task of itinerary.tasks) witness.cancels(id, task.ordinal);
      },
    },
    {
      name: `cancel flight ${ordinal} of ${id}`,
      needs: [id],
      apply: (turn) => cancelFlight(turn, turn.world.itinerary(id).flights[ordinal], 'ann'),
    },
    {
      name: 'ground stop',
      apply: (turn) => engageGroundStop(turn, scope(turn), { by: 'ann', at: turn.now }),
    },
    {
      name: `switch ${pipeline} ${on}`,
      apply: (turn) => switchPipeline(turn, turn.world.factory('f'), pipeline, on),
    },
  ]);
}

export const release: Event = {
  name: 'release',
  apply: (turn) => releaseGroundStop(turn, turn.world.groundStop ? null : turn.world.factory('f')),
};
