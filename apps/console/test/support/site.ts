import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { chromium, type Locator, type Page } from 'playwright-core';
import { test as anyTest, expect } from 'vitest';
import which from 'which';
import { findPostgres } from '../../../../packages/db/src/testing/postgres.ts';
import { listen } from '../../../tower/src/http/listen.ts';
import type { TowerOptions } from '../../../tower/src/tower.ts';
import { password } from '../../../tower/test/accounts/support.ts';
import { type FactorySketch, startFactory } from '../../../tower/test/support/tower.ts';

const server = fileURLToPath(new URL('../../dist/apps/console/server.js', import.meta.url));
const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
  .map((name) => which.sync(name, { nothrow: true }))
  .find(Boolean);
if (!executablePath)
  process.stderr.write("\nSKIPPING the console's tests: there is no chromium on PATH. Install it.\n");

export const test = anyTest.skipIf(!executablePath);
export const database = findPostgres() ? 'server' : 'embedded';

export async function freeUrl(): Promise<URL> {
  const probe = await listen('127.0.0.1:0');
  await probe.close();
  return new URL(probe.url);
}

export const button = (scope: Page | Locator, name: string) =>
  scope.getByRole('button', { name, exact: true });
export const see = (scope: Page | Locator, text: string | RegExp) =>
  scope.getByText(text).filter({ visible: true }).first().waitFor();
export const gone = (scope: Page | Locator, text: string | RegExp) =>
  scope.getByText(text).first().waitFor({ state: 'hidden' });

/** Text that must stay text. */
export const html = '<img src=x onerror="window.ran=1"><b>bold</b>';

/** Keeps a page's requests back until the result is called. */
export async function hold(page: Page, url: RegExp) {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(url, (route) => released.then(() => route.continue()));
  return release;
}

/** Presses a button that opens a dialog, fills that in by label, and confirms. */
export async function ask(page: Page, opens: string, confirms: string, fields: Record<string, string> = {}) {
  await button(page, opens).first().click();
  const dialog = page.getByRole('dialog');
  for (const [label, text] of Object.entries(fields))
    await dialog.getByLabel(label, { exact: true }).fill(text);
  await button(dialog, confirms).click();
  await dialog.waitFor({ state: 'hidden' });
}

export async function visit(page: Page, path: string) {
  expect((await page.goto(path))?.status(), path).toBe(200);
  await page.locator('h1').waitFor();
  await expect.poll(() => page.getByRole('status', { name: 'Loading' }).count()).toBe(0);
}

/** A real Tower with puppets, the built console on another port, given only TOWER_URL, and Chromium. */
export async function startSite(sketch: FactorySketch, options: Partial<TowerOptions> = {}) {
  const [own, towers] = await Promise.all([freeUrl(), freeUrl()]);
  const env = { TOWER_URL: towers.origin, HOSTNAME: own.hostname, PORT: own.port };
  const child = spawn(process.execPath, [server], { env, stdio: ['ignore', 'ignore', 'inherit'] });
  process.on('exit', () => child.kill('SIGKILL'));
  const [factory, browser] = await Promise.all([
    startFactory(database, sketch, { address: towers.host, publicUrl: own.origin, ...options }),
    chromium.launch({ executablePath: executablePath!, args: ['--disable-gpu', '--disable-quic'] }),
  ]);
  await expect.poll(() => fetch(`${own.origin}/login`).then(({ ok }) => ok)).toBe(true);
  const faults: string[] = [];

  /** A browser of its own, with no login. */
  async function stranger() {
    const context = await browser.newContext({
      baseURL: own.origin,
      viewport: { width: 1440, height: 900 },
      locale: 'en-GB',
    });
    context.setDefaultTimeout(60_000);
    context.on('weberror', (error) => faults.push(String(error.error().stack)));
    context.on(
      'console',
      (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()),
    );
    return context.newPage();
  }

  return {
    factory,
    stranger,
    async signedIn(role: 'viewer' | 'operator' | 'admin', email = `${role}@example.com`) {
      const { link } = await factory.api.users.invite.mutate({ email, role });
      const page = await stranger();
      const data = { secret: new URL(link).hash.slice(1), password };
      expect(
        (await page.request.post('/trpc/auth.accept', { data, headers: { origin: own.origin } })).ok(),
      ).toBe(true);
      return page;
    },
    /** TOML for a puppet runner whose output is read as a CLI's, and which spends as `paid` does. */
    runnerLike: (cli: string) =>
      `[runners.${cli}]\n${factory.puppets.runners.match(/^command = .*$/m)![0]}\ncost = { match = { type = "usage" }, usd = "usd", input = "in", output = "out", cumulative = false }\nprovider_errors = { read = "${cli}" }\n`,
    async [Symbol.asyncDispose]() {
      await browser.close();
      child.kill('SIGKILL');
      await factory[Symbol.asyncDispose]();
      expect(faults).toEqual([]);
    },
  };
}

export type Site = Awaited<ReturnType<typeof startSite>>;
