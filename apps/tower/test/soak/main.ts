import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { startPostgres } from '@layover/db/testing/postgres';
import { execa } from 'execa';
import { pino } from 'pino';
import { addCounts } from '../../../../scripts/test-counts.mjs';
import { createClient } from '../../src/api/client.ts';
import { prune } from '../../src/time/retention.ts';
import { startTower } from '../../src/tower.ts';
import { cleanUp } from '../../src/workspaces/clean-up.ts';
import { createFactory, git } from './factory.ts';
import { judge } from './judge.ts';
import { measure, type Sample } from './measure.ts';
import { readPlan } from './plan.ts';

const plan = readPlan();
const assets = fileURLToPath(new URL('.', import.meta.url));
const home = realpathSync(mkdtempSync(join(tmpdir(), 'layover-soak-')));
const dataDir = join(home, 'data');
const { repository, config, source } = createFactory(home, assets, plan);
const server = plan.server ? await startPostgres() : undefined;
const began = Date.now();
let skippedMs = 0;
const elapsed = () => (plan.controlled ? skippedMs : Date.now() - began);

const faults: string[] = [];
const tally: Record<string, number> = {};
let processes = 0;
function hear(line: string): void {
  const { level, msg, status, state } = JSON.parse(line);
  if (msg === 'Run started') processes++;
  const what =
    msg === 'Run ended' ? `runs ${status}` : state && state !== 'working' && `itineraries ${state}`;
  if (what) tally[what] = (tally[what] ?? 0) + 1;
  const isWarning = level >= 40 && !msg.startsWith('Runs are not confined');
  if (isWarning || (state && state !== 'working' && state !== 'finished')) fault(line.trim());
}
function fault(text: string): void {
  if (faults.push(text) <= 20) console.log(`FAULT ${text}`);
}

const tower = await startTower({
  ...{
    dataDir,
    databaseUrl: server?.url,
    address: '127.0.0.1:0',
    factory: { source, acknowledge: true },
    env: {},
  },
  confine: plan.confine,
  log: pino({}, { write: hear }),
  now: () => began + elapsed(),
});
const api = createClient({ url: tower.url, token: tower.localToken });
const liveRuns = () => tower.engine.read((world) => world.liveRuns.size);

/** The repository's owner deletes a branch once its tree is gone, as after a merge. */
const born = new Map<string, number>();
function deleteOldBranches(): void {
  for (const branch of git(
    repository,
    'for-each-ref',
    '--format=%(refname:short)',
    'refs/heads/layover',
  ).match(/\S+/g) ?? []) {
    if (!born.has(branch)) born.set(branch, elapsed());
    if (elapsed() - born.get(branch)! < plan.keepMs * 2) continue;
    git(repository, 'branch', '-qD', branch);
    born.delete(branch);
  }
}

const samples: Sample[] = [];
/** The Tower's own timers for upkeep go by the real clock, and are too slow for a short retention. */
async function keepUpAndSample(): Promise<void> {
  await prune(tower);
  await cleanUp(tower);
  deleteOldBranches();
  const { findings } = await api.tower.examine.query();
  for (const { severity, message } of findings) if (severity === 'error') fault(`doctor: ${message}`);
  const values = await measure(tower, repository);
  samples.push({ ms: elapsed(), processes, values });
  const shown = Object.entries(values).filter(([name]) => !name.includes('rows of'));
  console.log(
    `${plan.format(elapsed())}, ${processes} processes: ${shown.map((pair) => pair.join(' ')).join(', ')}`,
  );
}

const runsPerChore = 4;
let dueAt = 0;
/** Keeps an even pace, or a slower one if the machine cannot. Time that was lost is not made up in a burst. */
async function triggerChores(): Promise<void> {
  if (elapsed() < dueAt || tower.supervisor.runs.length > 2) return setTimeout(25);
  dueAt = Math.max(dueAt, elapsed() - 5000) + (plan.lengthMs * runsPerChore) / plan.processes;
  await api.itineraries.trigger.mutate({ name: 'chores', body: 'Tidy up.', key: String(dueAt) });
}

async function skipAnHour(): Promise<void> {
  skippedMs += 3_600_000;
  await tower.engine.tick();
  while ((await liveRuns()) > 0) await setTimeout(20);
}

console.log(
  `Soaking for ${plan.format(plan.lengthMs)} on the ${tower.databaseKind} database, with a retention of ${plan.format(plan.retentionMs)}.`,
);
while (elapsed() < plan.lengthMs || processes < plan.processes) {
  await (plan.controlled ? skipAnHour() : triggerChores());
  if (elapsed() - (samples.at(-1)?.ms ?? 0) >= plan.sampleEveryMs) await keepUpAndSample();
  if (elapsed() > plan.lengthMs * 4)
    fault(`Only ${processes} processes started in four times the planned time.`);
  if (faults.length > 20) break;
}

const doctor = await execa(
  process.execPath,
  [join(assets, 'layover.js'), 'doctor', '-c', config, '--data-dir', dataDir],
  {
    env: { LAYOVER_URL: '' },
    reject: false,
    all: true,
  },
);
if (doctor.failed) fault('The doctor found an error.');
await tower.stop();
await server?.[Symbol.asyncDispose]();

const verdicts = judge(samples, plan).filter(({ before, after }) => before !== 0 || after !== 0);
console.log(`\n${doctor.all}\n\nMeans of the two halves after ${plan.format(plan.horizonMs)}:`);
for (const { name, before, after, allowed, verdict } of verdicts) {
  const figures = [before, after].map((value) => value.toFixed(1).padStart(10)).join('');
  const bound = verdict === 'kept' ? '' : ` (may rise by ${allowed.toFixed(1)})`;
  console.log(`${name.padEnd(34)}${figures}  ${verdict}${bound}`);
  if (verdict === 'GROWS') faults.push(name);
}
const minutes = ((Date.now() - began) / 60_000).toFixed(1);
console.log(`\n${processes} processes in ${minutes} real minutes: ${JSON.stringify(tally)}`);
console.log(faults.length > 0 ? `The soak failed. Its files are in ${home}.` : 'The soak passed.');
if (faults.length === 0) rmSync(home, { recursive: true });
addCounts(faults.length > 0 ? 0 : 1, faults.length > 0 ? 1 : 0);
process.exitCode = faults.length > 0 ? 1 : 0;
