import type { Tower } from '../context.ts';
import type { Commit } from '../engine/engine.ts';
import { throughOutage } from '../engine/retry.ts';
import { LayoverError } from '../errors.ts';
import type { Work } from '../itineraries/trigger.rules.ts';
import { triggerIn } from '../itineraries/trigger.ts';
import { counted } from '../text.ts';
import { runCommand } from './command.ts';
import { claimPolls, endPoll, openTo, type Poll, type Poller } from './polls.rules.ts';

/** Keeps each hold on the engine's lock short. */
const linesAtOnce = 50;

/** Gives how many of the lines were new. */
async function triggerAll({ engine, closing }: Tower, poll: Poll, work: Work[]): Promise<number> {
  const way = { factory: poll.factory, name: poll.pipeline.name, origin: 'poll', by: 'poll' } as const;
  // A line with no key still must not start twice if its commit has to be tried again.
  const requests = work.map((each, index) => ({
    ...each,
    ...way,
    delivery: each.key ? undefined : `${poll.id}:${index}`,
  }));
  let fresh = 0;
  for (let from = 0; from < requests.length; from += linesAtOnce) {
    const taken = await throughOutage(closing, () =>
      engine.transact(async (transaction) => {
        const flights = [];
        for (const request of requests.slice(from, from + linesAtOnce))
          flights.push(await triggerIn(transaction, request));
        return flights;
      }),
    );
    fresh += taken.filter((each) => typeof each !== 'string').length;
  }
  return fresh;
}

async function pollOnce(
  tower: Tower,
  poll: Poll,
  signal: AbortSignal,
): Promise<Parameters<typeof endPoll>[2]> {
  const { work, failure } = await runCommand(poll, tower.env, signal);
  if (signal.aborted) return { detail: 'The poll was cut off.', again: true };
  try {
    const found = `The poll printed ${counted(work.length, 'trigger')}, ${await triggerAll(tower, poll, work)} new.`;
    return { failure, detail: failure ? `${found} It ${failure.cause}` : found };
  } catch (error) {
    if (error instanceof LayoverError)
      return { failure, detail: `The poll's triggers were refused. ${error.message}` };
    tower.log.error({ err: error, pipeline: poll.pipeline.name }, "A poll's triggers were not stored");
    const cause = "printed triggers that could not be stored. The Tower's log has the cause.";
    return { failure: { cause, output: '' }, detail: `The poll ${cause}` };
  }
}

/**
 * Runs the polls that fall due, each on whichever Tower claims it first. `hurry` cuts them off.
 * The function returned resolves once those under way have ended.
 */
export function startPolling(tower: Tower, hurry: AbortSignal): () => Promise<void> {
  const { engine, supervisor, closing, log } = tower;
  const running = new Map<Poll, { stop: AbortController; done: Promise<void> }>();
  let claiming: Promise<void> | undefined;
  let isCalled = false;
  const poller: Poller = {
    towerId: tower.id,
    isRunning: (factory, name) =>
      [...running.keys()].some((poll) => poll.factory === factory && poll.pipeline.name === name),
  };

  function start(poll: Poll): void {
    const stop = new AbortController();
    if (hurry.aborted) stop.abort();
    const done = pollOnce(tower, poll, stop.signal)
      .then((end) => throughOutage(closing, () => engine.decide((turn) => endPoll(turn, poll, end))))
      .catch((err) => log.warn({ err }, "A poll's end was not stored"))
      .finally(() => {
        running.delete(poll);
        claim();
      });
    running.set(poll, { stop, done });
  }

  function claim(): void {
    // A poll can fall due in the very turn that claims another.
    isCalled = claiming !== undefined;
    if (!supervisor.admits || isCalled) return;
    claiming = throughOutage(closing, () => engine.decide((turn) => claimPolls(turn, poller)))
      .then((polls) => polls.forEach(start))
      .catch((err) => log.warn({ err }, 'A poll could not be claimed'))
      .finally(() => {
        claiming = undefined;
        if (isCalled) claim();
      });
  }

  function look({ world }: Commit): void {
    for (const [{ factory }, { stop }] of running) if (world.groundStopOver(factory)) stop.abort();
    if (openTo(world, poller).length > 0) claim();
  }

  hurry.addEventListener('abort', () => {
    for (const { stop } of running.values()) stop.abort();
  });
  engine.on('commit', look);
  claim();
  return async () => {
    engine.off('commit', look);
    await claiming;
    await Promise.all(Array.from(running.values(), ({ done }) => done));
  };
}
