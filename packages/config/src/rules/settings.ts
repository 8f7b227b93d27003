import { isAbsolute } from 'node:path';
import { list } from '../build/values.ts';
import { error, type KeyPath, quote, suggest, warning } from '../findings.ts';
import { describeWay } from '../reach.ts';
import { formatMoney } from '../units.ts';
import { isFreeWay } from '../worst-case.ts';
import { atMostOne, entries, type Rule, required } from './rule.ts';

export const durationsOnce: Rule = function* ({ file }) {
  function* check(table: unknown, at: KeyPath) {
    const values = Object(table) as Record<string, unknown>;
    for (const key of Object.keys(values)) {
      const written = /^(.+)_(?:sec|hours|days)$/.exec(key)?.[1];
      if (written) yield* atMostOne(values, at, written, key);
    }
  }
  for (const key of ['layover', 'workspace', 'defaults', 'reserve', 'learnings'] as const)
    yield* check(file[key], [key]);
  for (const [name, agent] of entries(file.agents)) yield* check(agent, ['agents', name]);
  for (const [index, route] of list(file.routes).entries()) yield* check(route, ['routes', index]);
  for (const [name, pipeline] of entries(file.pipelines)) {
    yield* check(pipeline, ['pipelines', name]);
    yield* check(pipeline.trigger, ['pipelines', name, 'trigger']);
  }
};

function isTimezone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}

export const settingTables: Rule = function* ({ file, definition: { timezone, httpAddr, workspace } }) {
  if (timezone !== undefined && !isTimezone(timezone)) {
    const fix = suggest(
      timezone,
      Intl.supportedValuesOf('timeZone'),
      'Give an IANA name, such as "Europe/Paris".',
    );
    yield error(['layover', 'timezone'], `There is no time zone ${quote(timezone)}.`, fix);
  }
  const port = /^(?:[\w.-]+|\[[\da-f:.]+\]):(\d+)$/i.exec(httpAddr)?.[1];
  if (port === undefined || Number(port) > 65_535) {
    yield error(
      ['layover', 'http_addr'],
      `${quote(httpAddr)} is not a host and a port.`,
      'Write it as "127.0.0.1:7878".',
    );
  }
  for (const key of ['repo', 'branch'] as const) {
    if (!workspace[key]?.startsWith('-')) continue;
    yield error(
      ['workspace', key],
      `workspace.${key} begins with "-", so git would take it for an option.`,
      'Correct it.',
    );
  }
  if (/^https?:\/\/[^/@:]*:[^/@]+@/i.test(workspace.repo ?? '')) {
    const fix = "Use an SSH address or one of git's credential helpers.";
    yield error(
      ['workspace', 'repo'],
      'workspace.repo holds a password, which every version would store.',
      fix,
    );
  }
  if (workspace.branch !== undefined && workspace.repo === undefined) {
    yield warning(
      ['workspace', 'branch'],
      'workspace.branch has no effect without repo.',
      'Add repo, or remove branch.',
      [['workspace', 'repo']],
    );
  }
  if (workspace.copy.length > 0 && workspace.repo !== undefined) {
    yield warning(
      ['workspace', 'copy'],
      'workspace.copy has no effect with repo: there is no checkout to copy from.',
      'Let setup make these files, or use work_dir in place of repo.',
    );
  }
  for (const [index, path] of list(file.workspace?.copy).entries()) {
    if (!isAbsolute(path) && !path.split(/[\\/]/).includes('..')) continue;
    yield error(
      ['workspace', 'copy', index],
      `${quote(path)} is not inside the repository.`,
      'Give a relative path with no "..".',
    );
  }
  for (const [model, rate] of entries(file.rates)) {
    yield* required(rate, ['rates', model], 'input_usd', '3.00');
    yield* required(rate, ['rates', model], 'output_usd', '15.00');
  }
  for (const [index, notify] of list(file.notify).entries()) {
    yield* required(notify, ['notify', index], 'url_from', '"SLACK_WEBHOOK_URL"');
  }
};

export const budgets: Rule = function* ({ definition, ways }) {
  const { limit } = definition.reserve;
  for (const way of ways.filter((each) => each.rails.fuel > 0 && !isFreeWay(definition, each))) {
    const { fuel, fuelFloor } = way.rails;
    const ofWay = `the Fuel of ${describeWay(way)} (${formatMoney(fuel)})`;
    if (fuelFloor > fuel) {
      const cause = `The floor of ${formatMoney(fuelFloor)} is above ${ofWay}, so no run could start.`;
      yield error(['defaults', 'fuel_floor_usd'], cause, 'Lower the floor, or raise the Fuel.');
    }
    const share = way.pipeline === null ? undefined : definition.pipelines.get(way.pipeline)?.reserve;
    const fix = 'Raise it or lower the Fuel, or work will be held half done.';
    if (limit !== null && limit >= 0 && limit < fuel) {
      yield warning(
        ['reserve', 'fuel_usd'],
        `The Reserve of ${formatMoney(limit)} is smaller than ${ofWay}.`,
        fix,
      );
    }
    if (share !== undefined && share > 0 && share < fuel) {
      yield warning(
        ['pipelines', way.name, 'reserve_usd'],
        `The share of ${formatMoney(share)} is smaller than ${ofWay}.`,
        fix,
      );
    }
  }
};
