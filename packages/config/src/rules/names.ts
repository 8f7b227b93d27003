import { list } from '../build/values.ts';
import { error, formatPath, type KeyPath, quote, suggest } from '../findings.ts';
import { entries, type Rule } from './rule.ts';

/** Safe as a file's name, in a URL and as a command's argument. */
const safeName = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,63}(?<!\.)$/u;

export const safeNames: Rule = function* ({ file }) {
  const tables: [KeyPath, object | undefined][] = [
    ...(['agents', 'runners', 'pipelines', 'flags'] as const).map((key): [KeyPath, object | undefined] => [
      [key],
      file[key],
    ]),
    ...entries(file.pipelines).map(([name, { flags }]): [KeyPath, object | undefined] => [
      ['pipelines', name, 'flags'],
      flags,
    ]),
  ];
  for (const [at, table] of tables) {
    for (const name of Object.keys(table ?? {}).filter((each) => !safeName.test(each))) {
      const fix = 'Use up to 64 letters, digits, "-", "_" and ".", and begin with a letter or a digit.';
      yield error([...at, name], `${quote(name)} cannot be a name.`, fix);
    }
  }
  const name = file.layover?.name;
  if (name !== undefined && /[\p{C}/\\]|^[.-]|^.{101}/u.test(name)) {
    const fix = 'Use up to 100 characters with no slashes, and do not begin with "." or "-".';
    yield error(['layover', 'name'], `${quote(name)} cannot be a factory's name.`, fix);
  }
};

export const knownNames: Rule = function* ({ file, definition }) {
  function* known(kind: 'agent' | 'runner' | 'pipeline', value: string | string[] | undefined, at: KeyPath) {
    const table = `${kind}s` as const;
    for (const [index, name] of list(value).entries()) {
      if (definition[table].has(name)) continue;
      const fix = suggest(name, definition[table].keys(), `Define [${formatPath([table, name])}].`);
      yield error([...at, index], `There is no ${kind} ${quote(name)}.`, fix, [[table, name]]);
    }
  }

  yield* known('runner', file.defaults?.runner, ['defaults', 'runner']);
  for (const [name, agent] of entries(file.agents)) {
    yield* known('runner', agent.runner, ['agents', name, 'runner']);
    if (definition.agents.get(name)?.runner.name !== '') continue;
    const fix =
      definition.runners.size === 0
        ? 'Define one, such as [runners.claude] with cli = "claude".'
        : 'Name one with runner = "NAME", here or in [defaults].';
    yield error(['agents', name], `Agent ${quote(name)} has no runner.`, fix, [
      ['agents', name, 'runner'],
      ['defaults', 'runner'],
      ['runners'],
    ]);
  }
  for (const [name, pipeline] of entries(file.pipelines)) {
    const at = ['pipelines', name];
    yield* known('agent', pipeline.entry, [...at, 'entry']);
    yield* known('agent', pipeline.must_reach, [...at, 'must_reach']);
    yield* known('pipeline', pipeline.routes_from, [...at, 'routes_from']);
    for (const [agent] of entries(pipeline.agents)) yield* known('agent', agent, [...at, 'agents', agent]);
  }
  for (const [index, route] of list(file.routes).entries()) {
    yield* known('agent', route.from, ['routes', index, 'from']);
    yield* known('agent', route.to, ['routes', index, 'to']);
    yield* known('pipeline', route.pipelines, ['routes', index, 'pipelines']);
  }
};
