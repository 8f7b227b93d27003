import { formatDuration, parseDuration, settingsFor, toUsd } from '@layover/config';
import type { Handlers, tools } from '@layover/mcp';
import type { Tower } from '../context.ts';
import type { Flight } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import type { World } from '../engine/world.ts';
import { LayoverError } from '../errors.ts';
import { askForHelp } from '../inbox/help.rules.ts';
import { finishEarly } from '../itineraries/close.rules.ts';
import { describeHold } from '../itineraries/holds.rules.ts';
import { recallKey, rememberKey } from '../itineraries/keys.ts';
import { isFirstTry } from '../itineraries/texts.ts';
import { fuelLeft } from '../money/fuel.rules.ts';
import { edgeFor, edgesFrom, type Message, send } from '../routing/send.rules.ts';
import { type Caller, runOf } from '../runs/claim.rules.ts';
import { runsUsed } from '../runs/tasks.rules.ts';
import { timeOf } from '../text.ts';
import { bookLayover } from '../time/layovers.rules.ts';
import { snapshotFor } from '../workspaces/snapshots.ts';

/** Each call has one id for what it stores, so that trying again after an outage stores nothing twice. */
export type RunCaller = Caller & { tower: Tower; callId: string };

function fateOf(world: World, flight: Flight): string {
  const { id, toAgent, state, hold, childId, detail } = flight;
  const itinerary = world.itineraries.get(flight.itineraryId);
  if (hold && itinerary) {
    const { cause } = describeHold(world, itinerary, hold);
    return `Flight ${id} to ${toAgent} is held ${cause}. It is kept, and goes on once that is lifted. Sending it again is pointless: finish your own part and exit.`;
  }
  if (childId) return `Flight ${id} to ${toAgent} was accepted, and opened ${childId}.`;
  if (state === 'parked')
    return `Flight ${id} was accepted. It is parked until the join before ${toAgent} is complete.`;
  if (state === 'superseded' || state === 'cancelled') {
    return `Flight ${id} to ${toAgent} is ${state}, and will not be delivered. ${detail} Do not send it again.`;
  }
  return `Flight ${id} to ${toAgent} was accepted.`;
}

/** Gives the reply as a function, because the flight's fate is known only once the turn has concluded. */
function sendFrom(turn: Turn, caller: Caller, message: Message): { flight: Flight; reply(): string } {
  const { flight, repeated } = send(turn, runOf(turn.world, caller), message);
  const preface = repeated ? 'You had sent this already, so no second flight was made. ' : '';
  return { flight, reply: () => preface + fateOf(turn.world, flight) };
}

function timeFrom(until: string, now: number): number {
  const durationMs = parseDuration(until);
  if (durationMs !== undefined) return now + durationMs;
  const time = /^\d{4}-\d\d-\d\d[T ].*(Z|[+-]\d\d:?\d\d)$/i.test(until) ? Date.parse(until) : Number.NaN;
  if (!Number.isNaN(time)) return time;
  throw new LayoverError(
    'invalid',
    `Give "until" as a duration such as "30m", "4h" or "2d", or as a time such as ${timeOf(now)}.`,
  );
}

export const workTools = {
  async layover_send(caller, input) {
    const message = { ...input, snapshot: await snapshotFor(caller.tower, caller, input) };
    const { engine } = caller.tower;
    const { key } = message;
    if (key === undefined) return (await engine.decide((turn) => sendFrom(turn, caller, message))).reply();
    const reply = await engine.transact(async ({ turn, tx }) => {
      const run = runOf(turn.world, caller);
      edgeFor(turn.world, run, message);
      const scoped = { factory: run.factory, pipeline: run.pipeline, entry: message.to, key };
      if (await recallKey(tx, scoped, turn.now))
        return () => 'This key has been seen before, so nothing new was started.';
      const sent = sendFrom(turn, caller, message);
      await rememberKey(tx, scoped, sent.flight.childId ?? run.itineraryId, turn.now);
      return sent.reply;
    });
    return reply();
  },

  layover_peers: (caller) =>
    caller.tower.engine.read((world) => {
      const run = runOf(world, caller);
      const peers = edgesFrom(world, run).map(({ to, spawns, approval, join }) => {
        const { description, purpose } = world.agentOf(run, to);
        const joins = join && { kind: join.kind, upstreams: join.upstreams };
        return { name: to, description, purpose, mode: spawns ? 'spawn' : 'async', approval, join: joins };
      });
      return { peers };
    }),

  layover_status: (caller) =>
    caller.tower.engine.read((world, now) => {
      const run = runOf(world, caller);
      const itinerary = world.itinerary(run.itineraryId);
      const { timeoutMs } = settingsFor(world.definitionOf(run), run.pipeline, world.agentOf(run, run.agent));
      return {
        agent: run.agent,
        run: run.id,
        itinerary: itinerary.id,
        pipeline: itinerary.pipeline,
        flags: itinerary.flags,
        attempt: run.attempt,
        hopsLeft: Math.max(0, itinerary.maxHops - run.hop),
        runsLeft: Math.max(0, itinerary.maxRuns - runsUsed(itinerary)),
        fuelLeftUsd: toUsd(Math.max(0, fuelLeft(itinerary))),
        timeLeft: formatDuration(Math.max(0, (run.startedAt ?? now) + timeoutMs - now)),
        sent: itinerary.flights
          .filter(({ fromTask }) => fromTask === run.task)
          .map(({ id, toAgent, state, hold }) => ({ id, to: toAgent, state, heldBy: hold ?? undefined })),
      };
    }),

  layover_report: (caller, { headline, body, outcome, data, end }) =>
    caller.tower.engine.decide((turn) => {
      const run = runOf(turn.world, caller);
      turn.records.reports.push({
        id: caller.callId,
        itineraryId: turn.touch(run.itineraryId).id,
        runId: run.id,
        agent: run.agent,
        headline,
        body: body ?? null,
        outcome: outcome ?? null,
        data: JSON.stringify(data) ?? null,
        createdAt: turn.now,
      });
      if (end) finishEarly(turn, run);
      return end ? 'Reported. This work is finished: exit now.' : 'Reported.';
    }),

  layover_help: (caller, { blocker, ...request }) =>
    caller.tower.engine.transact(async (transaction) => {
      const { turn } = transaction;
      const run = runOf(turn.world, caller);
      if (await isFirstTry(transaction, run, caller.callId))
        askForHelp(turn, run, { ...request, category: blocker });
      return request.fatal
        ? 'A person has been asked. Exit now: a fresh run will go on with their answer.'
        : 'A person has been told. No answer comes to this run, so go on as best you can.';
    }),

  layover_wait: (caller, { until, ...layover }) =>
    caller.tower.engine.decide((turn) => {
      const dueAt = timeFrom(until, turn.now);
      const { id } = bookLayover(turn, runOf(turn.world, caller), { ...layover, dueAt });
      return `Layover ${id} is booked until ${timeOf(dueAt)}. Report where things stand, then exit.`;
    }),
} satisfies Partial<Handlers<typeof tools, RunCaller>>;
