import type { Agent, Definition, Flag, Micros, Runner } from '../definition.ts';
import { flagsFor, type Rails, railsFor, settingsFor } from '../lookups.ts';
import { hashSource } from '../parse.ts';
import { joinWords } from '../words.ts';
import { isDangerous, type WorstCase, worstCase } from '../worst-case.ts';
import { type Metering, meteringOf } from './metering.ts';
import { describeEnv, describeRoute, describeServer, describeTrigger, phrase } from './phrases.ts';

/** A definition as plain JSON for people to review. Money is in millionths of a dollar. */
export interface Explanation {
  name: string;
  hash: string;
  runners: { name: string; kind: Runner['kind']; command: string; metering: Metering }[];
  /** Everything else that it executes or contacts, and the arguments that it adds to runners. */
  commands: { owner: string; command: string }[];
  agents: (Pick<
    Agent,
    'name' | 'description' | 'model' | 'effort' | 'context' | 'access' | 'resident' | 'recovery'
  > & {
    runner: string;
    timeoutMs: number;
    envFrom: string;
    workDir?: string;
  })[];
  waysIn: {
    name: string;
    description?: string;
    trigger: string;
    /** Both are unset on a pipeline that only resumes Layovers. */
    entry?: string;
    rails?: Rails;
    workspace: string;
    flags: ({ name: string } & Flag)[];
  }[];
  routes: { from: string[]; to: string[]; notes: string }[];
  /** The repository's URL, or else `work_dir`. */
  worksIn: string;
  slots: number;
  reserve: { limit: Micros | null; windowMs: number };
  worstCase: WorstCase;
  dangerous: boolean;
}

function otherCommands({ workspace, pipelines, agents, notify }: Definition): Explanation['commands'] {
  const commands: Explanation['commands'] = [];
  const add = (owner: string, words: string[] = []) =>
    words.length > 0 && commands.push({ owner, command: joinWords(words) });
  add('workspace setup', workspace.setup);
  for (const { name, args, mcpServers } of agents.values()) {
    add(`${name}, args`, args);
    for (const server of mcpServers)
      commands.push({ owner: `${name}, MCP ${server.name}`, command: describeServer(server) });
  }
  for (const pipeline of pipelines.values()) {
    add(`${pipeline.name}, poll`, pipeline.poll);
    for (const [agent, { args }] of pipeline.agents) add(`${agent} in ${pipeline.name}, args`, args);
  }
  for (const { urlFrom, format, on } of notify) {
    commands.push({
      owner: 'notify',
      command: `posts ${on?.join(', ') ?? 'every event'} as ${format} to $${urlFrom}`,
    });
  }
  return commands;
}

function explainWays(definition: Definition): Explanation['waysIn'] {
  const common = (pipeline: string | null, entry?: string) => ({
    entry,
    rails: entry === undefined ? undefined : railsFor(definition, pipeline, entry),
    flags: [...flagsFor(definition, pipeline)].map(([name, flag]) => ({ name, ...flag })),
  });
  return [
    ...[...definition.pipelines.values()].map((pipeline) => {
      const { name, description, workspace, entry } = pipeline;
      return { name, description, trigger: describeTrigger(pipeline), workspace, ...common(name, entry) };
    }),
    ...[...definition.agents.values()]
      .filter(({ entry }) => entry)
      .map(({ name }) => ({ name, trigger: 'entry agent', workspace: 'shared', ...common(null, name) })),
  ];
}

export function explain(definition: Definition): Explanation {
  return {
    name: definition.name,
    hash: hashSource(definition.source),
    runners: [...definition.runners.values()].map((runner) => ({
      name: runner.name,
      kind: runner.kind,
      command:
        runner.kind === 'preset'
          ? phrase([`${runner.cli} (preset)`, joinWords(runner.args)], ' ')
          : joinWords(runner.command),
      metering: meteringOf(definition, runner),
    })),
    commands: otherCommands(definition),
    agents: [...definition.agents.values()].map((agent) => {
      const { name, description, model, effort, context, access, resident, recovery, timeoutMs, workDir } =
        settingsFor(definition, null, agent);
      const [runner, envFrom] = [agent.runner.name, describeEnv(agent.envFrom)];
      return {
        name,
        description,
        runner,
        model,
        effort,
        context,
        access,
        resident,
        recovery,
        timeoutMs,
        envFrom,
        workDir,
      };
    }),
    waysIn: explainWays(definition),
    routes: definition.routes.map((route) => ({
      from: route.from,
      to: route.to,
      notes: describeRoute(route),
    })),
    worksIn: definition.workspace.repo ?? definition.workDir,
    slots: definition.defaults.maxConcurrentRuns,
    reserve: definition.reserve,
    worstCase: worstCase(definition),
    dangerous: isDangerous(definition),
  };
}
