// One commit and one spawn for each step. It recovers nothing, so no durable engine can do less.
import pg from 'pg';
import { runStep, serve, settings } from './peer.ts';

const pool = new pg.Pool({ connectionString: settings.databaseUrl });
await pool.query('create table if not exists steps (id bigserial primary key, body text not null)');
const waiting: string[] = [];
let free = settings.slots;

async function work(): Promise<void> {
  free--;
  for (let body = waiting.shift(); body; body = waiting.shift()) {
    const next = await runStep(body);
    if (next) await enqueue(next);
  }
  free++;
}

async function enqueue(body: string): Promise<void> {
  await pool.query({ name: 'step', text: 'insert into steps (body) values ($1)', values: [body] });
  waiting.push(body);
  if (free > 0) void work();
}

await serve(enqueue);
