import { at, countAt, numberAt, shownAt, textAt } from '../../json.ts';
import { addTokens, type TokensByModel, tokensAt } from '../../tokens.ts';
import { deniedTools, judgeModelError } from '../../trouble.ts';
import type { Message, Verdict } from '../../types.ts';
import { say } from '../shared.ts';
import type { Meter, Monitor } from '../types.ts';

const fields = { input: 'input', output: 'output', cacheRead: 'cache.read', cacheWrite: 'cache.write' };

/** Each step is one model call, with its own tokens and dollars. */
export function meter(): Meter {
  const byModel: TokensByModel = new Map();
  let usd: number | undefined;
  return {
    read(event) {
      if (at(event, 'type') !== 'step_finish') return;
      const tokens = tokensAt(at(event, 'part.tokens'), fields);
      addTokens(byModel, '', { ...tokens, output: tokens.output + countAt(event, 'part.tokens.reasoning') });
      const cost = numberAt(event, 'part.cost') ?? Number.NaN;
      usd = (usd ?? 0) + (cost >= 0 ? cost : Number.NaN);
    },
    usage: () => ({ tokensByModel: new Map(byModel), usd }),
  };
}

const errorText = (event: object) => textAt(event, 'error.data.message') || textAt(event, 'error.name');

function judge(event: object): Verdict {
  const waitSeconds = countAt(event, 'error.data.responseHeaders.retry-after');
  return judgeModelError({
    message: errorText(event),
    status: at(event, 'error.name') === 'ProviderAuthError' ? 401 : numberAt(event, 'error.data.statusCode'),
    resetAt: waitSeconds ? (numberAt(event, 'timestamp') ?? Date.now()) + waitSeconds * 1000 : undefined,
  });
}

export function monitor(): Monitor {
  let failure: Verdict | undefined;
  let denied: Verdict | undefined;
  let inStep = false;
  let finished = false;
  return {
    read(event) {
      const type = textAt(event, 'type');
      if (type === 'error') failure = judge(event);
      if (type === 'step_start') failure = undefined;
      if (type === 'step_start' || type === 'step_finish' || type === 'error') {
        inStep = type === 'step_start';
        finished =
          type === 'step_finish' && !['tool-calls', 'unknown'].includes(textAt(event, 'part.reason'));
      }
      const tool = textAt(event, 'part.tool');
      const refused = /rejected permission|rule which prevents/i.test(textAt(event, 'part.state.error'));
      if (refused && tool.startsWith('layover_layover_')) denied = deniedTools(tool);
    },
    finished: () => finished,
    // A tool call is printed only when it is over.
    mayBeInToolCall: () => inStep,
    trouble: () => failure ?? denied,
  };
}

export function messages(event: object): Message[] | undefined {
  const part = at(event, 'part');
  switch (textAt(event, 'type')) {
    case 'text':
      return say('text', textAt(part, 'text'));
    case 'reasoning':
      return say('thinking', textAt(part, 'text'));
    case 'tool_use': {
      const id = textAt(part, 'callID');
      const text = textAt(part, 'state.error') || textAt(part, 'state.output');
      return [
        { kind: 'tool_call', id, name: textAt(part, 'tool'), input: shownAt(part, 'state.input') },
        { kind: 'tool_result', id, text, failed: at(part, 'state.status') === 'error' },
      ];
    }
    case 'error':
      return say('error', errorText(event));
    case 'step_start':
    case 'step_finish':
      return [];
    default:
      return undefined;
  }
}
