import { at, textAt } from '../../json.ts';
import { deniedTools, judgeModelError } from '../../trouble.ts';
import type { Verdict } from '../../types.ts';
import type { Monitor } from '../types.ts';

const noLoginCode = 41;

/** It exits with the HTTP status, of which only the low byte survives. */
function statusOf(code: number | null): number | undefined {
  if (code === noLoginCode) return 401;
  return code !== null && code >= 144 ? code + 256 : undefined;
}

export function monitor(): Monitor {
  let error: string | undefined;
  let denied: Verdict | undefined;
  let finished = false;
  return {
    read(event) {
      const type = textAt(event, 'type');
      if (type === 'result') {
        finished = true;
        if (at(event, 'status') !== 'success') error = textAt(event, 'error.message').slice(0, 2000);
      }
      const [tool = ''] = textAt(event, 'tool_id').split('__');
      if (tool.startsWith('mcp_layover_layover_') && at(event, 'error.type') === 'policy_violation') {
        denied = deniedTools(tool);
      }
    },
    finished: () => finished,
    trouble({ code }, stderr) {
      if (error === undefined && code !== noLoginCode) return denied;
      return judgeModelError({ message: error ?? stderr.split('\n').at(-1) ?? '', status: statusOf(code) });
    },
  };
}
