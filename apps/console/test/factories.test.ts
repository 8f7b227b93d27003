import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { ask, button, gone, see, startSite, test, visit } from './support/site.ts';

const sketch = { agents: { writer: 'entry = true' } };

async function switchFactory(page: Page, name: string) {
  await page
    .getByRole('navigation')
    .getByRole('button', { name: /^Factory/ })
    .click();
  await page.getByRole('menuitem', { name }).click();
  await page.waitForURL(new RegExp(`factory=${name}`));
}

test('unsaved text stays with its factory, however its page is left', async () => {
  await using site = await startSite(sketch);
  await site.factory.push({ ...sketch, layover: 'name = "other"' });
  const page = await site.signedIn('admin');
  const notes = page.getByRole('textbox', { name: 'Notes' });
  await visit(page, '/logbook?factory=test');
  await button(page, 'Edit').click();
  await notes.fill('For test alone');
  await switchFactory(page, 'other');
  await see(page, 'Nothing is written yet');
  await page.goBack();
  expect(await notes.inputValue()).toBe('For test alone');

  await page.getByRole('link', { name: 'Factory', exact: true }).click();
  await page.getByRole('link', { name: 'Edit the factory' }).click();
  const file = page.getByLabel('layover.toml');
  const edited = `# Not saved yet\n${await file.inputValue()}`;
  await file.fill(edited);
  await page.keyboard.press('Control+k');
  await page.getByRole('option', { name: 'Costs' }).click();
  await see(page, 'Nothing was spent');
  await page.goBack();
  expect(await file.inputValue()).toBe(edited);
});

test('the inbox’s newest item leaves the chosen factory alone, and links to its own', async () => {
  await using site = await startSite(sketch);
  await site.factory.push({ ...sketch, layover: 'name = "other"' });
  const page = await site.signedIn('admin');
  await visit(page, '/inbox?factory=test');
  expect(await page.getByRole('link', { name: 'See the changes' }).getAttribute('href')).toContain(
    'factory=other',
  );
  await button(page, 'Ground Stop').click();
  expect(await page.getByRole('dialog').getByRole('heading').textContent()).toBe('Ground Stop for test');
});

test('a version is reviewed, edited, proposed, activated and rolled back', async () => {
  await using site = await startSite({
    agents: { writer: 'entry = true' },
    defaults: 'max_concurrent_runs = 4',
  });
  const slots = async () => (await site.factory.api.factories.status.query()).slots.limit;
  const [admin, operator] = [await site.signedIn('admin'), await site.signedIn('operator')];
  await visit(admin, '/');
  await admin.getByRole('link', { name: 'Review', exact: true }).click();
  await button(admin, 'Mark reviewed').click();
  await gone(admin, 'Nobody has reviewed the active version');

  await visit(operator, '/factory/edit');
  const editor = operator.getByLabel('layover.toml');
  const text = await editor.inputValue();
  await editor.fill(text.replace('max_concurrent_runs', 'max_concurent_runs'));
  await see(operator, 'Not valid');
  await editor.fill(text.replace('runs = 4', 'runs = 9'));
  await ask(operator, 'Propose', 'Propose');
  await admin.getByRole('link', { name: /Proposed/ }).click();
  await see(admin, /changed from 4 to 9/);
  expect(await slots()).toBe(4);
  await ask(admin, 'Activate', 'Activate');
  expect(await slots()).toBe(9);
  await admin.getByRole('link', { name: /Former/ }).click();
  await see(admin, /changed from 9 to 4/);
  await ask(admin, 'Roll back', 'Roll back');
  expect(await slots()).toBe(4);
});
