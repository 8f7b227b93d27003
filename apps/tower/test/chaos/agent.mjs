// The agent of the chaos factory: node agent.mjs JOURNAL_DIR AGENT SEED
// It writes down all that the Tower acknowledged, in a place that no fault touches.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, writeSync } from 'node:fs';
import { request } from 'node:http';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const [folder, agent, seed] = process.argv.slice(2);
const { LAYOVER_RUN_ID: run, LAYOVER_TOKEN: token, LAYOVER_MCP_URL: url } = process.env;
process.title = `${basename(folder)} ${run}`;
const payload = await text(process.stdin);
const job = /job-\d+/.exec(payload)?.[0];
// A payload cut short by its Tower's death.
if (!job) process.exit(1);
const attempt = /This is attempt (\d+)/.exec(payload)?.[1] ?? '1';
const chance = (what) =>
  createHash('sha256').update(`${seed} ${job} ${agent} ${attempt} ${what}`).digest()[0] / 256;
const note = (entry) =>
  appendFileSync(
    join(folder, 'journal'),
    `${JSON.stringify({ ...entry, run, job, agent, at: Date.now() })}\n`,
  );

function call(name, args, bearer = token) {
  const headers = {
    authorization: `Bearer ${bearer}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  return new Promise((resolve) => {
    request(url, { method: 'POST', headers, agent: false }, (response) =>
      text(response)
        .then(JSON.parse)
        .then(
          ({ result }) => resolve(result && !result.isError ? result.content[0].text : undefined),
          () => resolve(),
        ),
    )
      .on('error', () => resolve())
      .end(
        JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } }),
      );
  });
}

note({
  type: 'start',
  steers: payload.match(/steer-\d+/g) ?? [],
  bodies: payload.match(/job-\d+ from \w+$/gm) ?? [],
});

const tokens = join(folder, `${job}-${agent}`);
const earlier = existsSync(tokens)
  ? readFileSync(tokens, 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(' '))
  : [];
appendFileSync(tokens, `${run} ${token}\n`);
for (const [other, itsToken] of earlier.filter(([id]) => id < run).slice(-2)) {
  note({ type: 'probe', other, valid: (await call('layover_status', {}, itsToken)) !== undefined });
}

if (chance('child') < 0.3)
  spawn('sleep', ['600'], { argv0: process.title, detached: true, stdio: 'ignore' }).unref();
if (chance('stubborn') < 0.2) process.on('SIGTERM', () => {});

async function work(steps) {
  for (let step = 0; step < steps; step++) {
    await sleep(50 + chance(`step ${step}`) * 150);
    writeSync(1, '{"type":"usage","usd":0.001}\n');
    note({ type: 'spent' });
  }
}

await work(agent === 'long' ? 1000 : 2);
for (const to of { lead: ['left', 'right'], left: ['last'], right: ['last'] }[agent] ?? []) {
  const body = `${job} from ${agent}`;
  const flight = /flt_\w+/.exec((await call('layover_send', { to, body })) ?? '')?.[0];
  if (!flight) process.exit(2);
  note({ type: 'sent', flight, to, body });
  if (chance(`crash ${to}`) < 0.05) process.exit(3);
}
await work(1);
if (agent === 'last') {
  if (!(await call('layover_report', { headline: run }))) process.exit(2);
  note({ type: 'reported' });
}
