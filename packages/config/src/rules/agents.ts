import { cliTraits } from '../clis.ts';
import type { Agent, Runner } from '../definition.ts';
import { error, type KeyPath, type Problem, quote, warning } from '../findings.ts';
import { inBraces } from '../placeholders.ts';
import { entries, exactlyOne, type Rule } from './rule.ts';

export const agentTables: Rule = function* ({ file }) {
  for (const [name, agent] of entries(file.agents)) {
    const at = ['agents', name];
    yield* exactlyOne(agent, at, 'prompt', 'prompt_file');
    if (agent.description?.trim()) continue;
    const fix = 'Add description = "…": other agents read it when they choose where to send work.';
    yield warning(at, `Agent ${quote(name)} has no description.`, fix, [[...at, 'description']]);
  }
};

const settings = ['model', 'effort', 'context'] as const;
type Setting = (typeof settings)[number];

function carries(runner: Runner, setting: Setting): boolean {
  if (runner.kind === 'preset') return setting === 'model' || cliTraits[runner.cli][setting];
  const named = runner.command.flatMap((argument) => argument.match(inBraces) ?? []);
  // A runner with no command is an error of its own.
  return runner.command.length === 0 || named.includes(`{${setting}}`);
}

function* uncarried(
  table: Partial<Record<Setting, unknown>>,
  { runner }: Agent,
  at: KeyPath,
): Iterable<Problem> {
  for (const setting of settings.filter((each) => table[each] !== undefined && !carries(runner, each))) {
    const fix =
      runner.kind === 'preset'
        ? `Remove it: the ${runner.cli} CLI has no such setting.`
        : `Put {${setting}} in the runner's command, or remove ${setting}.`;
    const report = setting === 'model' ? error : warning;
    yield report([...at, setting], `Runner ${quote(runner.name)} cannot pass ${setting} to its CLI.`, fix);
  }
}

export const agentSettings: Rule = function* ({ file, definition: { agents } }) {
  for (const agent of agents.values())
    yield* uncarried(file.agents?.[agent.name] ?? {}, agent, ['agents', agent.name]);
  for (const [pipeline, { agents: overrides }] of entries(file.pipelines)) {
    for (const [name, override] of entries(overrides)) {
      const agent = agents.get(name);
      if (agent) yield* uncarried(override, agent, ['pipelines', pipeline, 'agents', name]);
    }
  }
  for (const setting of ['effort', 'context'] as const) {
    if (file.defaults?.[setting] === undefined) continue;
    if ([...agents.values()].some(({ runner }) => carries(runner, setting))) continue;
    yield warning(['defaults', setting], `No agent's runner can pass ${setting} to its CLI.`, 'Remove it.');
  }
};
