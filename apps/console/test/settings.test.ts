import { expect } from 'vitest';
import { createClient } from '../../tower/src/api/client.ts';
import { password } from '../../tower/test/accounts/support.ts';
import { ask, button, gone, see, startSite, test, visit } from './support/site.ts';

test('an API token works from when it is created until it is revoked', async () => {
  await using site = await startSite({ agents: { writer: '' }, rest: '[pipelines.write]\nentry = "writer"' });
  const { factory } = site;
  const page = await site.signedIn('operator');
  await visit(page, '/settings?tab=tokens');
  await button(page, 'New token').click();
  await page.getByLabel('Name', { exact: true }).fill('Nightly');
  await page.getByLabel('Limit it to one pipeline').selectOption('write');
  await button(page, 'Create').click();
  const token = (await page.getByRole('status').locator('code').textContent())!;
  await see(page, 'operator@example.com · only write in test');
  const [made] = (await factory.api.tokens.list.query({})).items;
  expect(made).toMatchObject({ name: 'Nightly', role: 'operator', scope: { pipeline: 'write' } });
  expect((Date.parse(made!.expiresAt!) - Date.parse(made!.createdAt)) / 86_400_000).toBeCloseTo(90);
  const script = createClient({ url: factory.tower.url, token });
  const trigger = () => script.itineraries.trigger.mutate({ name: 'write', body: 'From a script' });
  await trigger();
  expect((await factory.next('writer')).payload).toContain('From a script');

  await ask(page, 'Revoke', 'Revoke');
  await see(page, 'No tokens');
  await expect(trigger()).rejects.toMatchObject({ data: { code: 'UNAUTHORIZED' } });
  await gone(page, token);
});

test('a changed password replaces the old one, and signs out other browsers', async () => {
  await using site = await startSite({ agents: { writer: 'entry = true' } });
  const [page, other] = [await site.signedIn('viewer'), await site.stranger()];
  async function signIn(text: string) {
    await other.getByLabel('E-mail').fill('viewer@example.com');
    await other.getByLabel('Password').fill(text);
    await button(other, 'Sign in').click();
  }
  await other.goto('/login');
  await see(other, 'This Tower has no admin yet');
  await signIn(password);
  await see(other, 'Running now');

  const changed = 'a quite different phrase';
  const dialog = page.getByRole('dialog');
  await visit(page, '/settings?tab=account');
  await button(page, 'Change password').click();
  await dialog.getByLabel('Current password').fill('not the password');
  await dialog.getByLabel('New password').fill(changed);
  await button(dialog, 'Change').click();
  await dialog.getByRole('alert').waitFor();
  await dialog.getByLabel('Current password').fill(password);
  await button(dialog, 'Change').click();
  await dialog.waitFor({ state: 'hidden' });
  await visit(page, '/');
  await see(page, 'Running now');

  await other.waitForURL(/login/);
  await signIn(password);
  await other.locator('form').getByRole('alert').waitFor();
  await signIn(changed);
  await see(other, 'Running now');
});

test('an invited user’s role is changed, and their link goes when they are removed', async () => {
  await using site = await startSite({ agents: { writer: 'entry = true' } });
  const page = await site.signedIn('admin');
  await visit(page, '/settings');
  await ask(page, 'Invite', 'Invite', { 'E-mail': 'guest@example.com' });
  await see(page, /\/invite#/);
  const guest = page.getByRole('listitem').filter({ hasText: 'guest@example.com' });
  await button(guest, 'Change role').click();
  await page.getByLabel('Role', { exact: true }).selectOption('operator');
  await button(page.getByRole('dialog'), 'Change').click();
  await see(guest, 'operator');
  await button(guest, 'Remove').click();
  await button(page.getByRole('dialog'), 'Remove').click();
  await gone(page, /\/invite#/);
});
