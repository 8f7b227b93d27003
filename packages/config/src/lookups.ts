import type { Agent, Definition, Flag, Micros, Pipeline, Route } from './definition.ts';

const pipelineOf = (definition: Definition, name: string | null): Pipeline | undefined =>
  name === null ? undefined : definition.pipelines.get(name);

/** The routes open to a pipeline's itineraries. With no pipeline, only the unscoped ones are. */
export function routesFor(definition: Definition, pipeline: string | null): Route[] {
  // A Set visits what is added during the loop, so borrowing is transitive and a cycle ends.
  const scopes = new Set(pipeline === null ? [] : [pipeline]);
  for (const scope of scopes) {
    for (const lender of pipelineOf(definition, scope)?.routesFrom ?? []) scopes.add(lender);
  }
  return definition.routes.filter((route) => route.pipelines?.some((name) => scopes.has(name)) ?? true);
}

export function flagsFor(definition: Definition, pipeline: string | null): Map<string, Flag> {
  return pipelineOf(definition, pipeline)?.flags ?? definition.flags;
}

export interface Rails {
  maxHops: number;
  maxRuns: number;
  fuel: Micros;
  fuelFloor: Micros;
}

/** The limits of an itinerary that starts at `entry`. The pipeline's outrank the agent's. */
export function railsFor(definition: Definition, pipeline: string | null, entry: string): Rails {
  const { defaults } = definition;
  const own = pipelineOf(definition, pipeline);
  const fuel = own?.fuel ?? definition.agents.get(entry)?.fuel ?? defaults.fuel;
  return {
    maxHops: own?.maxHops ?? defaults.maxHops,
    maxRuns: own?.maxRuns ?? defaults.maxRuns,
    fuel,
    fuelFloor: defaults.fuelFloor ?? Math.ceil(fuel / 20),
  };
}

export interface AgentSettings extends Agent {
  timeoutMs: number;
}

/** An agent as one pipeline runs it. The agent's own timeout outranks the pipeline's. */
export function settingsFor(definition: Definition, pipeline: string | null, agent: Agent): AgentSettings {
  const own = pipelineOf(definition, pipeline);
  const override = own?.agents.get(agent.name);
  return {
    ...agent,
    model: override?.model ?? agent.model,
    effort: override?.effort ?? agent.effort,
    context: override?.context ?? agent.context,
    args: [...agent.args, ...(override?.args ?? [])],
    timeoutMs: agent.timeoutMs ?? own?.timeoutMs ?? definition.defaults.timeoutMs,
  };
}

export const isFree = ({ runner }: Agent): boolean => runner.kind === 'command' && runner.cost === 'none';
