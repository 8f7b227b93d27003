import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { serversFor } from '../../mcp.ts';
import { hasOption, homeOf, option } from '../shared.ts';
import { usageSourceFile } from '../tail.ts';
import type { Cli } from '../types.ts';
import { messages } from './messages.ts';
import { findSessionFile, meter, totalInSession } from './meter.ts';
import { monitor } from './monitor.ts';
import { codexServers, toSettings } from './servers.ts';

const sandboxes = { 'read-only': 'read-only', 'read-write': 'workspace-write' };

const sessionsIn = (env: Record<string, string>) =>
  join(env.CODEX_HOME ?? join(homeOf(env), '.codex'), 'sessions');

/**
 * Codex reads settings from each trusted folder between the repository's root and its own.
 * Only those that have settings are marked, because the mark also hides AGENTS.md.
 */
function distrusted(folder: string): Record<string, { trust_level: string }> {
  const parent = dirname(folder);
  const above = parent === folder ? {} : distrusted(parent);
  return existsSync(join(folder, '.codex')) ? { ...above, [folder]: { trust_level: 'untrusted' } } : above;
}

export const codex: Cli = {
  title: 'Codex',
  launch(request, extra) {
    const { agent, conversation } = request;
    const servers = codexServers(serversFor(request), request.env);
    const settings = toSettings({
      approval_policy: 'never',
      // Its totals leave out what subagents spend.
      'agents.enabled': false,
      // A snapshot would put the environment, secrets included, in a file.
      'features.shell_snapshot': false,
      'features.unbounded_connection_retries': false,
      'shell_environment_policy.exclude': ['LAYOVER_TOKEN', ...Object.keys(servers.env)],
      ...(agent.access === 'read-only' ? { projects: distrusted(request.cwd) } : {}),
      ...(agent.effort ? { model_reasoning_effort: agent.effort } : {}),
    });
    const ownSandbox = hasOption(
      extra,
      '-s',
      '--sandbox',
      '--dangerously-bypass-approvals-and-sandbox',
      '--yolo',
    );
    return {
      // There is no --ephemeral, because only the session file has usage before the end.
      args: [
        ...['exec', '--json', '--skip-git-repo-check'],
        ...(ownSandbox ? [] : ['-s', sandboxes[agent.access]]),
        ...option('-m', agent.model),
        ...[...settings, ...servers.settings].flatMap((setting) => ['-c', setting]),
        ...extra,
        // Without -C it goes back to the folder in which the thread began.
        ...(conversation && !hasOption(extra, '-C', '--cd') ? ['-C', '.'] : []),
        ...option('resume', conversation),
        '-',
      ],
      env: servers.env,
    };
  },
  prepare: ({ env }) => ({
    files: { [usageSourceFile]: sessionsIn(env) },
  }),
  stop: { signal: 'SIGTERM', group: true },
  resumption: {
    idAt: 'thread_id',
    record: { find: (id, env) => findSessionFile(sessionsIn(env), id), totalIn: totalInSession },
  },
  meter,
  monitor,
  messages,
};
