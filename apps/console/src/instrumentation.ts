import type { IncomingMessage } from 'node:http';

/**
 * Adds the peer's address to X-Forwarded-For. Next keeps whatever a client wrote there, which would
 * let one choose the address that the Tower counts its failed logins against.
 */
export function register() {
  if (process.env.NEXT_RUNTIME !== 'nodejs') return;
  process.getBuiltinModule('node:diagnostics_channel').subscribe('http.server.request.start', (message) => {
    const { headers, socket } = (message as { request: IncomingMessage }).request;
    headers['x-forwarded-for'] = [headers['x-forwarded-for'], socket.remoteAddress]
      .filter(Boolean)
      .join(', ');
  });
}
