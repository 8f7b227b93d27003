import { at, listAt, shownAt, textAt } from '../../json.ts';
import type { Message } from '../../types.ts';
import { contentAt, say } from '../shared.ts';

function fromBlock(block: unknown, textKind: 'text' | 'notice' | 'error'): Message[] {
  switch (textAt(block, 'type')) {
    case 'text':
      return say(textKind, textAt(block, 'text'));
    case 'thinking':
      return say('thinking', textAt(block, 'thinking'));
    case 'redacted_thinking':
      return [];
    case 'tool_use':
      return [
        {
          kind: 'tool_call',
          id: textAt(block, 'id'),
          name: textAt(block, 'name'),
          input: shownAt(block, 'input'),
        },
      ];
    case 'tool_result': {
      const failed = at(block, 'is_error') === true;
      return [
        { kind: 'tool_result', id: textAt(block, 'tool_use_id'), text: contentAt(block, 'content'), failed },
      ];
    }
    default:
      return [{ kind: 'raw', text: shownAt({ block }, 'block') }];
  }
}

function fromSystem(event: object): Message[] {
  switch (textAt(event, 'subtype')) {
    case 'init':
      return say('notice', `Started with ${textAt(event, 'model')}.`);
    case 'api_retry':
      return say('notice', `Retrying after a model error: ${textAt(event, 'error')}.`);
    case 'compact_boundary':
      return say('notice', 'The conversation was compacted.');
    default:
      return [];
  }
}

export function messages(event: object): Message[] | undefined {
  const blocks = (textKind: 'text' | 'notice' | 'error') => [
    ...say(textKind, textAt(event, 'message.content')),
    ...listAt(event, 'message.content').flatMap((block) => fromBlock(block, textKind)),
  ];
  switch (textAt(event, 'type')) {
    case 'assistant':
      return blocks(at(event, 'error') ? 'error' : 'text');
    case 'user':
      return blocks('notice');
    case 'system':
      return fromSystem(event);
    case 'result': {
      // The text of a successful result repeats the last message.
      const subtype = textAt(event, 'subtype');
      return subtype === 'success' ? [] : say('error', textAt(event, 'errors.0') || subtype);
    }
    case 'conversation_reset':
      return say('notice', 'The conversation was cleared.');
    case 'stream_event':
    case 'rate_limit_event':
    case 'tool_progress':
      return [];
    default:
      return undefined;
  }
}
