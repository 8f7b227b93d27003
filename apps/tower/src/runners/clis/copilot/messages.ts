import { at, shownAt, textAt } from '../../json.ts';
import type { Message } from '../../types.ts';
import { say } from '../shared.ts';

const noise = new Set([
  'user.message',
  'assistant.turn_start',
  'assistant.turn_end',
  'agent.interrupted',
  'subagent.configured',
  'result',
]);

export function messages(event: object): Message[] | undefined {
  const type = textAt(event, 'type');
  const data = at(event, 'data');
  const id = textAt(data, 'toolCallId');
  switch (type) {
    case 'assistant.message':
      return say('text', textAt(data, 'content'));
    case 'assistant.reasoning':
      return say('thinking', textAt(data, 'content'));
    case 'tool.execution_start':
      return [{ kind: 'tool_call', id, name: textAt(data, 'toolName'), input: shownAt(data, 'arguments') }];
    case 'tool.execution_complete': {
      const text = textAt(data, 'error.message') || textAt(data, 'result.content');
      return [{ kind: 'tool_result', id, text, failed: at(data, 'success') === false }];
    }
    case 'session.error':
      return say('error', textAt(data, 'message'));
    case 'session.info':
    case 'session.warning':
      return say('notice', textAt(data, 'message'));
    case 'subagent.started':
    case 'subagent.completed':
      return say('notice', `Subagent ${textAt(data, 'agentDisplayName')} ${type.slice('subagent.'.length)}.`);
    case 'abort':
      return say('notice', 'Interrupted.');
    default:
      // It marks its own progress events, of which there are dozens of kinds.
      return at(event, 'ephemeral') === true || noise.has(type) || type.startsWith('session.usage_')
        ? []
        : undefined;
  }
}
