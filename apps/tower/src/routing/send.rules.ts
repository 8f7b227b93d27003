import type { Flight, Run } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import type { World } from '../engine/world.ts';
import { LayoverError } from '../errors.ts';
import { sha256 } from '../ids.ts';
import { refuseIfClosing } from '../itineraries/close.rules.ts';
import { firstLine, listed } from '../text.ts';
import { addFlight, sentBy } from './add-flight.rules.ts';
import { type Edge, edgesOf } from './edges.ts';
import { dispatch } from './flights.rules.ts';

/** Held flights cost nothing, so no rail would stop an agent that sends in a loop. */
const maxFlightsPerTask = 1000;

export interface Message {
  to: string;
  body: string;
  key?: string;
  ref?: string;
  snapshot?: Flight['snapshot'];
}

export const edgesFrom = (world: World, run: Run): Edge[] => [
  ...(edgesOf(world, world.itinerary(run.itineraryId)).get(run.agent)?.values() ?? []),
];

/** Refuses a message that a run may not send. */
export function edgeFor(world: World, run: Run, { to, key, ref }: Message): Edge {
  refuseIfClosing(world.itinerary(run.itineraryId));
  const edges = edgesFrom(world, run);
  const edge = edges.find((candidate) => candidate.to === to);
  if (!edge) {
    const instead =
      edges.length > 0
        ? `You may send to ${listed(edges.map((open) => open.to))}.`
        : 'You may send to nobody: use layover_report to give your result.';
    throw new LayoverError('forbidden', `No route leads from ${run.agent} to "${to}". ${instead}`);
  }
  if (!edge.spawns && (key ?? ref) !== undefined) {
    throw new LayoverError('invalid', `The route to ${to} does not spawn. Send again without key and ref.`);
  }
  return edge;
}

/** The same body to the same agent makes one flight, also when a replacement run sends it again. */
export function send(turn: Turn, run: Run, message: Message): { flight: Flight; repeated: boolean } {
  const edge = edgeFor(turn.world, run, message);
  const itinerary = turn.world.itinerary(run.itineraryId);
  const { to, body, key = null, ref = null, snapshot = null } = message;
  const sent = itinerary.flights.filter(({ fromTask }) => fromTask === run.task);
  const digest = sha256(body);
  const earlier = sent.find(
    ({ kind, toAgent, sentBodyId, opening }) =>
      (kind === 'send' || kind === 'spawn') &&
      toAgent === to &&
      sentBodyId === digest &&
      (opening?.key ?? null) === key &&
      (opening?.ref ?? null) === ref,
  );
  if (earlier) return { flight: earlier, repeated: true };
  if (sent.length >= maxFlightsPerTask) {
    throw new LayoverError(
      'too_large',
      `You have sent ${maxFlightsPerTask} flights, which is the limit. Report what is left, and exit.`,
    );
  }
  const flight = addFlight(turn, itinerary, {
    ...sentBy(run),
    kind: edge.spawns ? 'spawn' : 'send',
    toAgent: to,
    bodyId: turn.keep(itinerary, body),
    needsApproval: edge.approval,
    snapshot,
    opening: edge.spawns ? { title: firstLine(body), key, ref } : null,
  });
  dispatch(turn, flight);
  return { flight, repeated: false };
}
