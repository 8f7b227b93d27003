import { createInterface } from 'node:readline';
import { endRun } from './end-run.ts';
import { decodeRecord, KEY_PREFIX } from './watchdog-protocol.ts';

/** A CLI may hold the cost of its last call in memory, and writes that to its records when asked to end. */
const graceMs = 1000;

// Records come from the shell that waited, or on Windows straight from the Tower.
const records = new Map(Object.entries(process.env).filter(([key]) => key.startsWith(KEY_PREFIX)));
try {
  for await (const line of createInterface({ input: process.stdin })) {
    const [key = '', record] = line.split(' ');
    if (record) records.set(key, record);
    else records.delete(key);
  }
} finally {
  await Promise.all([...records.values()].map((record) => record && endRun(decodeRecord(record), graceMs)));
}
