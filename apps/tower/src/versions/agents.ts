import { type Agent, type Definition, flagsFor, renderPrompt, settingsFor, toUsd } from '@layover/config';
import { unknownName } from '../unknown-name.ts';

export const agentSummary = ({ name, description, runner, model, access, entry, resident }: Agent) => ({
  name,
  description: description ?? null,
  runner: runner.name,
  model: model ?? null,
  access,
  entry,
  resident,
});

interface Choice {
  agent: string;
  pipeline?: string;
  flags?: Record<string, boolean>;
}

/** An agent as a pipeline runs it, or with none as a direct trigger does. */
export function agentView(definition: Definition, { agent: name, pipeline, flags: given }: Choice) {
  const { agents, pipelines } = definition;
  const declared = agents.get(name);
  if (!declared) throw unknownName('agent', name, agents);
  if (pipeline !== undefined && !pipelines.has(pipeline)) throw unknownName('pipeline', pipeline, pipelines);
  const agent = settingsFor(definition, pipeline ?? null, declared);
  const defaults = [...flagsFor(definition, pipeline ?? null)].map(
    ([flag, { default: on }]) => [flag, on] as const,
  );
  const flags = { ...Object.fromEntries(defaults), ...given };
  return {
    ...agentSummary(agent),
    purpose: agent.purpose ?? null,
    effort: agent.effort ?? null,
    context: agent.context ?? null,
    args: agent.args,
    recovery: agent.recovery,
    timeoutMs: agent.timeoutMs,
    fuelUsd: agent.fuel === undefined ? null : toUsd(agent.fuel),
    maxConcurrent: agent.maxConcurrent ?? null,
    envFrom: agent.envFrom,
    workDir: agent.workDir ?? definition.workDir,
    mcpServers: agent.mcpServers,
    promptFile: 'file' in agent.prompt ? agent.prompt.file : null,
    flags,
    instructions: renderPrompt(definition, name, flags),
  };
}
