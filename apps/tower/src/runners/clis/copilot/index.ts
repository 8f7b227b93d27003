import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mcpServersJson, serversFor } from '../../mcp.ts';
import { homeOf, option } from '../shared.ts';
import { usageSourceFile } from '../tail.ts';
import type { Cli } from '../types.ts';
import { messages } from './messages.ts';
import { meter, spansFile, totalInSession, totalsFile } from './meter.ts';
import { monitor } from './monitor.ts';

const eventsOf = (session: string, env: Record<string, string>) =>
  join(env.COPILOT_HOME ?? join(homeOf(env), '.copilot'), 'session-state', session, 'events.jsonl');

export const copilot: Cli = {
  title: 'Copilot CLI',
  launch(request, extra) {
    const { agent, env, runDir } = request;
    const servers = serversFor(request);
    const names = servers.map(({ name }) => name);
    const session = request.conversation ?? randomUUID();
    return {
      // With -p it would ignore stdin.
      args: [
        ...['--output-format', 'json', '--no-auto-update', '--no-ask-user', '--disable-builtin-mcps'],
        ...['--session-id', session, '--usage-output-file', join(runDir, totalsFile)],
        ...[
          '--additional-mcp-config',
          JSON.stringify({ mcpServers: mcpServersJson(servers, { tools: ['*'] }) }),
        ],
        ...names.map((name) => `--allow-tool=${name}`),
        ...(agent.access === 'read-only'
          ? [`--available-tools=${['view', 'grep', 'rg', 'glob', ...names].join(',')}`]
          : ['--allow-tool=write', '--allow-tool=shell']),
        ...option('--model', agent.model),
        ...option('--reasoning-effort', agent.effort),
        ...option('--context', agent.context),
        ...extra,
      ],
      files: { [usageSourceFile]: eventsOf(session, env), [totalsFile]: '' },
    };
  },
  // A `command` has neither a known session nor the totals file, so its usage is read from spans.
  prepare: ({ agent, runDir }) =>
    agent.runner.kind === 'command'
      ? { env: { COPILOT_OTEL_FILE_EXPORTER_PATH: join(runDir, spansFile) }, files: { [spansFile]: '' } }
      : {},
  // The npm launcher does not pass a signal on.
  stop: { signal: 'SIGTERM', group: true },
  resumption: {
    idAt: 'sessionId',
    record: { find: async (id, env) => [eventsOf(id, env)].find(existsSync), totalIn: totalInSession },
  },
  meter,
  monitor,
  messages,
};
