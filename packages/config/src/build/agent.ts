import { resolve } from 'node:path';
import type * as z from 'zod';
import type { Agent, Definition, McpServer } from '../definition.ts';
import { promptKey } from '../includes.ts';
import { agentTable, type serverTable } from '../schema/agents.ts';
import type { Entry } from '../schema/file.ts';
import type { defaultsTable } from '../schema/settings.ts';
import { durationOf } from '../schema/values.ts';
import { buildRunner } from './runner.ts';
import { envNames, filled, list, mapOf, money, words } from './values.ts';

function buildServer(server: z.input<typeof serverTable>, name: string): McpServer {
  const env = Object.fromEntries(mapOf(server.env, String));
  const common = { name, env, envFrom: envNames(list(server.env_from)) };
  return server.url === undefined
    ? { ...common, kind: 'stdio', command: words(server.command) ?? [] }
    : { ...common, kind: 'http', url: server.url, headersFrom: { ...server.headers_from } };
}

export function buildAgent(
  written: Entry<'agents'>,
  name: string,
  defaults: z.output<typeof defaultsTable>,
  factory: Pick<Definition, 'source' | 'promptDir' | 'runners'>,
): Agent {
  const { source, runners } = factory;
  const agent = filled(agentTable, written);
  const onlyRunner = runners.size === 1 ? [...runners.keys()][0] : undefined;
  const runner = agent.runner ?? defaults.runner ?? onlyRunner ?? '';
  return {
    name,
    description: agent.description,
    purpose: agent.purpose,
    // An unknown runner is an error. The empty one lets validation go on to find the others.
    runner: runners.get(runner) ?? buildRunner({}, runner),
    model: agent.model,
    effort: (agent.effort ?? defaults.effort)?.toString(),
    context: (agent.context ?? defaults.context)?.toString(),
    args: list(agent.args),
    prompt:
      agent.prompt_file === undefined
        ? { text: agent.prompt ?? '' }
        : { file: promptKey(factory, undefined, agent.prompt_file) },
    access: agent.access ?? defaults.access,
    entry: agent.entry,
    resident: agent.resident,
    recovery: agent.recovery,
    fuel: money(agent.fuel_usd),
    timeoutMs: durationOf(agent, 'timeout'),
    maxConcurrent: agent.max_concurrent,
    envFrom: envNames([...list(defaults.env_from), ...list(agent.env_from)]),
    workDir: agent.work_dir === undefined ? undefined : resolve(source.dir, agent.work_dir),
    mcpServers: [...mapOf(agent.mcp, buildServer).values()],
  };
}
