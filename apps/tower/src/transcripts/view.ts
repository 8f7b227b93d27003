import { setTimeout } from 'node:timers/promises';
import type { Tower } from '../context.ts';
import { loadDefinitions } from '../engine/load.ts';
import { isLive } from '../engine/state.ts';
import { World } from '../engine/world.ts';
import { messagesFor } from '../runners/index.ts';
import { getRun } from '../runs/get.ts';
import { openTranscript } from './bytes.ts';
import { readPage, readPageBefore } from './page.ts';

const followEveryMs = 100;

/** Reads a run's transcript a page at a time, each line with what it says. */
export async function transcriptViewer(tower: Tower, runId: string) {
  const run = await getRun(tower.db, runId);
  const { versionId } = run;
  const versions = await tower.engine.read((world) =>
    world.definitions.has(versionId) ? world : new World(),
  );
  await loadDefinitions(tower.db, versions, [versionId]);
  const { runner } = versions.agentOf(run, run.agent);
  let live = isLive(run);

  return async function pageAt(offset: number, { before = false } = {}) {
    // Asked before the bytes are, so that a transcript that is no longer live is whole.
    live &&= tower.supervisor.find(runId) !== undefined || isLive(await getRun(tower.db, runId));
    const transcript = await openTranscript(tower, runId);
    const page = before
      ? await readPageBefore(transcript, Math.min(offset, transcript.size), { live })
      : await readPage(transcript, offset, { live });
    const lines = page.lines.map((line) => ({ ...line, messages: messagesFor(runner, line.text) }));
    return { lines, next: page.next, size: transcript.size, live };
  };
}

/** Yields each page from `offset` on as it is written, until the run has ended and all of it is read. */
export async function* followTranscript(tower: Tower, runId: string, offset: number, signal?: AbortSignal) {
  const pageAt = await transcriptViewer(tower, runId);
  for (let at = offset; !signal?.aborted && !tower.closing.aborted; ) {
    const page = await pageAt(at);
    const done = !page.live && (page.next >= page.size || page.next === at);
    if (page.next > at || done) yield { ...page, done };
    if (done) return;
    if (page.next === at) await setTimeout(followEveryMs);
    at = page.next;
  }
}
