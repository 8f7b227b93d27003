import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSource } from '@layover/config';
import { expect, test } from 'vitest';
import { createProject } from '../support/cli.ts';

const sketch = { agents: { coder: 'entry = true' } };

test('an export that was edited on Windows comes back without losing a newer note', async () => {
  await using project = await createProject('server', sketch);
  const { api } = await project.serve();
  const { layover, json } = project;
  await api.itineraries.trigger.mutate({ name: 'coder', body: 'go' });
  const run = await project.next('coder');
  await run.call('layover_memory_write', { text: 'Old \u001b[2J' });
  await json('memory', 'export', 'coder', 'notes.md');
  const file = join(project.dir, 'notes.md');
  writeFileSync(
    file,
    `\ufeff${readFileSync(file, 'utf8').replace('Old', 'Edited').replaceAll('\n', '\r\n')}`,
  );
  await run.call('layover_memory_write', { text: 'Newer' });
  expect(await json('memory', 'import', 'coder', 'notes.md')).toEqual({ keptNotes: 1 });
  expect((await layover('memory', 'coder')).stdout).toMatch(
    /^### .*\n\nEdited \\u001b\[2J\n\n### .*\n\nNewer\n$/,
  );
  expect((await layover('memory', 'history', 'coder')).stdout).toMatch(/^3 .* edit +local/m);

  await run.call('layover_logbook_append', { text: 'Shared' });
  expect((await layover('logbook', 'import', 'notes.md')).stderr).toMatch(/--append or --replace/);
  await project.start(['logbook', 'import', '-', '--append'], { input: 'Added' }).done;
  expect((await api.memory.show.query()).text).toMatch(/Shared\n\nAdded\n$/);
  writeFileSync(file, '\ufeffWide', 'utf16le');
  expect((await layover('logbook', 'import', 'notes.md', '--replace')).stderr).toMatch(/Save it as UTF-8/);

  await run.call('layover_learn', { text: 'The build needs Docker.' });
  const { stdout } = await layover('learnings');
  expect(stdout).toMatch(/coder, low impact, provisional for 20 more runs\n {2}The build needs Docker\./);
  expect(await json('learnings', 'keep', /lrn_\w+/.exec(stdout)![0])).toMatchObject({ state: 'permanent' });
}, 120_000);

test('versions are compared, reviewed and rolled back from the command', async () => {
  await using project = await createProject('server', sketch);
  const { api } = await project.serve();
  const { layover, json } = project;
  const { hash } = await json('review');
  project.write({ ...sketch, defaults: 'max_hops = 20' });
  expect((await layover('diff')).stdout).toMatch(/not pushed\n {2}risky: .*max_hops.*\+max_hops = 20/s);
  const pushed = await api.factories.push.mutate({ source: readSource(project.config) });
  expect(await json('diff')).toMatchObject({ from: { hash }, to: { hash: pushed.hash } });
  expect((await layover('activate', hash.slice(0, 7))).stdout).toMatch(/is now active/);
  expect((await layover('versions')).stdout).toMatch(/former .* unreviewed\n\w{12} +active .* by local\n$/);
}, 120_000);
