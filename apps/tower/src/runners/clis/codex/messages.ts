import { at, shownAt, textAt } from '../../json.ts';
import type { Message } from '../../types.ts';
import { contentAt, say } from '../shared.ts';

function toolOf(item: unknown): { name: string; input: string; output: string } | undefined {
  switch (textAt(item, 'type')) {
    case 'command_execution':
      return { name: 'shell', input: textAt(item, 'command'), output: textAt(item, 'aggregated_output') };
    case 'mcp_tool_call':
      return {
        name: `${textAt(item, 'server')}.${textAt(item, 'tool')}`,
        input: shownAt(item, 'arguments'),
        output: textAt(item, 'error.message') || contentAt(item, 'result.content'),
      };
    case 'file_change':
      return { name: 'edit', input: shownAt(item, 'changes'), output: shownAt(item, 'changes') };
    case 'web_search':
      return { name: 'web_search', input: textAt(item, 'query'), output: textAt(item, 'query') };
    case 'collab_tool_call':
      return { name: textAt(item, 'tool'), input: textAt(item, 'prompt'), output: '' };
    default:
      return undefined;
  }
}

function fromItem(item: unknown, done: boolean): Message[] | undefined {
  const id = textAt(item, 'id');
  const tool = toolOf(item);
  if (tool && !done) return [{ kind: 'tool_call', id, name: tool.name, input: tool.input }];
  if (tool) {
    const failed = ['failed', 'declined'].includes(textAt(item, 'status'));
    return [{ kind: 'tool_result', id, text: tool.output, failed }];
  }
  if (!done) return [];
  switch (textAt(item, 'type')) {
    case 'agent_message':
      return say('text', textAt(item, 'text'));
    case 'reasoning':
      return say('thinking', textAt(item, 'text'));
    case 'error':
      return say('notice', textAt(item, 'message'));
    case 'todo_list':
      return say('notice', `Plan: ${shownAt(item, 'items')}`);
    default:
      return undefined;
  }
}

export function messages(event: object): Message[] | undefined {
  switch (textAt(event, 'type')) {
    case 'item.started':
      return fromItem(at(event, 'item'), false);
    case 'item.completed':
      return fromItem(at(event, 'item'), true);
    case 'error':
      return say('notice', textAt(event, 'message'));
    case 'turn.failed':
      return say('error', textAt(event, 'error.message'));
    case 'item.updated':
    case 'thread.started':
    case 'turn.started':
    case 'turn.completed':
      return [];
    default:
      return undefined;
  }
}
