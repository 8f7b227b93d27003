// Makes the pictures in docs/images. With SCREENSHOTS=FOLDER, it also puts every page there, in each size and theme.
import type { Page } from 'playwright-core';
import { sprawling, startBusySite } from '../support/busy.ts';
import { test, visit } from '../support/site.ts';

const folder = process.env.SCREENSHOTS;

async function shootAll(page: Page, pages: Record<string, string>, prefix = '') {
  for (const [name, path] of Object.entries(pages)) {
    await visit(page, path);
    for (const width of [390, 1440]) {
      await page.setViewportSize({ width, height: 900 });
      for (const colorScheme of ['dark', 'light'] as const) {
        await page.emulateMedia({ colorScheme });
        await page.locator(`html.${colorScheme}`).waitFor();
        await page.screenshot({
          path: `${folder}/${prefix}${name}-${width}-${colorScheme}.png`,
          fullPage: true,
        });
      }
    }
  }
}

test('screenshots', async () => {
  await using site = await startBusySite(async (empty) => {
    if (!folder) return;
    const pages = {
      overview: '/',
      inbox: '/inbox',
      itineraries: '/itineraries',
      logbook: '/logbook',
      costs: '/costs',
    };
    await shootAll(await empty.signedIn('operator'), pages, 'empty-');
  });
  const page = await site.signedIn('admin');
  await page.setViewportSize({ width: 1440, height: 980 });
  for (const [name, colorScheme] of [
    ['overview', 'light'],
    ['itinerary', 'light'],
    ['run', 'dark'],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await visit(page, site.pages[name]);
    await page.screenshot({ path: `docs/images/${name}.png` });
  }
  if (!folder) return;
  await shootAll(page, site.pages);
  const { factory } = await site.factory.push(sprawling());
  await shootAll(page, { 'large-map': `/?factory=${factory}` });
  await shootAll(await site.stranger(), { login: '/login' });
});
