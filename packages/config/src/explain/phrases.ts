import type { EnvName, McpServer, Pipeline, Route } from '../definition.ts';
import { formatDuration } from '../units.ts';
import { joinWords } from '../words.ts';

/** Joins the parts that are present. */
export const phrase = (parts: (string | false | undefined)[], separator = ', '): string =>
  parts.filter(Boolean).join(separator);

export function describeTrigger({ schedule, poll, webhook, resumes }: Pipeline): string {
  const ticks =
    schedule && ('cron' in schedule ? `cron ${schedule.cron}` : `every ${formatDuration(schedule.everyMs)}`);
  return phrase([
    poll ? `poll ${ticks}` : ticks,
    webhook && 'webhook',
    !ticks && !webhook && 'manual',
    resumes && 'resumes Layovers',
  ]);
}

export const describeRoute = ({ mode, join, timeoutMs, approval, pipelines }: Route): string =>
  phrase([
    mode === 'spawn' && 'spawn',
    join && `join ${join}`,
    join && timeoutMs !== undefined && `within ${formatDuration(timeoutMs)}`,
    approval && 'needs approval',
    pipelines && `only in ${pipelines.join(', ')}`,
  ]);

export const describeEnv = (names: EnvName[]): string =>
  names.map(({ name, optional }) => (optional ? `${name}?` : name)).join(', ');

export const describeServer = (server: McpServer): string =>
  phrase(
    [
      ...Object.entries(server.env).map(([name, value]) => `${name}=${joinWords([value])}`),
      server.kind === 'stdio' ? joinWords(server.command) : joinWords([server.url]),
      ...Object.entries(server.kind === 'http' ? server.headersFrom : {}).map(
        ([name, value]) => `(${name}: ${value})`,
      ),
      server.envFrom.length > 0 && `(with ${describeEnv(server.envFrom)})`,
    ],
    ' ',
  );
