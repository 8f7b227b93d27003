import type { Agent, Definition, Flag, Pipeline, Runner } from '../definition.ts';
import { describeEnv, describeRoute, describeServer, describeTrigger } from '../explain/phrases.ts';
import { railsFor } from '../lookups.ts';
import { formatDuration, formatMoney } from '../units.ts';
import { joinWords } from '../words.ts';

/** One setting, as people read it. */
export interface Fact {
  /** Unset where the file leaves it out. */
  text?: string;
  /** A number says how much the setting allows, and a rise is risky. True means that any new value is. */
  risk?: number | true;
}
export type Facts = Record<string, Fact>;

const show = (value: unknown): string | undefined => {
  const text = typeof value === 'object' ? JSON.stringify(value) : value?.toString();
  return text === '' || text === '[]' ? undefined : text;
};
const safe = (value: unknown): Fact => ({ text: show(value) });
const risky = (value: unknown): Fact => ({ text: show(value), risk: true });
const code = (words: string[] = []): Fact => risky(joinWords(words));
const grant = (value: unknown, isOpen: boolean): Fact => ({ text: show(value), risk: Number(isOpen) });
const limitIn =
  (format: (value: number) => string) =>
  (value: number | undefined, inherited = Infinity): Fact => ({
    text: value === undefined ? undefined : format(value),
    risk: value ?? inherited,
  });
const exactly = (ms: number) =>
  ms > 3_600_000 && ms % 3_600_000 !== 0 ? `${ms / 1000}s` : formatDuration(ms);
const [count, dollars, time] = [limitIn(String), limitIn(formatMoney), limitIn(exactly)];
/** A lower price lets more through the same rails. */
const price = (usd: number): Fact => ({ text: String(usd), risk: -usd });

const flagFacts = (flags: Map<string, Flag>): Facts =>
  Object.fromEntries([...flags].map(([name, flag]) => [`flag ${name}`, safe(flag.default)]));

function factoryFacts(definition: Definition): Facts {
  const { defaults, workspace, reserve, learnings } = definition;
  return {
    name: risky(definition.name),
    work_dir: risky(definition.workDir),
    prompt_dir: risky(definition.promptDir),
    http_addr: risky(definition.httpAddr),
    // A shorter retention deletes history.
    retention: { ...time(definition.retentionMs), risk: -definition.retentionMs },
    timezone: safe(definition.timezone),
    'workspace.repo': risky(workspace.repo),
    'workspace.branch': risky(workspace.branch),
    'workspace.setup': code(workspace.setup),
    'workspace.copy': code(workspace.copy),
    'workspace.keep': safe(exactly(workspace.keepMs)),
    max_hops: count(defaults.maxHops),
    fuel_usd: dollars(defaults.fuel),
    fuel_floor_usd: safe(dollars(defaults.fuelFloor).text),
    max_runs: count(defaults.maxRuns),
    timeout: time(defaults.timeoutMs),
    idle_timeout: time(defaults.idleTimeoutMs),
    stop_grace: time(defaults.stopGraceMs),
    max_recovery_attempts: count(defaults.maxRecoveryAttempts),
    recovery_backoff: safe(exactly(defaults.recoveryBackoffMs)),
    max_concurrent_runs: count(defaults.maxConcurrentRuns),
    max_spawn_generations: count(defaults.maxSpawnGenerations),
    max_spawns: count(defaults.maxSpawns),
    'reserve.fuel_usd':
      reserve.limit === null ? { text: 'no limit', risk: Infinity } : dollars(reserve.limit),
    'reserve.window': { ...time(reserve.windowMs), risk: -reserve.windowMs },
    'copilot.usd_per_credit': price(definition.copilot.usdPerCredit),
    learnings: safe(learnings),
    ...flagFacts(definition.flags),
  };
}

function runnerFacts(runner: Runner): Facts {
  if (runner.kind === 'preset') return { cli: risky(runner.cli), args: code(runner.args) };
  const { command, mcp, cost, conversation, providerErrors } = runner;
  return {
    command: code(command),
    mcp: risky(mcp),
    cost: risky(cost),
    conversation: safe(conversation),
    provider_errors: safe(providerErrors),
  };
}

