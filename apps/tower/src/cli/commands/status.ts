import { formatDuration } from '@layover/config/units';
import type { Outputs } from '../../api/client.ts';
import { counted, shortHash } from '../../text.ts';
import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { oneLine, paint, print, printJson } from '../output.ts';
import { printTable, printWrapped } from '../views/layout.ts';
import { bold, cost, dim, span, usd, when } from '../views/words.ts';

type Status = Outputs['factories']['status'];

function* banners({ groundStop, reserve, pausedRunners }: Status) {
  if (groundStop) {
    const reason = groundStop.reason ? `: ${groundStop.reason}` : '';
    yield `Ground Stop, engaged ${when(groundStop.at)} by ${groundStop.by}${reason}. Release it with \`layover ground-stop --release\`.`;
  }
  if (reserve.hold) yield reserve.hold.detail;
  else if (reserve.low) yield 'Over 80% of the Reserve is spent.';
  for (const { runner, detail, until } of pausedRunners) {
    yield `Runner ${runner} is paused, ${until ? `to be tried again ${when(until)}` : 'until a person acts'}: ${detail}`;
  }
}

function pipelineRow({
  name,
  on,
  schedule,
  nextTickAt,
  skipsInARow,
  description,
}: Status['pipelines'][number]) {
  const rule = schedule && ('cron' in schedule ? schedule.cron : `every ${formatDuration(schedule.everyMs)}`);
  const facts = [
    rule,
    on && nextTickAt && `next ${when(nextTickAt)}`,
    skipsInARow > 0 && `skipped ${counted(skipsInARow, 'tick')}`,
  ];
  return [
    oneLine(name),
    on ? 'on' : paint('yellow', 'off'),
    oneLine(facts.filter(Boolean).join(', ') || (description ?? '')),
  ];
}

function printStatus(status: Status, tower: string, inbox: number): void {
  const { slots, reserve, runs, queued, pipelines, entryAgents } = status;
  const limit = reserve.limitUsd === null ? 'with no limit' : `of ${usd(reserve.limitUsd)}`;
  printWrapped(
    `${bold(oneLine(status.factory))} ${dim(`version ${shortHash(status.version)}${status.version.unreviewed ? ', unreviewed' : ''}`)}`,
  );
  for (const banner of banners(status)) printWrapped(paint('yellow', oneLine(banner)));
  printTable([
    [dim('Tower'), oneLine(tower)],
    [dim('Slots'), `${slots.used} of ${slots.limit} in use`],
    [dim('Reserve'), `${usd(reserve.spentUsd)} ${limit} in the last ${formatDuration(reserve.windowMs)}`],
    [dim('Inbox'), inbox > 0 ? paint('yellow', `${counted(inbox, 'item')}: see \`layover inbox\``) : 'empty'],
    ...(entryAgents.length > 0 ? [[dim('Entry'), oneLine(entryAgents.join(', '))]] : []),
  ]);
  if (runs.length > 0) print(bold('\nRunning'));
  printTable(
    runs.map((run) => [
      run.id,
      oneLine(run.agent),
      span(run.startedAt ?? run.createdAt, null),
      cost(run.cost),
      oneLine(run.detail),
    ]),
    { indent: 2 },
  );
  if (queued.length > 0) print(bold('\nQueued'));
  for (const { agent, count, reason } of queued) printWrapped(oneLine(`${count} for ${agent}. ${reason}`), 2);
  if (pipelines.length > 0) print(bold('\nPipelines'));
  printTable(pipelines.map(pipelineRow), { indent: 2 });
}

export const run = (options: GlobalOptions): Promise<void> =>
  withTower(options, async ({ api, factory: choose, url, visiting }) => {
    const factory = await choose();
    const [status, info, { open }] = await Promise.all([
      api.factories.status.query({ factory }),
      api.tower.info.query(),
      api.inbox.list.query({ factory, limit: 1 }),
    ]);
    if (options.json) return printJson({ ...status, tower: visiting ? null : info, inbox: open });
    const mode = info.stopping ? ', draining' : info.takesRuns ? '' : ', starting no runs';
    printStatus(
      status,
      visiting ? 'none is serving: `layover serve` starts one' : `${url}, ${info.database} database${mode}`,
      open,
    );
  });
