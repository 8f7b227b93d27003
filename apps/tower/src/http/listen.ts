import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LayoverError, messageOf } from '../errors.ts';
import { isLoopback } from './addresses.ts';

const lastAnswersMs = 500;

export interface Listener {
  /** An address that this machine's own processes can reach. */
  url: string;
  /** Whether other machines can reach it. */
  exposed: boolean;
  /** Until this is called, requests wait. */
  serve(listener: RequestListener): void;
  close(): Promise<void>;
}

export function parseAddress(address: string): { host: string; port: number } {
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:]*)):(\d{1,5})$/.exec(address) ?? [];
  if (port === undefined || Number(port) > 65_535) {
    throw new LayoverError(
      'invalid',
      `"${address}" is not an address. Write HOST:PORT, as in 127.0.0.1:7878.`,
    );
  }
  return { host: bracketed ?? (plain || '127.0.0.1'), port: Number(port) };
}

function reachableUrl({ address, family, port }: AddressInfo): string {
  const host = address === '0.0.0.0' ? '127.0.0.1' : address === '::' ? '::1' : address;
  return `http://${family === 'IPv6' ? `[${host}]` : host}:${port}`;
}

/** Takes the port first, so that a clash is found before anything else is done. */
export async function listen(address: string): Promise<Listener> {
  let serve: Listener['serve'] = () => {};
  const listener = new Promise<RequestListener>((resolve) => {
    serve = resolve;
  });
  // Longer than clients keep a connection, or one could send on a socket just as it is closed.
  const server = createServer({ keepAliveTimeout: 120_000 }, async (request, response) =>
    (await listener)(request, response),
  );
  server.listen(parseAddress(address));
  await once(server, 'listening').catch((cause) => {
    const reason = cause.code === 'EADDRINUSE' ? 'something else is listening there' : messageOf(cause);
    throw new LayoverError(
      'unavailable',
      `The Tower cannot listen on ${address}: ${reason}. Choose another with --addr.`,
      { cause },
    );
  });
  const bound = server.address() as AddressInfo;
  return {
    url: reachableUrl(bound),
    exposed: !isLoopback(bound.address),
    serve,
    async close() {
      const timer = setTimeout(() => server.closeAllConnections(), lastAnswersMs);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(timer);
    },
  };
}
