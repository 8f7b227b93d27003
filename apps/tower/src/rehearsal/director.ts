import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { type Definition, formatDuration, parseDuration, settingsFor, toMicros } from '@layover/config';
import type { Tower } from '../context.ts';
import { type Itinerary, must, type Run } from '../engine/state.ts';
import type { World } from '../engine/world.ts';
import { messageOf } from '../errors.ts';
import { newId, sha256 } from '../ids.ts';
import { workTools } from '../mcp/work-tools.ts';
import { edgesOf } from '../routing/edges.ts';
import type { LocalRun } from '../runs/local-run.ts';
import { defaultPath } from './default-path.rules.ts';
import { type Scenario, stepFor } from './scenario.ts';
import type { Step } from './scenario-schema.ts';

export const lookEveryMs = 10;

/** Where an itinerary's path begins, and the beginnings of all that led to it, itself included. */
interface Descent {
  start: string;
  starts: Set<string>;
}

/** Plays each stand-in's part. The stand-ins' processes call in over loopback. */
export class Director {
  /** The runs that hang, with the time at which each runs out. */
  readonly hanging = new Map<string, { until: number; timeOut(): void }>();
  /** What the Tower refused to let a stand-in do, by run. */
  readonly refusals = new Map<string, string[]>();
  readonly #played = new Map<string, number>();
  readonly #descents = new Map<string, Descent>();
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer();

  constructor(
    private readonly definition: Definition,
    private readonly scenario: Scenario,
  ) {}

  get runsPlayed(): number {
    return [...this.#played.values()].reduce((total, count) => total + count, 0);
  }

  async listen(): Promise<number> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return (this.#server.address() as AddressInfo).port;
  }

  direct(tower: Tower): void {
    this.#server.on('connection', (socket) => {
      this.#sockets.add(socket.on('close', () => this.#sockets.delete(socket)));
      const hangUp = () => socket.destroy();
      createInterface({ input: socket })
        .on('error', hangUp)
        .once('line', (runId) => {
          const local = tower.supervisor.find(runId);
          if (local) this.#play(tower, local, socket).catch(hangUp);
          else hangUp();
        });
    });
  }

  close(): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  async #play(tower: Tower, local: LocalRun, socket: Socket): Promise<void> {
    const { run, itinerary } = local.claim;
    this.#noteDescent(itinerary);
    const nth = (this.#played.get(run.agent) ?? 0) + 1;
    this.#played.set(run.agent, nth);
    const step = stepFor(this.scenario, run.agent, nth);
    socket.write(`${JSON.stringify({ type: 'cost', usd: step.usd ?? 0 })}\n`);
    if (!(await survivesSpending(tower, run, step.usd ?? 0))) return;
    await this.#act(tower, local, step);
    if (step.hang) this.#hang(tower, local);
    else socket.end(`${JSON.stringify({ exit: step.exit ?? 0 })}\n`);
  }

  #noteDescent({ id, parentId, entry, origin }: Itinerary): void {
    const parent = this.#descents.get(parentId ?? '');
    const start = parent && origin !== 'spawn' ? parent.start : entry;
    this.#descents.set(id, { start, starts: new Set([...(parent?.starts ?? []), start]) });
  }

  async #act(tower: Tower, { claim: { run, token } }: LocalRun, step: Step): Promise<void> {
    const caller = () => ({ tower, runId: run.id, tokenHash: sha256(token), callId: newId('cal') });
    const noteRefusal = (error: unknown) =>
      void this.refusals.set(run.id, [...(this.refusals.get(run.id) ?? []), messageOf(error)]);
    const { report, outcome, end, help, wait } = step;
    if (report || outcome || end) {
      const headline = report ?? `Report of ${run.agent}`;
      await workTools.layover_report(caller(), { headline, outcome, end }).catch(noteRefusal);
    }
    const stopsShort = end || help || wait || step.hang || step.exit;
    const messages =
      step.send ?? (stopsShort ? [] : await tower.engine.read((world) => this.#onward(world, run)));
    for (const [index, { to, key, body = `Message ${index + 1} from ${run.agent}` }] of messages.entries())
      await workTools.layover_send(caller(), { to, key, body }).catch(noteRefusal);
    if (help) await workTools.layover_help(caller(), { summary: help, fatal: true }).catch(noteRefusal);
    if (wait) {
      // As a time on the rehearsal's clock, with a moment to spare so that "1m" is not too short when it is booked.
      const until = new Date(tower.now() + must(parseDuration(wait), 'duration') + 1000).toISOString();
      await workTools.layover_wait(caller(), { until, because: 'The scenario says so.' }).catch(noteRefusal);
    }
  }

  #onward(world: World, run: Run): NonNullable<Step['send']> {
    const itinerary = world.itinerary(run.itineraryId);
    const { start, starts } = must(this.#descents.get(itinerary.id), 'descent');
    const { consult, onward } = defaultPath(edgesOf(world, itinerary), start)(run.agent);
    const hasConsulted = itinerary.flights.some(
      ({ fromAgent, fromTask, toAgent }) =>
        fromAgent === run.agent && fromTask !== run.task && consult.some(({ to }) => to === toAgent),
    );
    const edges = consult.length > 0 && !hasConsulted ? consult : onward;
    return edges.filter(({ spawns, to }) => !spawns || !starts.has(to)).map(({ to }) => ({ to }));
  }

  #hang(tower: Tower, local: LocalRun): void {
    const { id, agent, pipeline } = local.claim.run;
    const original = must(this.definition.agents.get(agent), 'agent');
    const { timeoutMs } = settingsFor(this.definition, pipeline, original);
    const detail = `It ran past its timeout of ${formatDuration(timeoutMs)}.`;
    this.hanging.set(id, {
      until: tower.now() + timeoutMs,
      timeOut: () => local.cutOff({ kind: 'timed_out', detail }),
    });
  }
}

/** Waits until the Tower has metered a run's spending, and says whether it may go on. */
async function survivesSpending(tower: Tower, { id }: Run, usd: number): Promise<boolean> {
  for (;;) {
    const run = await tower.engine.read((world) => world.liveRuns.get(id));
    if (!run || run.stop) return false;
    if (run.charged >= toMicros(usd)) return true;
    await setTimeout(lookEveryMs, undefined, { signal: tower.closing });
  }
}
