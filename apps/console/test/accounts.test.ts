import { expect } from 'vitest';
import { password } from '../../tower/test/accounts/support.ts';
import { ask, button, see, startSite, test, visit } from './support/site.ts';

test('the first admin invites a viewer, who signs in and can change nothing', async () => {
  await using site = await startSite({
    agents: { writer: 'entry = true' },
    rest: '[pipelines.write]\nentry = "writer"',
  });
  const { factory } = site;
  const admin = await site.stranger();
  await admin.goto('/');
  await see(admin, 'This Tower has no admin yet');
  await admin.goto(factory.tower.setupLink!);
  await admin.getByLabel('E-mail').fill('admin@example.com');
  await admin.getByLabel('New password').fill(password);
  await button(admin, 'Create account').click();
  await admin.getByRole('link', { name: 'Settings' }).click();
  await ask(admin, 'Invite', 'Invite', { 'E-mail': 'viewer@example.com' });
  const link = (await admin.getByText(/\/invite#/).textContent())!;

  const viewer = await site.stranger();
  await viewer.goto(link);
  await viewer.getByLabel('New password').fill(password);
  await button(viewer, 'Join').click();
  await viewer.getByRole('button', { name: /viewer@example.com/ }).click();
  await viewer.getByRole('menuitem', { name: 'Sign out' }).click();
  await viewer.waitForURL(/login/);
  await viewer.goto(link);
  await see(viewer, 'This link does not work');

  const id = await factory.trigger('write', 'A haiku');
  const run = await factory.next('writer');
  await run.call('layover_help', { summary: 'Which season?' });
  await viewer.goto(`/itineraries/${id}`);
  await viewer.getByLabel('E-mail').fill('viewer@example.com');
  await viewer.getByLabel('Password').fill('not the password');
  await button(viewer, 'Sign in').click();
  await viewer.locator('form').getByRole('alert').waitFor();
  await viewer.getByLabel('Password').fill(password);
  await viewer.keyboard.press('Enter');
  await viewer.getByRole('heading', { name: 'A haiku' }).waitFor();

  const changes =
    /^(Trigger|Cancel.*|Steer|Retry|Extend|Edit.*|Send answer|Dismiss|Mark reviewed|Invite|Ground Stop)$/;
  for (const path of [
    '/',
    '/inbox',
    `/itineraries/${id}`,
    `/runs/${run.id}`,
    '/logbook',
    '/factory',
    '/settings',
  ]) {
    await visit(viewer, path);
    expect(
      await viewer.getByRole('button', { name: changes }).or(viewer.getByRole('switch')).count(),
      path,
    ).toBe(0);
  }
  const stop = { method: 'POST', body: '{}', headers: { 'content-type': 'application/json' } };
  expect(
    await viewer.evaluate(async (init) => (await fetch('/trpc/tower.groundStop', init)).status, stop),
  ).toBe(403);

  await factory.api.users.remove.mutate({ user: 'viewer@example.com' });
  await viewer.waitForURL(/login/);
  await admin.goto('/login?next=//elsewhere.invalid/', { waitUntil: 'commit' });
  await admin.waitForURL('/');
});