const agentFacts = (agent: Agent, { defaults }: Definition): Facts => ({
  description: safe(agent.description),
  purpose: safe(agent.purpose),
  runner: risky(agent.runner.name),
  model: safe(agent.model),
  effort: safe(agent.effort),
  context: safe(agent.context),
  args: code(agent.args),
  prompt: safe('text' in agent.prompt ? agent.prompt.text : agent.prompt.file),
  access: grant(agent.access, agent.access === 'read-write'),
  entry: grant(agent.entry, agent.entry),
  resident: safe(agent.resident),
  recovery: grant(agent.recovery, agent.recovery === 'automatic'),
  fuel_usd: dollars(agent.fuel, defaults.fuel),
  timeout: time(agent.timeoutMs, defaults.timeoutMs),
  max_concurrent: count(agent.maxConcurrent),
  env_from: risky(describeEnv(agent.envFrom).split(', ').sort().join(', ')),
  work_dir: risky(agent.workDir),
  ...Object.fromEntries(
    agent.mcpServers.map((server) => [`MCP server ${server.name}`, risky(describeServer(server))]),
  ),
});

function pipelineFacts(pipeline: Pipeline, definition: Definition): Facts {
  const rails = railsFor(definition, pipeline.name, pipeline.entry ?? '');
  const overrides = [...pipeline.agents].flatMap(([agent, { args, ...settings }]) => [
    [`${agent}.args`, code(args)],
    ...Object.entries(settings).map(([key, value]) => [`${agent}.${key}`, safe(value)]),
  ]);
  return {
    description: safe(pipeline.description),
    entry: risky(pipeline.entry),
    trigger: risky(describeTrigger(pipeline)),
    poll: code(pipeline.poll),
    poll_timeout: time(pipeline.pollTimeoutMs),
    'env_from of poll': risky(pipeline.poll && describeEnv(definition.defaults.envFrom)),
    webhook: risky(pipeline.webhook),
    overlap: grant(pipeline.overlap, pipeline.overlap === 'allow'),
    workspace: grant(pipeline.workspace, pipeline.workspace === 'shared'),
    routes_from: code(pipeline.routesFrom),
    must_reach: safe(pipeline.mustReach.join(', ')),
    max_hops: count(pipeline.maxHops, rails.maxHops),
    fuel_usd: dollars(pipeline.fuel, rails.fuel),
    max_runs: count(pipeline.maxRuns, rails.maxRuns),
    timeout: time(pipeline.timeoutMs, definition.defaults.timeoutMs),
    reserve_usd: dollars(pipeline.reserve),
    max_concurrent_runs: count(pipeline.maxConcurrentRuns),
    ...flagFacts(new Map([...pipeline.flags].filter(([name, flag]) => definition.flags.get(name) !== flag))),
    ...Object.fromEntries(overrides),
  };
}

/** A definition's settings by subject. Routes are taken apart, so their order and grouping do not matter. */
export function factsOf(definition: Definition): Map<string, Facts> {
  const facts = new Map([['factory', factoryFacts(definition)]]);
  for (const [name, runner] of definition.runners) facts.set(`runner ${name}`, runnerFacts(runner));
  for (const [name, agent] of definition.agents) facts.set(`agent ${name}`, agentFacts(agent, definition));
  for (const [name, pipeline] of definition.pipelines)
    facts.set(`pipeline ${name}`, pipelineFacts(pipeline, definition));
  for (const [model, { input, output, cacheRead, cacheWrite }] of definition.rates) {
    const rate = { input_usd: price(input), output_usd: price(output) };
    facts.set(`rate ${model}`, {
      ...rate,
      cache_read_usd: price(cacheRead),
      cache_write_usd: price(cacheWrite),
    });
  }
  for (const { urlFrom, format, secretFrom, on } of definition.notify) {
    const subject = `notification to $${urlFrom}`;
    const events = [facts.get(subject)?.on?.text ?? [], on ?? 'every event'].flat().join(', ');
    facts.set(subject, { format: safe(format), secret_from: risky(secretFrom), on: risky(events) });
  }
  for (const route of definition.routes) {
    const kind = risky(describeRoute({ ...route, approval: false, pipelines: undefined }));
    const scope = route.pipelines ? ` in ${route.pipelines.toSorted().join(', ')}` : '';
    for (const from of route.from) {
      for (const to of route.to)
        facts.set(`route ${from} → ${to}${scope}`, {
          kind,
          approval: grant(route.approval, !route.approval),
        });
    }
  }
  return facts;
}
