import { at, shownAt, textAt } from '../../json.ts';
import type { Message } from '../../types.ts';
import { say } from '../shared.ts';

export function messages(event: object): Message[] | undefined {
  const id = textAt(event, 'tool_id');
  switch (textAt(event, 'type')) {
    case 'init':
      return say('notice', `Started with ${textAt(event, 'model')}.`);
    case 'message':
      return at(event, 'role') === 'assistant' ? say('text', textAt(event, 'content')) : [];
    case 'tool_use':
      return [
        { kind: 'tool_call', id, name: textAt(event, 'tool_name'), input: shownAt(event, 'parameters') },
      ];
    case 'tool_result': {
      const text = textAt(event, 'error.message') || textAt(event, 'output');
      return [{ kind: 'tool_result', id, text, failed: at(event, 'status') !== 'success' }];
    }
    case 'error':
      return say(at(event, 'severity') === 'warning' ? 'notice' : 'error', textAt(event, 'message'));
    case 'result':
      return say('error', textAt(event, 'error.message'));
    default:
      return undefined;
  }
}
