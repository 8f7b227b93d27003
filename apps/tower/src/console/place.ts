import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { LayoverError } from '../errors.ts';
import { listen, parseAddress } from '../http/listen.ts';

/** Relative to the bundle, which is in apps/tower/dist. */
export const consoleServer = fileURLToPath(
  new URL('../../console/dist/apps/console/server.js', import.meta.url),
);

export const isConsoleBuilt = (): boolean => existsSync(consoleServer);

export interface ConsolePlace {
  host: string;
  port: number;
  url: string;
}

/**
 * The Tower's host, and by default the port after its own. The Tower builds links from this
 * address, so it is chosen before either starts.
 */
export async function placeConsole(towerAddress: string, wanted: number | undefined): Promise<ConsolePlace> {
  const { host, port: towerPort } = parseAddress(towerAddress);
  const port = wanted ?? (towerPort === 0 ? 0 : towerPort + 1);
  const probe =
    port === towerPort && port !== 0 ? undefined : await listen(`[${host}]:${port}`).catch(() => {});
  if (!probe) {
    throw new LayoverError(
      'unavailable',
      `The console cannot listen on port ${port} of ${host}. Choose a free one with --console-port, or pass --no-console.`,
    );
  }
  await probe.close();
  return { host, port: Number(new URL(probe.url).port || 80), url: probe.url };
}
