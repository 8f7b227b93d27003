import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { startBusySite } from './support/busy.ts';
import { button, see, test, visit } from './support/site.ts';

async function faultsOn(page: Page, path: string): Promise<string[]> {
  await visit(page, path);
  await page.evaluate(axe.source);
  const faults = [];
  for (const [colorScheme, width] of [
    ['light', 1440],
    ['dark', 390],
    ['dark', 1440],
  ] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await page.setViewportSize({ width, height: 900 });
    await page.locator(`html.${colorScheme}`).waitFor();
    const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    const found = serious.map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
    if (await page.evaluate('document.documentElement.scrollWidth > innerWidth'))
      found.push('it scrolls sideways');
    faults.push(...found.map((fault) => `${path} (${colorScheme}, ${width} px): ${fault}`));
  }
  return faults;
}

test('every page passes axe in both themes, fits a phone, and works by keyboard', async () => {
  await using site = await startBusySite();
  const stranger = await site.stranger();
  const faults = await faultsOn(stranger, site.factory.tower.setupLink!);
  const page = await site.signedIn('admin');
  faults.push(...(await faultsOn(stranger, '/login')));
  for (const path of Object.values(site.pages)) faults.push(...(await faultsOn(page, path)));
  expect(faults).toEqual([]);

  await visit(page, '/');
  await button(page, 'Slots').focus();
  await see(page, 'How many runs the factory may have live at once.');
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox').fill('apple pay');
  await page.getByRole('option', { name: /Apple Pay/, selected: true }).waitFor();
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Add Apple Pay to the checkout' }).waitFor();

  await visit(page, site.pages.family);
  await see(page, '2 itineraries, $1.92 in all');
});
