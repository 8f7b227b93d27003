/** Lines as Claude Code prints them. */
const event = (type: string, part: object) => JSON.stringify({ type, message: { content: [part] } });

export const says = (text: string) => event('assistant', { type: 'text', text });

export const uses = (name: string, input: object, content: string, failed = false) =>
  [
    event('assistant', { type: 'tool_use', id: 'call', name, input }),
    event('user', { type: 'tool_result', tool_use_id: 'call', content, is_error: failed }),
  ].join('\n');
