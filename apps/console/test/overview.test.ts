import { expect } from 'vitest';
import { routes } from '../../tower/test/support/tower.ts';
import { see, startSite, test, visit } from './support/site.ts';

test('a pipeline is switched off and on again', async () => {
  await using site = await startSite({
    agents: { sweeper: '' },
    rest: '[pipelines.sweep]\nentry = "sweeper"\ntrigger = { every = "30d" }',
  });
  const page = await site.signedIn('operator');
  await visit(page, '/');
  for (const on of [false, true]) {
    await page.getByRole('switch', { name: 'Pipeline sweep', checked: !on }).click();
    await page.getByRole('switch', { name: 'Pipeline sweep', checked: on }).waitFor();
    expect((await site.factory.api.factories.status.query()).pipelines).toMatchObject([{ on }]);
  }
});

test('a large map is drawn, and one with too many routes says so', async () => {
  const names = Array.from({ length: 40 }, (_, index) => `agent-${index}`);
  const agents = Object.fromEntries(names.map((name) => [name, 'entry = true']));
  await using site = await startSite({ agents, rest: routes(`${names.slice(0, 3)} -> ${names.slice(3)}`) });
  const page = await site.signedIn('viewer');
  await visit(page, '/');
  await page.getByRole('link', { name: 'agent-39' }).waitFor();
  await site.factory.push({ agents, rest: routes(`${names} -> ${names}`) });
  await see(page, 'too many routes to draw');
});
