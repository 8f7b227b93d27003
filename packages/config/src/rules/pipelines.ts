import { Cron } from 'croner';
import type { Pipeline } from '../definition.ts';
import { error, type KeyPath, type Problem, quote, warning } from '../findings.ts';
import type { Entry } from '../schema/file.ts';
import { atMostOne, type Rule, required } from './rule.ts';
import { checkWebhook } from './webhooks.ts';

function cronProblem(cron: string, at: KeyPath): Problem | undefined {
  const fix = 'Give minute, hour, day, month and weekday, as in "0 9 * * 1-5".';
  const count = cron.split(/\s+/).length;
  if (count !== 5 && !/^@\w+$/.test(cron)) {
    const cause = `A cron schedule has five fields, and this has ${count}.`;
    return error(at, cause, count === 6 ? `There is no field for seconds. ${fix}` : fix);
  }
  try {
    // Croner takes text with a colon for a date.
    if (!cron.includes(':') && new Cron(cron).nextRun()) return undefined;
    return error(at, `The schedule ${quote(cron)} never fires.`, fix);
  } catch (cause) {
    const reason = (cause as Error).message.replace(/^CronPattern: |\.$/g, '').slice(0, 200);
    return error(at, `${quote(cron)} is not a cron schedule: ${reason}.`, fix);
  }
}

function* checkTrigger(trigger: Entry<'pipelines'>['trigger'], { schedule, poll }: Pipeline, at: KeyPath) {
  if (typeof trigger !== 'object') return;
  const every = trigger.every_sec === undefined ? 'every' : 'every_sec';
  yield* atMostOne(trigger, at, every, 'cron');
  if (trigger.webhook) yield* checkWebhook(trigger.webhook, [...at, 'webhook']);
  for (const key of ['poll_timeout', 'poll_timeout_sec'] as const) {
    if (trigger[key] === undefined || poll) continue;
    yield warning([...at, key], `${key} has no effect without poll.`, 'Remove it.', [[...at, 'poll']]);
  }
  if (schedule && 'cron' in schedule) {
    const problem = cronProblem(schedule.cron, [...at, 'cron']);
    if (problem) yield problem;
  } else if (schedule && schedule.everyMs < 60_000) {
    yield error([...at, every], 'This schedule fires more often than once a minute.', 'Use "1m" or more.');
  } else if (!schedule && trigger[every] === undefined && (poll || !trigger.webhook)) {
    const lacks = ['every', 'every_sec', 'cron', 'webhook'].map((key) => [...at, key]);
    const fix = poll
      ? 'Say when to poll, as in every = "5m".'
      : 'Add every, cron or webhook, or write trigger = "manual".';
    yield error(at, 'Nothing makes this trigger fire.', fix, lacks);
  }
}

export const pipelineTables: Rule = function* ({ file, definition: { agents, pipelines }, ways }) {
  for (const pipeline of pipelines.values()) {
    const at = ['pipelines', pipeline.name];
    const written = file.pipelines?.[pipeline.name] ?? {};
    if (!pipeline.resumes || pipeline.poll || pipeline.webhook)
      yield* required(written, at, 'entry', '"AGENT"');
    yield* checkTrigger(written.trigger, pipeline, [...at, 'trigger']);
  }
  if (ways.length > 0 || [...pipelines.values()].some(({ resumes }) => !resumes)) return;
  const lacks = [['pipelines'], ['agents'], ...[...agents.keys()].map((name) => ['agents', name, 'entry'])];
  const fix =
    agents.size === 0
      ? 'Define an agent, [agents.NAME], with entry = true. `layover init` writes an example.'
      : 'Add a pipeline with an entry, or set entry = true on an agent.';
  yield error(['agents'], 'There is no way in: nothing can start work.', fix, lacks);
};
