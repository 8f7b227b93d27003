import type { McpServer } from '@layover/config';
import { LayoverError } from '../errors.ts';
import type { LaunchRequest } from './types.ts';

/** An MCP server whose secrets are all names of variables, so that it can go in an argument or a file. */
export type Server =
  | {
      name: string;
      kind: 'stdio';
      command: string;
      args: string[];
      env: Record<string, string>;
      pass: string[];
    }
  | { name: string; kind: 'http'; url: string; headers: Record<string, string> };

export const mapValues = <A, B>(record: Record<string, A>, change: (value: A) => B): Record<string, B> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));

/** Replaces each `${NAME}` in a header's template. */
export const fillHeader = (template: string, fill: (name: string) => string): string =>
  template.replace(/\$\{(\w+)\}/g, (_, name: string) => fill(name));

function ownServer(server: McpServer, { agent, env }: LaunchRequest): Server {
  const { name } = server;
  if (server.kind === 'stdio') {
    const [command = '', ...args] = server.command;
    const pass = server.envFrom.map((variable) => variable.name).filter((variable) => variable in env);
    return { name, kind: 'stdio', command, args, env: server.env, pass };
  }
  const needed = (variable: string) => {
    if (variable in env) return `\${${variable}}`;
    throw new LayoverError(
      'invalid',
      `The MCP server ${name} of ${agent.name} needs ${variable} for a header, and it is not set. Set it in the Tower's environment.`,
    );
  };
  return {
    name,
    kind: 'http',
    url: server.url,
    headers: mapValues(server.headersFrom, (t) => fillHeader(t, needed)),
  };
}

/** Layover's own server, then the agent's. */
export const serversFor = (request: LaunchRequest): Server[] => [
  {
    name: 'layover',
    kind: 'http',
    url: request.mcpUrl,
    headers: { Authorization: 'Bearer ${LAYOVER_TOKEN}' },
  },
  ...request.agent.mcpServers.map((server) => ownServer(server, request)),
];

/** A stdio server's environment, with each passed variable written as the CLI refers to one. */
export const environmentOf = (
  server: Server & { kind: 'stdio' },
  refer = (name: string) => `\${${name}}`,
): Record<string, string> => ({
  ...server.env,
  ...Object.fromEntries(server.pass.map((name) => [name, refer(name)])),
});

/** The `mcpServers` table that Claude Code began and others copied. `extra` goes into every entry. */
export function mcpServersJson(servers: Server[], extra: object = {}): Record<string, object> {
  const entry = (server: Server) =>
    server.kind === 'http'
      ? { type: 'http', url: server.url, headers: server.headers }
      : { type: 'stdio', command: server.command, args: server.args, env: environmentOf(server) };
  return Object.fromEntries(servers.map((server) => [server.name, { ...entry(server), ...extra }]));
}
