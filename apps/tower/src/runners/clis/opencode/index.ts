import { LayoverError } from '../../../errors.ts';
import { entriesAt, listAt, parseObject } from '../../json.ts';
import { environmentOf, fillHeader, mapValues, type Server, serversFor } from '../../mcp.ts';
import type { LaunchRequest } from '../../types.ts';
import { instructionFile, option } from '../shared.ts';
import type { Cli } from '../types.ts';
import { messages, meter, monitor } from './output.ts';
import { refuseFolderPlugins } from './plugins.ts';

const refer = (name: string) => `{env:${name}}`;

const entryFor = (server: Server) =>
  server.kind === 'stdio'
    ? { type: 'local', command: [server.command, ...server.args], environment: environmentOf(server, refer) }
    : {
        type: 'remote',
        url: server.url,
        oauth: false,
        headers: mapValues(server.headers, (template) => fillHeader(template, refer)),
      };

function configFor(request: LaunchRequest): object {
  const given = parseObject(request.env.OPENCODE_CONFIG_CONTENT ?? '{}');
  if (!given) {
    throw new LayoverError(
      'invalid',
      'OPENCODE_CONFIG_CONTENT is not a JSON object. Correct it or take it out of env_from.',
    );
  }
  const servers = serversFor(request);
  const allowed = [
    ...['read', 'glob', 'grep', 'todowrite'],
    ...(request.agent.access === 'read-write' ? ['edit', 'bash'] : []),
    ...servers.map(({ name }) => `${name}_*`),
  ];
  // This also denies `task`: what a subagent spends is not printed.
  const permission = { '*': 'deny', ...Object.fromEntries(allowed.map((tool) => [tool, 'allow'])) };
  const added = (key: string, entries: [string, unknown][]) =>
    Object.fromEntries([...entriesAt(given, key), ...entries]);
  // Leaving out the folder's settings also leaves out its instructions.
  const instructions =
    request.agent.access === 'read-only' && instructionFile(request.cwd, 'AGENTS.md', 'CLAUDE.md');
  return {
    ...given,
    ...(instructions ? { instructions: [...listAt(given, 'instructions'), instructions] } : {}),
    autoupdate: false,
    share: 'disabled',
    mcp: added(
      'mcp',
      servers.map((server) => [server.name, entryFor(server)]),
    ),
    // The last matching rule wins, and only an agent's rules are sure to come after the user's.
    agent: added('agent', [['layover', { mode: 'primary', permission }]]),
    default_agent: 'layover',
  };
}

export const opencode: Cli = {
  title: 'OpenCode',
  launch(request, extra) {
    refuseFolderPlugins(request);
    return {
      args: [
        // Without a title it makes a model call for one, and does not report it.
        ...['run', '--pure', '--format', 'json', '--thinking', `--title=${request.agent.name}`],
        ...option('-m', request.agent.model),
        ...option('--variant', request.agent.effort),
        ...option('--session', request.conversation),
        ...extra,
      ],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(configFor(request)),
        ...(request.agent.access === 'read-only' ? { OPENCODE_DISABLE_PROJECT_CONFIG: '1' } : {}),
      },
    };
  },
  stop: { signal: 'SIGTERM', group: true },
  // From another folder it works in the first one, and hangs.
  resumption: { idAt: 'sessionID', staysInFolder: true },
  meter,
  monitor,
  messages,
};
