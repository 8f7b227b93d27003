import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { routes } from '../../tower/test/support/tower.ts';
import { ask, button, gone, html, see, startSite, test, visit } from './support/site.ts';

test('work is triggered, watched, steered, answered and approved', async () => {
  await using site = await startSite({
    agents: { writer: 'entry = true', editor: '' },
    rest: routes('writer -> editor; approval = true'),
  });
  const { factory } = site;
  const page = await site.signedIn('operator');
  await visit(page, '/');
  await ask(page, 'Trigger', 'Start', { 'What is to be done': 'Write a haiku' });
  const first = await factory.next('writer');
  await page.waitForURL(/itineraries\/itn_/);
  await page
    .getByRole('link', { name: /writer.*Running/ })
    .last()
    .click();
  await page.waitForURL(/runs/);
  await first.print(html);
  await see(page, html);

  await ask(page, 'Steer', 'Steer', { Instruction: 'Make it about frogs' });
  const second = await factory.next('writer');
  expect(second.payload).toContain('Make it about frogs');
  await page.waitForURL(`/runs/${second.id}`);
  await second.call('layover_help', { summary: `Which pond? ${html}`, fatal: true });
  await second.exit();
  await page.getByRole('link', { name: 'Overview' }).click();
  await page.getByRole('link', { name: `Which pond? ${html}` }).click();
  await page.getByLabel('Your answer').fill('The old one');
  await button(page, 'Send answer').click();
  const third = await factory.next('writer');
  expect(third.payload).toContain('The old one');

  await third.call('layover_learn', { text: 'Count the syllables twice', impact: 'high' });
  await third.send('editor', `Old pond ${html}`);
  await page.getByRole('button', { name: /Count the syllables/ }).click();
  await button(page, 'Approve').waitFor();
  await page.keyboard.press('a');
  await expect
    .poll(async () => (await factory.api.learnings.list.query()).items[0]?.state)
    .toBe('provisional');
  await page.getByRole('button', { name: /Count the syllables/ }).waitFor({ state: 'hidden' });
  await page.getByRole('button', { name: /A flight from writer/ }).click();
  await see(page, `Old pond ${html}`);
  await button(page, 'Edit first').click();
  await page.getByLabel('What the flight carries').fill('Ancient pond');
  await button(page, 'Approve as edited').click();
  expect((await factory.next('editor')).payload).toMatch(/Ancient pond$/);
  expect(await page.evaluate('[window.ran, document.querySelectorAll("main img, main b").length]')).toEqual([
    undefined,
    0,
  ]);
});

test('the Reserve, a Ground Stop and a restart show on open pages, in many tabs', async () => {
  await using site = await startSite({
    agents: { writer: 'entry = true\nrunner = "paid"' },
    defaults: 'fuel_usd = 5',
    rest: '[reserve]\nfuel_usd = 2',
  });
  const { factory } = site;
  const page = await site.signedIn('operator');
  await visit(page, '/');
  const tabs = [];
  while (tabs.length < 7) {
    tabs.push(await page.context().newPage());
    await visit(tabs.at(-1)!, '/itineraries');
  }
  await ask(page, 'Ground Stop', 'Stop everything', { Reason: 'A drill' });
  await see(tabs.at(-1)!, /Engaged by operator@example.com.*A drill/);
  await expect(factory.trigger('writer')).rejects.toThrow(/Ground Stop/);
  for (const tab of tabs) await tab.close();
  await button(page, 'Release').click();
  await gone(page, /A drill/);

  await factory.tower.stop();
  await see(page, 'The Tower cannot be reached');
  await see(page, 'Running now');
  await factory.restart();
  await gone(page, 'The Tower cannot be reached');
  await factory.trigger('writer', 'After the restart');
  await see(page, 'After the restart');
  await (await factory.next('writer')).spend(2.5);
  await see(page, /The Reserve is holding 1 run/);
  await see(page, /Work goes on by itself at/);
});

test('a name that looks like a formula is exported as text', async () => {
  await using site = await startSite({ agents: { writer: 'entry = true' } });
  const { factory } = site;
  await factory.push({
    agents: { writer: 'entry = true\nrunner = "codex"\nmodel = "=1+1"' },
    rest: site.runnerLike('codex').replace('"{name}"', '"{name}","{model}"'),
  });
  await factory.trigger('writer');
  const run = await factory.next('writer');
  await run.spend(0.25);
  await run.exit();
  await factory.settled(run);
  const page = await site.signedIn('viewer');
  await visit(page, '/costs');
  await see(page, '=1+1');
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Export CSV by model').click(),
  ]);
  expect(readFileSync(await file.path(), 'utf8')).toContain("\n'=1+1,0.25,reported,1,");
});
