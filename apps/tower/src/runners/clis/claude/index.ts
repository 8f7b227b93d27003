import { toUsd } from '@layover/config';
import { mcpServersJson, serversFor } from '../../mcp.ts';
import type { LaunchRequest } from '../../types.ts';
import { hasOption, instructionFile, option } from '../shared.ts';
import type { Cli } from '../types.ts';
import { messages } from './messages.ts';
import { meter } from './meter.ts';
import { monitor } from './monitor.ts';
import { record } from './record.ts';

// Neither list has the tool that starts subagents, whose output is only counted when they end.
const permissions = {
  'read-only': { mode: 'dontAsk', tools: 'Read,Glob,Grep', allowed: [] },
  'read-write': { mode: 'acceptEdits', tools: 'Read,Glob,Grep,Edit,Write,Bash', allowed: ['Bash'] },
};

/** Leaving out the folder's settings also leaves out its CLAUDE.md, so that is handed over by name. */
function withoutFolderSettings({ cwd }: LaunchRequest, extra: string[]): string[] {
  const ownPrompt = hasOption(extra, '--append-system-prompt', '--append-system-prompt-file');
  return [
    ...['--setting-sources', 'user'],
    ...(ownPrompt ? [] : option('--append-system-prompt-file', instructionFile(cwd, 'CLAUDE.md'))),
  ];
}

export const claude: Cli = {
  title: 'Claude Code',
  launch(request, extra) {
    const { agent, budget } = request;
    const servers = serversFor(request);
    const { mode, tools, allowed } = permissions[agent.access];
    const capped = budget !== undefined && !hasOption(extra, '--max-budget-usd');
    return {
      args: [
        ...['-p', '--output-format', 'stream-json', '--verbose', '--include-partial-messages'],
        ...['--mcp-config', JSON.stringify({ mcpServers: mcpServersJson(servers, { alwaysLoad: true }) })],
        ...['--permission-mode', mode, '--tools', tools],
        ...['--allowedTools', [...servers.map(({ name }) => `mcp__${name}`), ...allowed].join(',')],
        '--strict-mcp-config',
        ...(agent.access === 'read-only' ? withoutFolderSettings(request, extra) : []),
        ...(agent.resident ? option('--resume', request.conversation) : ['--no-session-persistence']),
        ...option('--model', agent.model),
        ...option('--effort', agent.effort),
        ...(capped ? ['--max-budget-usd', toUsd(Math.max(budget, 1)).toFixed(6)] : []),
        ...extra,
      ],
    };
  },
  prepare: () => ({ env: { CLAUDE_CODE_DISABLE_FILE_MENTIONS: '1' } }),
  // After SIGTERM it prints no cost.
  stop: { signal: 'SIGINT', group: false },
  resumption: { idAt: 'session_id', record },
  meter,
  monitor,
  messages,
};
