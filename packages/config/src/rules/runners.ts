import { error, formatPath, type KeyPath, nearest, quote, warning } from '../findings.ts';
import { inBraces, placeholders } from '../placeholders.ts';
import type { Entry } from '../schema/file.ts';
import { atMostOne, entries, exactlyOne, type Rule, required } from './rule.ts';

function* checkPlaceholders(command: string[], at: KeyPath) {
  for (const [index, argument] of command.entries()) {
    for (const [whole, name = ''] of argument.matchAll(inBraces)) {
      const guess = nearest(name, placeholders);
      if (guess && guess !== name) {
        yield warning(
          [...at, index],
          `${whole} is not a placeholder, so it is passed as it is.`,
          `Did you mean {${guess}}?`,
        );
      } else if ((name === 'args' || name === 'mcp') && argument !== whole) {
        yield error(
          [...at, index],
          `${whole} stands for a list, and is inside an argument.`,
          'Make it an argument of its own.',
        );
      }
    }
  }
}

function* checkCommand(
  { command = [], args, mcp, cost, conversation, provider_errors: errors }: Entry<'runners'>,
  at: KeyPath,
) {
  yield* checkPlaceholders(command, [...at, 'command']);
  if (args !== undefined)
    yield error([...at, 'args'], 'A runner takes args only with cli.', 'Put these arguments in command.');
  if (mcp) yield* required(mcp, [...at, 'mcp'], 'flag', '"--mcp-config"');
  if (typeof cost === 'object' && !(cost.usd ?? cost.input ?? cost.output)) {
    const lacks = ['usd', 'input', 'output'].map((key) => [...at, 'cost', key]);
    yield error(
      [...at, 'cost'],
      `${formatPath([...at, 'cost'])} maps no field.`,
      'Add usd, or input and output.',
      lacks,
    );
  }
  if (typeof cost === 'object' && cost.cumulative === 'conversation' && !conversation) {
    yield error(
      [...at, 'cost', 'cumulative'],
      "Without the conversation's id, a total that began afresh cannot be told from one that went on.",
      'Give the runner the path of that id in its JSON lines, such as conversation = "session_id".',
    );
  }
  if (!errors) return;
  yield* exactlyOne(errors, [...at, 'provider_errors'], 'read', 'failed');
  yield* atMostOne(errors, [...at, 'provider_errors'], 'read', 'carried_on');
  yield* atMostOne(errors, [...at, 'provider_errors'], 'read', 'request_id');
}

export const runnerTables: Rule = function* ({ file, definition }) {
  for (const [name, written] of entries(file.runners)) {
    const at = ['runners', name];
    yield* exactlyOne(written, at, 'cli', 'command');
    const runner = definition.runners.get(name);
    if (runner?.kind === 'preset') {
      for (const key of ['mcp', 'cost', 'conversation', 'provider_errors'] as const) {
        if (written[key] === undefined || written.command) continue;
        yield error(
          [...at, key],
          `A runner takes ${key} only with command.`,
          `Remove it: the ${runner.cli} preset has its own.`,
        );
      }
    } else if (written.command) {
      yield* checkCommand(written, at);
      if (runner?.cost !== undefined) continue;
      const fix =
        'Set cost to "none" if it is free, or to a CLI\'s name, or to a table that maps the fields of its output.';
      yield warning(
        at,
        `The cost of runner ${quote(name)} cannot be read, so Fuel can only guess at it.`,
        fix,
        [[...at, 'cost']],
      );
    }
  }
};
