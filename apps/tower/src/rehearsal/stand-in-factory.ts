import { fileURLToPath } from 'node:url';
import { type Agent, type Definition, isFree, readToml, type Source, type Table } from '@layover/config';
import { stringify } from 'smol-toml';
import type { Scenario } from './scenario.ts';

const program = fileURLToPath(
  new URL(import.meta.url.endsWith('.ts') ? '../../dist/stand-in.js' : './stand-in.js', import.meta.url),
);

// Only these keys are carried over, so no key that runs a command or reaches outside can slip in.
const keptKeys = {
  layover: /^retention/,
  defaults: /^(max_|fuel_|recovery_backoff)/,
  agent: /^(entry|recovery|fuel_usd|max_concurrent)$/,
  pipeline: /^(entry|resumes|routes_from|flags|must_reach|fuel_usd|reserve_usd|max_\w+)$/,
};

const pick = (table: unknown, keys: RegExp): Table =>
  Object.fromEntries(Object.entries(table ?? {}).filter(([key]) => keys.test(key)));

function mapTables(tables: unknown, map: (table: unknown, name: string) => Table): Table {
  return Object.fromEntries(Object.entries(tables ?? {}).map(([name, table]) => [name, map(table, name)]));
}

/** The factory's routes and rails, with a stand-in for each agent, at home in the empty folder `dir`. */
export function standInFactory(
  definition: Definition,
  scenario: Scenario,
  { dir, directorPort }: { dir: string; directorPort: number },
): Source {
  const { main, files } = definition.source;
  const written = readToml(main, files[main] ?? '');
  const command = [process.execPath, program, String(directorPort)];
  const spends = (agent: Agent) => !isFree(agent) || scenario.steps.get(agent.name)?.some(({ usd }) => usd);

  const text = stringify({
    ...pick(written, /^(reserve|flags|routes)$/),
    layover: { ...pick(written.layover, keptKeys.layover), name: definition.name },
    // The director times runs out on its own clock. These limits only catch a stand-in that has broken.
    defaults: { ...pick(written.defaults, keptKeys.defaults), timeout: '15m', idle_timeout: '15m' },
    runners: {
      free: { command, cost: 'none', provider_errors: { read: 'none' } },
      paid: { command, cost: { match: { type: 'cost' }, usd: 'usd' }, provider_errors: { read: 'none' } },
    },
    agents: mapTables(written.agents, (table, name) => {
      const agent = definition.agents.get(name) as Agent;
      return {
        ...pick(table, keptKeys.agent),
        ...(agent.resident && { max_concurrent: 1 }),
        runner: spends(agent) ? 'paid' : 'free',
        access: 'read-only',
        prompt: 'Stand in.',
      };
    }),
    pipelines: mapTables(written.pipelines, (table) => pick(table, keptKeys.pipeline)),
  });
  return { dir, main: 'layover.toml', files: { 'layover.toml': text } };
}
